// What the crawl does not come across: the longest names, and the screens for a failure.

import { checkPage, expect, IRONWOOD_TRAIN, signIn, test } from "../support";

test.describe("the longest names", () => {
  test.use({ settings: { BERTH_SIZE: "bench" } });
  const [owner, tenant, name] = ["o".repeat(30), "t".repeat(30), "r".repeat(63)];
  const reservation = `/projects/${owner}/zones/us-central1-c/reservations/${name}`;
  const block = `${reservation}/reservationBlocks/${name}-block-0001`;

  test("overflow no page @js-off", async ({ page }) => {
    await signIn(page, "owner", `/?project=${owner}`);
    for (const path of [
      `/?project=${owner}`,
      `/projects/${owner}`,
      `/search?q=projects/${owner}`,
      `/projects/${tenant}/zones/us-central1-c/instances/${"v".repeat(60)}-w0`,
      reservation,
      ...["topology", "sharing", "fit?shape=4x4x8", "launch", "history", "listing", "snapshot"].map(
        (tab) => `${reservation}/${tab}`,
      ),
      `${reservation}/sharing/review?replace=team-llm`,
      block,
      `${block}/reservationSubBlocks/${name}-block-0001-subblock-0001`,
    ]) {
      expect((await page.goto(path))?.status(), path).toBe(200);
      await checkPage(page);
    }
  });
});

test("mistaken, forbidden, missing and failed are four sound screens @js-on", async ({ page, simulator }) => {
  await signIn(page, "owner", "/catalog");
  await simulator.inject({ path: `${IRONWOOD_TRAIN}$`, effect: { type: "html" } });
  const headings = new Set<string>();

  for (const [status, path] of [
    [400, "/?health=purple"],
    [403, IRONWOOD_TRAIN.replace("ml-infra-prod", "finance-quant")],
    [404, `${IRONWOOD_TRAIN}-2`],
    [502, `${IRONWOOD_TRAIN}/sharing/review?vertex=disallow`],
  ] as const) {
    expect((await page.goto(path))?.status()).toBe(status);
    headings.add(await page.getByRole("heading", { level: 1 }).innerText());
    await checkPage(page);
  }
  expect(headings.size).toBe(4);
});
