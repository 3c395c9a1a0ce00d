import { checkPage, chooseRole, expect, IRONWOOD_DEV, ROLES, signIn, test } from "../support";

for (const role of ROLES) {
  test(`the ${role} signs in, and Google is called as them`, async ({ page, simulator }) => {
    await page.goto("/");
    await chooseRole(page, role);

    await expect(page).toHaveURL("/");
    await expect(page.getByRole("banner")).toContainText(`${role}@example.com`);
    const apiCalls = (await simulator.calls()).filter((call) => call.path !== "/token");
    expect(new Set(apiCalls.map((call) => call.account))).toEqual(new Set([`${role}@example.com`]));
  });
}

test("a link to a proposed change survives sign-in", async ({ page }) => {
  const link = `${IRONWOOD_DEV}/sharing/review?add=team-vision%2Cteam-speech&vertex=allow`;
  await page.goto(link);
  await chooseRole(page, "owner");

  await expect(page).toHaveURL(link);
  await expect(page.getByRole("listitem").filter({ hasText: "Gains access" })).toHaveCount(3);
});

test("a form that is sent after the session ends goes on after sign-in", async ({ page, context }) => {
  await signIn(page, "owner", `${IRONWOOD_DEV}/sharing`);
  await page.getByLabel("Projects to add").fill("team-vision");
  await context.clearCookies();
  await page.getByRole("button", { name: "Review sharing" }).click();
  await expect(page.getByRole("heading", { name: "Choose a role" })).toBeVisible();
  await chooseRole(page, "owner");

  await expect(page.getByRole("listitem").filter({ hasText: "Gains access" })).toContainText("team-vision");
});

test("a reason that is typed before the session ends is kept, and not applied", async ({ page, context }) => {
  await signIn(page, "owner", `${IRONWOOD_DEV}/sharing/review?add=team-vision`);
  await page.getByLabel("Reason").fill("For the launch & after");
  await context.clearCookies();
  await page.getByRole("button", { name: "Apply change" }).click();
  await expect(page.getByText("The form was not sent.")).toBeVisible();
  await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
  await chooseRole(page, "owner");

  await expect(page.getByLabel("Reason")).toHaveValue("For the launch & after");
  await expect(page.getByRole("listitem").filter({ hasText: "Gains access" })).toContainText("team-vision");
});

test("going Back and choosing the account again opens the page that was asked for", async ({ page }) => {
  await signIn(page, "owner", IRONWOOD_DEV);
  await page.goBack();
  await chooseRole(page, "owner");

  await expect(page).toHaveURL(IRONWOOD_DEV);
});

test("signing out ends the session", async ({ page }) => {
  await signIn(page, "owner");
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "You are signed out" })).toBeVisible();
  await checkPage(page);

  await page.goto(IRONWOOD_DEV);
  await expect(page.getByRole("heading", { name: "Choose a role" })).toBeVisible();
  await checkPage(page);
});

test("two people who are signed in at once each have their own rights", async ({ page, pageAs }) => {
  await signIn(page, "owner", IRONWOOD_DEV);
  const requester = await pageAs("requester");

  expect((await requester.goto(IRONWOOD_DEV))?.status()).toBe(403);
  await checkPage(requester);
  expect((await page.reload())?.status()).toBe(200);
});
