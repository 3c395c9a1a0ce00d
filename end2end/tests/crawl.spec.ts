// Follows links as each role, so that a new page is checked as soon as something links to it.

import type { Page } from "@playwright/test";
import { checkPage, expect, ROLES, signIn, test } from "../support";

/** A page is shown once for each kind of link; this many more of the kind are only fetched. */
const FETCHES_PER_KIND = 12;
/** A link may lead to something that this person may not read, and that page says so. */
const WORKING_STATUSES = [200, 403];

const COLLECTIONS = "projects|zones|reservations|reservationBlocks|reservationSubBlocks|instances|changes|snapshots";
const NAME = new RegExp(`(?<=/(${COLLECTIONS})/)[^/]+|[-0-9a-f]{32,}`, "g");

/** The path without its names, alone and with each parameter. */
function kindsOf(link: URL): string[] {
  const route = link.pathname.replace(NAME, "*");
  const format = link.searchParams.get("format");
  // Every page links to itself with `refresh`, which changes nothing that shows.
  const parameters = [...link.searchParams.keys()].filter((name) => name !== "refresh");
  return format ? [`${route} as ${format}`] : [route, ...parameters.map((name) => `${route}?${name}`)];
}

async function internalLinks(page: Page): Promise<URL[]> {
  const targets = await page.locator("a[href]").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  const here = new URL(page.url());
  const links = targets.map((target) => new URL(target ?? "", here));
  return links.filter((link) => link.origin === here.origin && !link.pathname.startsWith("/auth/"));
}

function brokenAnchors(page: Page): Promise<string[]> {
  return page.locator("a[href^='#']").evaluateAll((links) => {
    const ids = links.map((link) => decodeURIComponent(link.getAttribute("href")?.slice(1) ?? ""));
    return ids.filter((id) => !document.getElementById(id));
  });
}

/** Starts from the page that is open, and returns the kinds of link that it followed. */
async function crawl(page: Page): Promise<string[]> {
  const visits = new Map<string, number>();
  const foundOn = new Map([[page.url(), "the start"]]);
  // A map's iterator also yields the entries that are added along the way.
  for (const [address, source] of foundOn) {
    const link = new URL(address);
    const kinds = kindsOf(link);
    const earlier = Math.min(...kinds.map((kind) => visits.get(kind) ?? 0));
    if (earlier > FETCHES_PER_KIND) continue;
    for (const kind of kinds) visits.set(kind, (visits.get(kind) ?? 0) + 1);

    const reply = await page.request.get(address);
    expect.soft(WORKING_STATUSES, `status of ${address}, linked from ${source}`).toContain(reply.status());
    if (earlier > 0 || !reply.headers()["content-type"]?.startsWith("text/html")) continue;

    await page.goto(address);
    await checkPage(page);
    expect.soft(await brokenAnchors(page), `broken anchors on ${address}`).toEqual([]);
    for (const { origin, pathname, search } of await internalLinks(page)) {
      const next = origin + pathname + search;
      if (!foundOn.has(next)) foundOn.set(next, address);
    }
  }
  return [...visits.keys()];
}

for (const role of ROLES) {
  test(`every kind of page that the ${role} can reach is sound`, { tag: "@js-on" }, async ({ page }) => {
    test.setTimeout(10 * 60_000);
    await signIn(page, role);

    const kinds = await crawl(page);

    expect(kinds).toContain(role === "requester" ? "/" : "/projects/*/zones/*/reservations/*/sharing");
  });
}
