import { checkPage, expect, IRONWOOD_TRAIN, signIn, test } from "../support";

test("the last 24 hours lead to a fault's history and to the timeline", async ({ page }) => {
  await signIn(page, "viewer");
  await page.locator("#recent").getByRole("link", { name: "Block 0001, sub-block 0007" }).click();
  await expect(page.locator(".lead")).toContainText(/Degraded since .* \(4\d min\); third time in 30 days/);
  await expect(page.getByRole("img", { name: /^Health by day. 3 faults/ })).toBeVisible();
  await page.getByText("Show each day").click();
  await expect(page.getByRole("table", { name: "Health by day" }).getByRole("row")).toHaveCount(31);
  await checkPage(page);

  await page.getByRole("link", { name: "See the reservation's faults" }).click();
  await page.getByLabel("Affected or owner project").fill("team-speech");
  await page.getByRole("button", { name: "Filter" }).click();
  await expect(page.getByText("1 event matches the filter.")).toBeVisible();
  await expect(page.getByRole("table", { name: "Events" })).toContainText("Block 0002, sub-block 0014");
});

test("an owner acknowledges an item for everyone, and takes that back", async ({ page, pageAs }) => {
  await signIn(page, "owner");
  await page.getByRole("link", { name: "Acknowledge… ironwood-train, Maintenance" }).click();
  await page.getByLabel("Note").fill("The teams have been told.");
  await page.getByRole("button", { name: "Acknowledge", exact: true }).click();
  await expect(page.getByRole("status")).toHaveText("1 item needs attention, and 1 is acknowledged.");
  await checkPage(page);

  const viewer = await pageAs("viewer");
  await expect(viewer.locator("#attention")).not.toContainText("Maintenance");
  await viewer.getByText("1 item acknowledged").click();
  await expect(viewer.getByText("The teams have been told.")).toBeVisible();
  await checkPage(viewer);

  await page.getByRole("button", { name: "Remove acknowledgement" }).click();
  await viewer.reload();
  await expect(viewer.locator("#attention")).toContainText("Maintenance");
});

test.describe("while the demo drifts", () => {
  test.use({ settings: { BERTH_DRIFT_SECONDS: "2" } });

  test("new faults become events", { tag: "@js-off" }, async ({ page }) => {
    const faults = async () => {
      const reply = await page.request.get(`${IRONWOOD_TRAIN}/events?kind=degraded&format=json`);
      return (await reply.json()).matching;
    };
    await signIn(page, "viewer");
    const before = await faults();
    await expect.poll(faults, { timeout: 30_000 }).toBeGreaterThan(before);
  });
});
