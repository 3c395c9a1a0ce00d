import { checkPage, expect, IRONWOOD_TRAIN, signIn, test } from "../support";

const BLOCK = "ironwood-train-block-0002";

test("an owner caps the waves, opens one, and follows its progress", async ({ page, simulator }) => {
  await signIn(page, "owner", IRONWOOD_TRAIN);
  await page.getByRole("link", { name: "Maintenance", exact: true }).click();
  await expect(page.locator(".lead")).toContainText("4 waves, and interrupts 3 teams once each");

  await page.getByLabel("Limit for each wave").fill("512 chips");
  await page.getByRole("button", { name: "Plan waves" }).click();
  await expect(page.locator(".lead")).toContainText("5 waves");

  const wave = page.locator("#wave-2");
  for (const fold of ["Sub-blocks", "VMs", "Notice to copy", "Commands"]) {
    await wave.locator("summary", { hasText: fold }).click();
  }
  await expect(wave.getByText("infra-train-0041-w0", { exact: true })).toBeVisible();
  await expect(wave.getByText(`--sub-block-name=${BLOCK}-subblock-0017`)).toBeVisible();
  await checkPage(page);

  await page.getByRole("link", { name: "Track progress" }).click();
  const subBlock = `${IRONWOOD_TRAIN}/reservationBlocks/${BLOCK}/reservationSubBlocks/${BLOCK}-subblock-0017`;
  await simulator.send("POST", `/compute/v1${subBlock}/performMaintenance`);
  await page.getByRole("link", { name: "Refresh" }).click();
  await expect(wave.getByText("1 in progress, 1 scheduled")).toBeVisible();
});

test("the calendar is filtered to one project, and downloaded", async ({ page }) => {
  await signIn(page, "viewer", "/calendar");
  await checkPage(page);

  await page.getByRole("textbox", { name: "Project" }).fill("team-ranking");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("link", { name: "12 months" }).click();
  await expect(page.locator(".lead")).toContainText("In the next 12 months for team-ranking: 2 reservations end");

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download for your calendar" }).click();
  expect((await download).suggestedFilename()).toBe("berth.ics");

  await page.getByRole("link", { name: "a4-inference ends" }).click();
  await page.getByRole("link", { name: "Choose replacement capacity" }).click();
  await expect(page).toHaveURL(/machine=a4&size=16/);
});
