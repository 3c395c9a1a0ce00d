import { checkPage, expect, IRONWOOD_DEV, IRONWOOD_TRAIN, signIn, test } from "../support";

test("a consumer finds room for a slice, and gets the command that launches it there", async ({ page }) => {
  await signIn(page, "viewer", "/fit");
  await page.getByLabel("Shape, slice name or chips").fill("tpu7x-256");
  await page.getByLabel("Usable by project").fill("team-vision");
  await page.getByRole("button", { name: "Check the fit" }).click();
  await expect(page.getByText(/It fits now in .*ironwood-train/)).toBeVisible();
  await checkPage(page);

  await page.getByRole("link", { name: "ironwood-train", exact: true }).click();
  await expect(page.getByText("One 4x4x8 slice fits now.")).toBeVisible();
  await expect(page.getByRole("link", { name: /, marked/ })).toHaveCount(2);
  await checkPage(page);

  await page.getByRole("link", { name: "Launch settings" }).click();
  await expect(page.getByText("team-vision may use this reservation")).toBeVisible();
  await page.getByRole("link", { name: "GKE node pool" }).click();
  await expect(page.getByText("gcloud container node-pools create")).toContainText(
    "--reservation=projects/ml-infra-prod/reservations/ironwood-train/reservationBlocks/",
  );
  await checkPage(page);
});

test("a mistyped shape leads to the right one, and to what stands in its way", async ({ page }) => {
  await signIn(page, "owner", `${IRONWOOD_DEV}/fit`);
  const shape = page.getByLabel("Shape, slice name or chips");
  await shape.fill("4 x 8 x 4");
  await shape.press("Enter");
  await expect(page.getByRole("alert")).toContainText("from shortest to longest");
  await expect(shape).toHaveValue("4 x 8 x 4");
  await checkPage(page);

  await page.getByRole("link", { name: "4x4x8" }).click();
  await expect(page.getByText("Free 2 hosts in sub-block 0001 of block 0001, used by ml-infra-dev.")).toBeVisible();
  await checkPage(page);
});

test("a project without access is led to the review that adds it", async ({ page }) => {
  await signIn(page, "owner", `${IRONWOOD_TRAIN}/launch`);
  await page.getByLabel("Project", { exact: true }).fill("team-robotics");
  await page.getByRole("button", { name: "Show settings" }).click();
  await checkPage(page);

  await page.getByRole("link", { name: "Review adding team-robotics" }).click();
  await expect(page.getByRole("button", { name: /^Apply/ })).toBeVisible();
});
