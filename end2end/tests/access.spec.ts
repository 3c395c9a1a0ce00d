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

test("the owner finds a project in the matrix, offboards it, and reverts one removal", async ({ page, simulator }) => {
  const evals = NUMBER_OF["team-evals"];
  await signIn(page, "owner", "/access");
  await page.getByLabel("Project ID, name or number").fill("evaluation");
  await page.getByRole("button", { name: "Filter" }).click();
  await expect(page.locator("tbody").getByRole("rowheader")).toHaveCount(1);
  await page.getByRole("link", { name: "team-evals" }).click();

  await page.getByRole("link", { name: "Launch settings for ironwood-train" }).click();
  await expect(page.getByText("projects/ml-infra-prod/reservations/ironwood-train").first()).toBeVisible();

  await page.getByRole("link", { name: "Review offboarding" }).click();
  await expect(page.getByText("This offboarding may be incomplete")).toBeVisible();
  await page.getByLabel("Reason").fill("The team has moved");
  expect(await simulator.patches()).toEqual([]);
  await page.getByRole("button", { name: "Apply 2 removals" }).click();
  await expect(page.getByRole("status")).toHaveText("team-evals was removed from 2 of 2 reservations.");
  await checkPage(page);
  expect((await simulator.sharing(V4_POOL)).consumers).not.toContain(evals);

  await page.getByRole("link", { name: "History of its access" }).click();
  const removals = page.getByRole("row").filter({ hasText: "The team has moved" });
  await expect(removals).toHaveCount(2);
  await checkPage(page);
  await removals.filter({ hasText: "v4-pool" }).getByRole("link", { name: "Revert" }).click();
  await applyChange(page);
  expect((await simulator.sharing(V4_POOL)).consumers).toContain(evals);
  expect((await simulator.sharing(IRONWOOD_TRAIN)).consumers).not.toContain(evals);
});

test("the review of a GPU reservation has Terraform for each apply", async ({ page }) => {
  const gpus = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
  await signIn(page, "owner", `${gpus}/sharing/review?replace=team-vision`);
  await page.getByText("Terraform for the sharing after this change").click();
  await expect(page.getByText('project_id = "team-vision"')).toHaveCount(2);
  await expect(page.getByText('project_id = "team-ranking"')).toHaveCount(1);
  await checkPage(page);
});

test("the history notices a change that was made elsewhere", async ({ page, simulator }) => {
  await signIn(page, "owner", `${IRONWOOD_DEV}/sharing/review?add=team-vision`);
  await applyChange(page);

  const speech = NUMBER_OF["team-speech"];
  await simulator.send("PATCH", `/compute/v1${IRONWOOD_DEV}?paths=shareSettings.projectMap.${speech}`, {
    name: "ironwood-dev",
    shareSettings: { projectMap: { [speech]: { projectId: speech } } },
  });
  await expect.poll(async () => (await simulator.sharing(IRONWOOD_DEV)).consumers).toContain(speech);
  await page.goto(`${IRONWOOD_DEV}/history?refresh=1`);

  await expect(page.getByText("Since Berth last changed it, team-speech gained access.")).toBeVisible();
  await checkPage(page);
});

test("the matrix keeps its headings in view while it scrolls", async ({ page }) => {
  await page.setViewportSize({ width: 600, height: 400 });
  await signIn(page, "viewer", "/access?show=all");
  const scroller = page.getByRole("group", { name: "Access table" });

  await scroller.evaluate((element) => {
    element.scrollIntoView();
    element.scrollTo(element.scrollWidth, element.scrollHeight);
  });

  await expect(page.getByRole("columnheader").nth(1)).not.toBeInViewport();
  await expect(page.getByRole("columnheader").last()).toBeInViewport();
  await expect(page.getByRole("rowheader").last()).toBeInViewport();
});

test("the requester opens their own project", async ({ page }) => {
  await signIn(page, "requester", "/projects/team-robotics");

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("team-robotics");
  await expect(page.getByText("Covers no owner project in full")).toBeVisible();
  await checkPage(page);
});
