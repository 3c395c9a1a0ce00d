import {
  applyChange,
  checkPage,
  expect,
  IRONWOOD_DEV,
  IRONWOOD_TRAIN,
  NUMBER_OF,
  signIn,
  test,
  V4_POOL,
} from "../support";

test("a requester asks, the owner approves and later reverts", async ({ page: requester, pageAs, simulator }) => {
  await signIn(requester, "requester");
  expect((await requester.goto(IRONWOOD_DEV))?.status()).toBe(403);

  await requester.getByRole("link", { name: "Browse the catalog" }).click();
  await requester.getByRole("link", { name: "Ask for access to ironwood-dev" }).click();
  await expect(requester.getByLabel("Your project")).toHaveValue("team-robotics");
  await requester.getByLabel("Reason").fill("Training a grasping policy on one cube.");
  await requester.getByRole("button", { name: "Send request" }).click();
  await expect(requester.getByRole("status")).toContainText("asks for team-robotics to use ironwood-dev");
  await checkPage(requester);
  const request = requester.url();

  const owner = await pageAs("owner", "/requests");
  // The demo starts with two.
  await expect(owner.getByRole("navigation", { name: "Main" })).toContainText("Share3 waiting");
  await owner.getByRole("link", { name: "Approve team-robotics on ironwood-dev" }).click();
  await expect(owner.getByText("Applying this grants the request of requester@example.com")).toBeVisible();
  expect(await simulator.patches()).toEqual([]);
  await applyChange(owner);

  expect((await simulator.patches()).map((patch) => patch.account)).toEqual(["owner@example.com"]);
  expect((await simulator.sharing(IRONWOOD_DEV)).consumers).toEqual([NUMBER_OF["team-robotics"]]);

  const flag = "--reservation=projects/ml-infra-dev/reservations/ironwood-dev";
  await requester.reload();
  await expect(requester.getByText(flag).first()).toBeVisible();
  await requester.getByRole("link", { name: "team-robotics", exact: true }).click();
  await expect(requester).toHaveURL("/projects/team-robotics");
  await requester.getByRole("link", { name: "Launch settings for ironwood-dev" }).click();
  await expect(requester.getByText(flag).first()).toBeVisible();
  await checkPage(requester);
  expect((await requester.goto(IRONWOOD_DEV))?.status()).toBe(403);

  await owner
    .getByRole("navigation", { name: "Main" })
    .getByRole("link", { name: /^Share/ })
    .click();
  await owner.getByRole("navigation", { name: "Share" }).getByRole("link", { name: "History" }).click();
  await owner
    .getByRole("row", { name: /ironwood-dev/ })
    .getByRole("link", { name: "Revert: Share with team-robotics" })
    .click();
  await applyChange(owner);

  expect((await simulator.sharing(IRONWOOD_DEV)).shareType).toBe("LOCAL");
  await expect(async () => {
    await requester.goto(request);
    expect(await requester.getByRole("status").textContent()).toContain("no longer has access");
  }).toPass();
  await expect(requester.getByText(flag)).toHaveCount(0);
});

test("an owner previews a listing before anyone sees it", async ({ page, pageAs }) => {
  const requester = await pageAs("requester", "/catalog");
  await signIn(page, "owner", "/projects/gpu-platform/zones/us-central1-b/reservations/a4x-pretrain");
  await page.getByRole("link", { name: "List it in the catalog" }).click();
  await page.getByLabel("Note").fill("One rack is free.");
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("article")).toContainText("One rack is free.");
  await requester.reload();
  await expect(requester.getByRole("main")).not.toContainText("a4x-pretrain");

  await page.getByRole("button", { name: "List in the catalog" }).click();
  await expect(page.getByRole("status")).toContainText("It is in the catalog");

  await requester.reload();
  await expect(requester.getByRole("article").filter({ hasText: "a4x-pretrain" })).toContainText("One rack is free.");
});

test("a mistake in a request is shown beside its field", async ({ page }) => {
  await signIn(page, "requester", "/catalog");
  await page.getByRole("link", { name: "Ask for access to v4-pool" }).click();
  await page.getByLabel("Your project").fill("team-vision");
  await page.getByLabel("Reason").fill("Regression tests.");
  await page.getByRole("button", { name: "Send request" }).click();

  await expect(page.getByLabel("Your project")).toHaveAccessibleDescription(/a project that you can read, and Google/);
  await expect(page.getByLabel("Reason")).toHaveValue("Regression tests.");
  await checkPage(page);
});

test("the demo's overdue loan is ended from the first page", async ({ page, simulator }) => {
  await signIn(page, "owner");
  await page.getByRole("link", { name: "Review its removal" }).click();
  await applyChange(page);

  expect((await simulator.sharing(V4_POOL)).consumers).toEqual([NUMBER_OF["example.com:legacy-ads"]]);
});

test("a count that Google is slow to settle is filled in", { tag: "@js-on" }, async ({ page, simulator }) => {
  await simulator.inject({ path: "testIamPermissions", effect: { type: "hold" } });
  await signIn(page, "owner", "/search");
  const link = page.getByRole("link", { name: /^Share/ });
  await expect(link).toHaveText("Share");

  await simulator.clearFaults();

  await expect(link).toHaveText("Share2 waiting");
});

test("a snapshot shows the map to someone without access, until it is revoked", async ({ page, pageAs }) => {
  await signIn(page, "viewer", IRONWOOD_TRAIN);
  await page.getByRole("link", { name: "Make a snapshot" }).click();
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page).toHaveURL(/\/snapshots\/[-0-9a-f]{36}$/);
  await checkPage(page);

  const requester = await pageAs("requester", new URL(page.url()).pathname);
  await expect(requester.getByText("A snapshot made by viewer@example.com")).toBeVisible();
  await expect(requester.getByRole("img", { name: /^Sub-block 0007.*degraded.*project-2/ })).toBeVisible();

  await page.getByRole("link", { name: "Snapshots" }).click();
  await checkPage(page);
  await page.getByRole("button", { name: /^Revoke/ }).click();
  await expect(page.getByText("No snapshots")).toBeVisible();
  expect((await requester.reload())?.status()).toBe(404);
});
