import { checkPage, expect, IRONWOOD_DEV, signIn, test } from "../support";

test("a finance review goes from the fleet to one reservation, and reads the chart by keyboard", async ({ page }) => {
  await signIn(page, "viewer", "/usage");
  await expect(page.locator(".lead")).toContainText(/In the last 30 days, use was \d+% of TPU7x.*estimated \$/);
  await checkPage(page);

  await page.getByRole("link", { name: "7 days" }).click();
  await page.getByRole("link", { name: "TPU v6e" }).click();
  await page.getByRole("link", { name: "trillium-serve" }).click();
  await expect(page.locator(".lead")).toContainText("In the last 7 days");
  await expect(page.getByRole("cell", { name: "Made up for the demo" })).toBeVisible();

  const column = page.getByRole("list", { name: "Values" }).getByRole("listitem").first();
  await expect(column.getByText("team-ranking")).toBeHidden();
  await page.mouse.move(0, 0);
  await column.focus();
  await expect(column.getByText("team-ranking")).toBeVisible();
  await page.getByText("Show as a table").click();
  await expect(page.getByRole("table", { name: "Use over time" })).toBeVisible();
  await checkPage(page);
});

test("an owner is asked what a rate means, saves it, and removes it", async ({ page }) => {
  await signIn(page, "owner", `${IRONWOOD_DEV}/usage`);
  const rate = page.getByLabel("Rate", { exact: true });
  await rate.fill("1,890");
  const refused = page.waitForResponse((response) => response.status() === 400);
  await page.getByRole("button", { name: "Save rate" }).click();
  await refused;
  await expect(page.getByText("Does 1,890 mean 1.89 or 1890?")).toBeVisible();
  await checkPage(page);

  await rate.fill("€1,89");
  await rate.press("Enter");
  await expect(page.locator(".lead")).toContainText("cost an estimated €");

  await page.getByRole("button", { name: "Remove the rate of €1.89" }).click();
  await expect(page.getByText("There is no rate, so no cost is shown.")).toBeVisible();
});
