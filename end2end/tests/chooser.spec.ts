import type { Locator, Page } from "@playwright/test";
import { checkPage, expect, signIn, test } from "../support";

const ASSURANCE = "Need high assurance of GPUs or TPUs?";
const OVER_90 = "Need them for more than 90 days?";
const RESERVED = "Want the capacity reserved?";
const TOLERANT = "Is the workload fault-tolerant?";
const WITHIN_7 = "Will it finish within 7 days?";

const WALKS: Record<string, string[]> = {
  "Capacity blocks": [`${ASSURANCE} Yes`, `${OVER_90} Yes`],
  "Calendar mode": [`${ASSURANCE} Yes`, `${OVER_90} No`, `${RESERVED} Yes`],
  Spot: [`${ASSURANCE} Yes`, `${OVER_90} No`, `${RESERVED} No`, `${TOLERANT} Yes`],
  "Flex-start": [`${ASSURANCE} No`, `${TOLERANT} No`, `${WITHIN_7} Yes`],
  "On-demand": [`${ASSURANCE} No`, `${TOLERANT} No`, `${WITHIN_7} No`],
};

function chart(page: Page): Locator {
  return page.getByRole("group", { name: "Flowchart" });
}

async function expectPath(page: Page, answers: string[], outcome: string): Promise<void> {
  await expect(page.getByText(`Use ${outcome}`)).toBeVisible();
  await expect(chart(page).locator(".outcome.chosen")).toContainText(outcome);
  const lit = await chart(page).locator("[aria-current]").all();
  expect(await Promise.all(lit.map((answer) => answer.getAttribute("aria-label")))).toEqual(answers);
}

for (const [outcome, answers] of Object.entries(WALKS)) {
  test(`clicking the chart leads to ${outcome}, and so does the link in a fresh browser`, async ({ page, browser }) => {
    await page.goto("/choose");
    for (const name of answers) await chart(page).getByRole("button", { name }).click();
    await expectPath(page, answers, outcome);

    const fresh = await browser.newContext();
    const reopened = await fresh.newPage();
    await reopened.goto(page.url());
    await expectPath(reopened, answers, outcome);
    await fresh.close();
  });
}

test("an earlier answer can be changed on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/choose?high_assurance=yes&over_90_days=no&reserved=yes");
  const answers = [`${ASSURANCE} No`, `${TOLERANT} Yes`];
  for (const name of answers) await chart(page).getByRole("button", { name }).click();
  await expectPath(page, answers, "Spot");
});

test("the keyboard goes from each answer to the next question", async ({ page }) => {
  await page.goto("/choose");
  await page.getByLabel("Machine").selectOption("A4X");
  await page.getByRole("group", { name: ASSURANCE }).getByRole("button", { name: "No" }).press("Enter");
  await expect(page.getByRole("group", { name: TOLERANT })).toBeFocused();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Spot is not offered for A4X. Use Capacity blocks, its only option.")).toBeFocused();
  await checkPage(page);
});

test("no text leaves its box, and nothing in the chart overlaps", { tag: "@js-on" }, async ({ page }) => {
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 900 });
    for (const query of ["", "machine=a4x-max&high_assurance=no&fault_tolerant=yes", "machine=a3-ultra"]) {
      await page.goto(`/choose?${query}`);
      const defects = await chart(page).evaluate((svg) => {
        const holds = (a: DOMRect, b: DOMRect): boolean =>
          a.left <= b.left && a.right >= b.right && a.top <= b.top && a.bottom >= b.bottom;
        const meet = (a: DOMRect, b: DOMRect): boolean =>
          a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const parts = [...svg.querySelectorAll("rect + text")].map((text) => ({
          label: text.textContent,
          text: text.getBoundingClientRect(),
          box: text.previousElementSibling?.getBoundingClientRect() ?? new DOMRect(),
        }));
        const isSound = ({ text, box }: (typeof parts)[number]): boolean =>
          holds(box, text) &&
          holds(svg.getBoundingClientRect(), box) &&
          !parts.some((other) => other.box !== box && meet(other.box, box));
        return { parts: parts.length, unsound: parts.filter((part) => !isSound(part)).map((part) => part.label) };
      });
      expect(defects).toEqual({ parts: 20, unsound: [] });
    }
  }
});

test("signed in, it shows idle capacity and asks Google for dates", async ({ page }) => {
  await signIn(page, "owner", "/choose?high_assurance=yes&reserved=yes&machine=a4&size=8&days=14");
  await expect(page.getByRole("link", { name: "a4-inference" })).toBeVisible();

  await page.getByLabel("Project").fill("gpu-platform");
  await page.getByLabel("Region").fill("us-central1");
  await page.getByRole("button", { name: "Ask Google" }).click();
  await expect(page.getByText("gcloud compute future-reservations create")).toBeInViewport();
  await checkPage(page);
});

test("a cluster plan downloads as Markdown without sign-in", async ({ page }) => {
  await page.goto("/choose/plan");
  await page.getByRole("link", { name: "open an example" }).click();
  await checkPage(page);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Markdown", exact: true }).click();
  expect((await download).suggestedFilename()).toBe("cluster-plan.md");
});

test("an edit goes along with a click on the chart, and with saving", async ({ page }) => {
  await page.goto("/choose/plan");
  await page.getByRole("link", { name: "open an example" }).click();
  await page.getByRole("link", { name: "Edit training" }).click();

  await page.getByLabel("Size in chips").fill("512");
  await chart(page)
    .getByRole("button", { name: `${OVER_90} Yes` })
    .click();
  await expect(page).toHaveURL(/[?&]size=512&days/);
  await page.getByLabel("Duration in days").fill("400");
  await page.getByLabel("Duration in days").press("Enter");
  await expect(page).toHaveURL(/\/choose\?.*&days=400&partition/);
  await page.getByLabel("Partition of the plan").fill("pretraining");
  await page.getByRole("button", { name: "Update training in the plan" }).click();

  await expect(page.getByRole("row", { name: /^pretraining/ })).toContainText("512 chips, 400 days");
  await expect(page.getByRole("row")).toHaveCount(4);
});
