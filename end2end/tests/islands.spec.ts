import { checkPage, expect, IRONWOOD_DEV, signIn, test, waitForIslands } from "../support";

test.describe("suggestions", { tag: "@js-on" }, () => {
  test.beforeEach(async ({ page }) => {
    await signIn(page, "owner", `${IRONWOOD_DEV}/sharing`);
    await waitForIslands(page);
  });

  test("a click completes the last word and keeps the others", async ({ page }) => {
    const field = page.getByLabel("Projects to add");
    const suggestions = page.getByRole("list", { name: "Suggested projects" }).getByRole("button");
    await field.fill("team-llm, team-vi");
    await expect(suggestions).toHaveText(["team-vision Vision Research"]);
    await checkPage(page);

    await suggestions.click();
    await expect(field).toHaveValue("team-llm, team-vision, ");
    await expect(field).toBeFocused();
    await expect(suggestions).toHaveCount(0);
  });

  test("the keyboard moves through them, chooses one and closes them", async ({ page }) => {
    const field = page.getByLabel("Projects to add");
    const suggestions = page.getByRole("list", { name: "Suggested projects" }).getByRole("button");
    await field.fill("team-r");
    await expect(suggestions).toHaveText([/team-ranking/, /team-robotics/]);
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await expect(field).toHaveValue("team-robotics, ");

    await page.keyboard.insertText("team-e");
    await expect(suggestions).toHaveText([/team-evals/]);
    for (const key of ["ArrowDown", "Escape"]) await page.keyboard.press(key);
    await expect(suggestions).toHaveCount(0);
    await expect(field).toHaveValue("team-robotics, team-e");
    await expect(field).toBeFocused();
  });
});

test.describe("copying", () => {
  test.use({ permissions: ["clipboard-read", "clipboard-write"] });
  test.beforeEach(({ page }) => signIn(page, "owner", `${IRONWOOD_DEV}/sharing/review?add=team-vision`));

  test("buttons copy the command and the page's link", { tag: "@js-on" }, async ({ page }) => {
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
    await page.getByRole("button", { name: "Copy", exact: true }).click();
    await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
    expect(await clipboard()).toBe(await page.getByText("gcloud compute reservations update").textContent());

    await page.getByRole("button", { name: "Copy link" }).click();
    await expect.poll(clipboard).toBe(page.url());
  });

  test("no button shows where it could not work", { tag: "@js-off" }, async ({ page }) => {
    await expect(page.getByText("gcloud compute reservations update")).toBeVisible();
    await expect(page.getByRole("button", { name: /^Copy/ })).toHaveCount(0);
  });
});

test.describe("local times", { tag: "@js-on" }, () => {
  test.use({ timezoneId: "Asia/Kolkata" });

  test("a time in UTC is followed by the reader's own", async ({ page }) => {
    await signIn(page, "owner", "/events");
    const time = page.locator("td > time").first();
    const moment = new Date((await time.getAttribute("datetime")) ?? "");
    const local = moment.toLocaleTimeString("en-GB", { timeZone: "Asia/Kolkata", timeStyle: "short" });

    await expect(time.locator("[data-local]")).toHaveAttribute("data-local", new RegExp(`${local} GMT\\+5:30$`));
    await expect(page.locator(".page-foot [data-local]")).toHaveCount(1);
    await checkPage(page);
  });
});
