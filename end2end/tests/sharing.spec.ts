import type { Page } from "@playwright/test";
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

const review = (page: Page, what: string) => page.getByRole("button", { name: `Review ${what}` }).click();
const rowsThat = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text });
const sharedWith = (...ids: (keyof typeof NUMBER_OF)[]) => ({
  shareType: "SPECIFIC_PROJECTS",
  consumers: ids.map((id) => NUMBER_OF[id]).sort(),
  vertexAi: false,
});
const LOCAL = { shareType: "LOCAL", consumers: [], vertexAi: false };

test("the owner makes all seven changes", async ({ page, simulator }) => {
  const applyAndFind = async (sharing: object) => {
    await applyChange(page);
    expect(await simulator.sharing(IRONWOOD_DEV)).toEqual(sharing);
    await page.getByRole("link", { name: "Back to sharing" }).click();
  };
  await signIn(page, "owner");
  await page.getByRole("link", { name: "ironwood-dev", exact: true }).last().click();
  await page.getByRole("link", { name: "Sharing", exact: true }).click();
  expect(await simulator.sharing(IRONWOOD_DEV)).toEqual(LOCAL);

  await test.step("convert to shared", async () => {
    await page.getByLabel("Projects to add").fill("team-vision");
    await review(page, "sharing");
    await applyAndFind(sharedWith("team-vision"));
  });
  await test.step("add", async () => {
    await page.getByLabel("Projects to add").fill(`team-speech,\n${NUMBER_OF["team-evals"]}`);
    await review(page, "addition");
    await applyAndFind(sharedWith("team-vision", "team-speech", "team-evals"));
  });
  await test.step("remove", async () => {
    await page.getByRole("checkbox", { name: "Remove team-speech" }).check();
    await review(page, "removal");
    await applyAndFind(sharedWith("team-vision", "team-evals"));
  });
  await test.step("replace the list", async () => {
    await page.getByText("Replace the list").click();
    await page.getByLabel("New list of projects").fill("team-evals team-robotics");
    await review(page, "replacement");
    await expect(rowsThat(page, "Gains access")).toContainText("team-robotics");
    await expect(rowsThat(page, "Loses access")).toContainText("team-vision");
    await applyAndFind(sharedWith("team-evals", "team-robotics"));
  });
  await test.step("allow Vertex AI", async () => {
    await review(page, "allowing Vertex AI");
    await applyAndFind({ ...sharedWith("team-evals", "team-robotics"), vertexAi: true });
  });
  await test.step("disallow Vertex AI", async () => {
    await review(page, "disallowing Vertex AI");
    await applyAndFind(sharedWith("team-evals", "team-robotics"));
  });
  await test.step("stop sharing", async () => {
    await page.getByRole("button", { name: "Stop sharing…" }).click();
    await applyAndFind(LOCAL);
  });

  await expect(page.getByText("Not shared with any project")).toBeVisible();
  // Replacing the list takes two.
  expect((await simulator.patches()).map((call) => call.account)).toEqual(Array(8).fill("owner@example.com"));
});

test("a review sends nothing, and going back keeps the proposal", async ({ page, simulator }) => {
  await signIn(page, "owner", `${V4_POOL}/sharing`);
  await page.getByRole("checkbox", { name: "Remove team-evals" }).check();
  await review(page, "removal");
  await expect(rowsThat(page, "Loses access")).toContainText("team-evals");
  await checkPage(page);

  await page.getByRole("link", { name: "Back to editing" }).click();
  await expect(page.getByRole("checkbox", { name: "Remove team-evals" })).toBeChecked();
  expect(await simulator.patches()).toEqual([]);
});

test("a change shows its progress without being reloaded, and keeps its reason", async ({ page, simulator }) => {
  await signIn(page, "owner", `${IRONWOOD_DEV}/sharing/review?add=team-vision`);
  await simulator.inject({ method: "PATCH", effect: { type: "hold" } });
  await page.getByLabel("Reason").fill("Lent for <b>one</b> week");
  await page.getByRole("button", { name: "Apply change" }).click();
  await expect(page.getByRole("status")).toContainText("Google is applying the change");

  await simulator.clearFaults();
  await expect(page.getByRole("status")).toContainText("a fresh read confirmed it");
  await expect(page.getByText("Lent for <b>one</b> week")).toBeVisible();
  await checkPage(page);
});

test("a half-applied change offers the rest", async ({ page, simulator }) => {
  await signIn(page, "owner", `${V4_POOL}/sharing/review?replace=team-vision`);
  const effect = { type: "fail_operation", code: "INTERNAL_ERROR", message: "Try again." };
  await simulator.inject({ method: "PATCH", skip: 1, times: 1, effect });
  await page.getByRole("button", { name: "Apply change" }).click();
  await expect(page.getByRole("status")).toContainText("Only part of the change was applied");
  await checkPage(page);

  await page.getByRole("link", { name: "Review the remaining changes" }).click();
  await applyChange(page);
  expect(await simulator.sharing(V4_POOL)).toEqual(sharedWith("team-vision"));
});

test("bad input is named, kept as it was typed, and not sent", async ({ page, simulator }) => {
  const typed = "\nteam-vision,  Team_Speech!\n</textarea><b>&amp;";
  await signIn(page, "owner", `${V4_POOL}/sharing`);
  const field = page.getByLabel("Projects to add");
  await field.fill(typed);
  await review(page, "addition");

  await expect(page.getByRole("alert")).toContainText("Team_Speech!");
  await expect(page.getByRole("alert")).toBeFocused();
  await expect(field).toHaveValue(typed);
  await expect(field).toHaveAttribute("aria-invalid", "true");
  await expect(field).toHaveAccessibleDescription(/Team_Speech!/);
  await checkPage(page);
  expect(await simulator.patches()).toEqual([]);

  await field.fill("team-vision");
  await review(page, "addition");
  await expect(rowsThat(page, "Gains access")).toContainText("team-vision");
});

test("a blocked change says why and cannot be applied", async ({ page }) => {
  await signIn(page, "owner", `${IRONWOOD_DEV}/sharing/review?add=partner-labs`);

  await expect(rowsThat(page, "Failed")).toContainText("partner-labs");
  await expect(page.getByRole("button", { name: /^Apply/ })).toHaveCount(0);
  await checkPage(page);
});

test("the viewer gets one line in place of the forms", async ({ page }) => {
  await signIn(page, "viewer", `${V4_POOL}/sharing`);

  await expect(page.getByText("compute.reservations.update")).toBeVisible();
  const main = page.getByRole("main");
  const buttons = main.getByRole("button", { name: /^Review/ });
  await expect(buttons.or(main.getByRole("textbox")).or(main.getByRole("checkbox"))).toHaveCount(0);
});

test("a phone shows what a project uses beside its tick @js-off", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await signIn(page, "owner", `${IRONWOOD_TRAIN}/sharing`);
  const row = page.getByRole("row").filter({ hasText: "team-llm" });
  await expect(row.getByRole("checkbox")).toBeInViewport({ ratio: 1 });
  await expect(row.getByText("1,280 chips")).toBeInViewport({ ratio: 1 });
});
