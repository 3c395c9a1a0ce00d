import type { Page } from "@playwright/test";
import { checkPage, expect, IRONWOOD_DEV, IRONWOOD_TRAIN, signIn, test, waitForIslands } from "../support";

const MAP = `${IRONWOOD_TRAIN}/topology`;

function cell(page: Page, block: string, number: string) {
  return page
    .getByRole("group", { name: `Sub-blocks of block ${block}` })
    .getByRole("link", { name: `Sub-block ${number}` });
}

test("the attention list leads to a degraded sub-block and the project on it", async ({ page }) => {
  await signIn(page, "viewer");
  await page.locator("#attention").getByRole("link", { name: "ironwood-train" }).first().click();
  await expect(page.getByText("2 of 48 sub-blocks are degraded, affecting team-vision.")).toBeVisible();

  await cell(page, "0001", "0007").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sub-block 0007");
  await expect(page.getByRole("list", { name: "Hosts" }).getByRole("listitem")).toHaveCount(16);
  await checkPage(page);

  await page.getByRole("link", { name: "team-vision", exact: true }).click();
  await expect(page.getByText("team-vision runs on 8 sub-blocks: 126 hosts.")).toBeVisible();
  await expect(cell(page, "0001", "0007, marked")).toBeVisible();
  await checkPage(page);
});

test("VMs are compared as a tree", async ({ page }) => {
  await signIn(page, "owner", "/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w0");
  await page.getByLabel("Other VMs").fill("vision-train-0007-w1\nteam-llm/llm-train-0009-w0");
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page.getByText("These 3 VMs are in the same block, and no closer.")).toBeVisible();
  await checkPage(page);
});

test.describe("islands", { tag: "@js-on" }, () => {
  test("cells show details on hover and focus, and arrow keys move between them", async ({ page }) => {
    await signIn(page, "owner", MAP);
    await waitForIslands(page);
    const details = page.locator(".map-tip");
    await cell(page, "0001", "0007").hover();
    await expect(details).toContainText("2 degraded hosts");

    await cell(page, "0001", "0001").focus();
    await page.keyboard.press("ArrowRight");
    await expect(cell(page, "0001", "0002")).toBeFocused();
    await expect(details).toContainText("Sub-block 0002.");
    const above = await page.locator(":focus").boundingBox();
    await page.keyboard.press("ArrowDown");
    const below = await page.locator(":focus").boundingBox();
    expect(below?.x).toBe(above?.x);
    await expect(cell(page, "0001", "0002")).not.toBeFocused();

    await page.keyboard.press("Escape");
    await expect(details).toBeHidden();
    await page.keyboard.press("Tab");
    await expect(page.locator("a.cell:focus")).toHaveCount(0);
  });

  test("the map refreshes in place, and not while it is hidden or paused", async ({ page, simulator }) => {
    await page.clock.install();
    await signIn(page, "owner", MAP);
    await waitForIslands(page);
    let refreshes = 0;
    page.on("request", (request) => {
      if (request.resourceType() === "fetch" && request.url().endsWith(MAP)) refreshes += 1;
    });
    const setHidden = (value: boolean) =>
      page.evaluate((value) => Object.defineProperty(document, "hidden", { value, configurable: true }), value);

    await page.getByRole("button", { name: "Pause" }).click();
    await page.clock.fastForward("03:00");
    await expect(page.getByText("Paused · read 3 min ago")).toBeVisible();
    await setHidden(true);
    await page.getByRole("button", { name: "Resume" }).click();
    await page.clock.fastForward("01:00");
    await expect(page.getByText("Live · read 4 min ago")).toBeVisible();
    expect(refreshes).toBe(0);

    // The server's cache keeps real time, so it is refreshed by hand.
    await simulator.inject({
      path: "block-0002/reservationSubBlocks",
      effect: { type: "raw", status: 200, body: "{}" },
    });
    await page.request.get(`${MAP}?refresh=1`);
    await page.locator("summary", { hasText: "Table of" }).click();
    await page.locator("summary", { hasText: "Sharing" }).click();
    await page.getByLabel("Projects to add").fill("half-typed");
    await cell(page, "0001", "0007").focus();
    await setHidden(false);
    await expect(page.getByText("2 of 24 sub-blocks are degraded")).toBeVisible();
    await expect(page.getByText(/^Live · read \d+ s ago/)).toBeVisible();
    await expect(cell(page, "0001", "0007")).toBeFocused();
    await expect(page.getByLabel("Projects to add")).toHaveValue("half-typed");
    await expect(page.getByRole("table", { name: "Sub-blocks" })).toBeVisible();
  });

  test("an open map says that it cannot refresh, and why, until it can", async ({ page, simulator }) => {
    await page.clock.install();
    await signIn(page, "owner", MAP);
    await waitForIslands(page);

    await simulator.inject({
      path: "/reservationBlocks$",
      effect: { type: "error", status: 403, reason: "forbidden", message: "No." },
    });
    await page.request.get(`${MAP}?refresh=1`);
    await page.clock.fastForward("03:00");
    await expect(page.getByText("Cannot refresh · read 3 min ago")).toBeVisible();
    await expect(page.getByRole("alert")).toContainText("compute.reservationBlocks.list");
    await checkPage(page);

    await simulator.clearFaults();
    await page.clock.fastForward("00:30");
    await expect(page.getByText(/^Live · read \d+ s ago/)).toBeVisible();
    await expect(page.getByRole("alert")).toBeHidden();
  });

  test("maintenance that is announced while a map is open shows in its panel", async ({ page, simulator }) => {
    const map = `${IRONWOOD_DEV}/topology`;
    await page.clock.install();
    await signIn(page, "owner", map);
    await waitForIslands(page);
    const panel = page.locator("#maintenance");
    await expect(panel).toContainText("No maintenance is scheduled");

    const path = "/reservationBlocks/ironwood-dev-block-0001/reservationSubBlocks";
    const list = await simulator.read<{ items: object[] }>(IRONWOOD_DEV + path);
    const reservationSubBlockMaintenance = {
      maintenancePendingCount: 16,
      upcomingGroupMaintenance: { maintenanceStatus: "PENDING", canReschedule: true },
    };
    const items = list.items.map((item) => ({ ...item, reservationSubBlockMaintenance }));
    await simulator.inject({ path: `${path}$`, effect: { type: "raw", status: 200, body: JSON.stringify({ items }) } });
    await page.request.get(`${map}?refresh=1`);
    await page.clock.fastForward("00:30");

    await expect(page.getByRole("link", { name: "2 scheduled" })).toBeVisible();
    await expect(panel).toContainText("Projects affected");
    await panel.getByText("Start maintenance early").click();
    await expect(panel.getByRole("button", { name: "Copy" })).toBeVisible();
  });

  test("/ focuses the search, except while typing", async ({ page }) => {
    await signIn(page, "owner", MAP);
    await waitForIslands(page);
    await page.locator("summary", { hasText: "Sharing" }).click();
    await page.getByLabel("Projects to add").press("/");
    await expect(page.getByLabel("Projects to add")).toHaveValue("/");

    await cell(page, "0001", "0001").press("/");
    await page.keyboard.type("ironwood-train-block-0002\n");
    await page.getByRole("link", { name: "ironwood-train-block-0002" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Block 0002");
  });
});

test.describe("the large demo", () => {
  test.use({ settings: { BERTH_SIZE: "large", BERTH_DRIFT_SECONDS: "1" } });

  test("has a map of 1,152 sub-blocks whose use drifts", { tag: "@js-on" }, async ({ page }) => {
    await signIn(page, "owner", MAP.replace("ironwood-train", "ironwood-fleet"));
    await expect(page.locator("a.cell")).toHaveCount(1152);
    await checkPage(page);

    const read = async () => (await page.request.get(`${MAP}?format=csv&refresh=1`)).text();
    const before = await read();
    await expect.poll(read, { timeout: 30_000 }).not.toBe(before);
  });
});
