import { checkPage, expect, IRONWOOD_TRAIN, signIn, test, waitForIslands } from "../support";

const FLEET = IRONWOOD_TRAIN.replace("ironwood-train", "ironwood-fleet");

test("three clicks lead from a VM's name to a spare's launch command", async ({ page }) => {
  await signIn(page, "owner");
  await page.getByRole("searchbox", { name: "Search" }).fill("vision-train-0007-w0");
  await page.keyboard.press("Enter");

  await page.getByRole("link", { name: "vision-train-0007-w0" }).click();
  await expect(page.getByText("Sub-block 0007 has 2 degraded hosts")).toBeVisible();
  await checkPage(page);
  await page.getByRole("link", { name: "See who is affected, and the nearest spare" }).click();
  await expect(page.getByText("team-vision has 14 VMs there")).toBeVisible();
  await page.getByRole("link", { name: "Launch settings for the spare" }).click();

  const command = page.locator("code", { hasText: "gcloud compute instance" }).first();
  await expect(command).toBeVisible();
  await expect(command).toContainText("--project=team-vision");
  await expect(command).toContainText("reservationSubBlocks/ironwood-train-block-0001-subblock-0020");
});

test("a pasted error gives its cause, and a detail that is added gives the command", async ({ page }) => {
  await signIn(page, "owner", "/diagnose");
  const error =
    "ERROR: The resource 'projects/ml-infra-prod/zones/us-east5-a/reservations/ironwood-train' was not found";
  await page.getByLabel("Error or command").fill(`export TOKEN=hunter2\n${error}`);
  await page.getByRole("button", { name: "Find the cause" }).click();
  await expect(page.locator(".lead")).toHaveText(
    "ironwood-train is in us-central1-c, but the launch was in us-east5-a.",
  );
  expect(page.url()).not.toContain("hunter2");

  await page.getByLabel("Project of the VMs").fill("team-llm");
  await page.getByRole("button", { name: "Check these details" }).click();
  await expect(page.locator("#fix code")).toContainText("--zone=us-central1-c");
  await checkPage(page);
});

test.describe("the large demo", { tag: "@js-on" }, () => {
  test.use({ settings: { BERTH_SIZE: "large" }, viewport: { width: 1280, height: 720 } });

  test("has faults on the first screen, eight blocks on one, and one tab stop on the fit page", async ({ page }) => {
    await signIn(page, "owner", `${FLEET}/topology?show=use`);
    await expect(page.locator("#degraded li").first()).toBeInViewport();
    await expect(page.locator(".block")).toHaveCount(8);
    expect((await page.locator(".blocks").boundingBox())?.height).toBeLessThanOrEqual(720);

    await page.goto(`${FLEET}/fit`);
    await waitForIslands(page);
    await expect(page.locator("a.cell:not([tabindex='-1'])")).toHaveCount(1);
    await page.locator("a.cell").first().press("ArrowRight");
    await expect(page.locator("a.cell").nth(1)).toBeFocused();
  });
});
