import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContext, expect, type Page, test } from "@playwright/test";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const PHONE = { width: 390, height: 800 };

/** Adds console errors, which is how Chromium reports CSP violations too, and uncaught exceptions to `errors`. */
export function recordErrors(context: BrowserContext, errors: string[]): void {
  const documents = new Set<string>();
  context.on("request", (request) => {
    if (request.isNavigationRequest()) documents.add(request.url());
  });
  context.on("console", (message) => {
    const [url = ""] = message.location().url.split("#");
    // Chromium also logs a page's own status, such as the 400 that answers bad input.
    const isPageStatus = message.text().startsWith("Failed to load resource") && documents.has(url);
    if (message.type() === "error" && !isPageStatus) errors.push(`${url}: ${message.text()}`);
  });
  context.on("weberror", (error) => errors.push(`${error.page()?.url()}: ${error.error()}`));
}

/** Fails on any of `pageDefects`, and lets the test go on. */
export async function checkPage(page: Page): Promise<void> {
  expect.soft(await pageDefects(page), `defects of ${page.url()}`).toEqual([]);
}

/** What axe finds wide and light, and narrow and dark; and sideways scrolling on a phone. */
export async function pageDefects(page: Page): Promise<string[]> {
  await page.waitForLoadState();
  const viewport = page.viewportSize();
  const defects = await violations(page, "light");

  await page.setViewportSize(PHONE);
  defects.push(...(await violations(page, "dark")));
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
  if (overflow > 0) defects.push(`scrolls sideways by ${overflow} px at ${PHONE.width} px`);

  await page.emulateMedia({ colorScheme: "light" });
  if (viewport) await page.setViewportSize(viewport);
  return defects;
}

async function violations(page: Page, colorScheme: "light" | "dark"): Promise<string[]> {
  // axe is a script, so it is left to the same test's run in the other project.
  if (test.info().project.use.javaScriptEnabled === false) return [];

  await page.emulateMedia({ colorScheme });
  // Colours in the middle of a transition would be measured as they are.
  await page.evaluate(() => {
    for (const animation of document.getAnimations()) animation.cancel();
  });
  const results = await new AxeBuilder({ page }).withTags(WCAG_22_AA).setLegacyMode().analyze();
  return results.violations.map(({ id, nodes }) => {
    const examples = nodes.slice(0, 3).map((node) => `${node.target}: ${node.failureSummary}`);
    return `${id} (${colorScheme}, ${nodes.length} elements)\n${examples.join("\n")}`;
  });
}
