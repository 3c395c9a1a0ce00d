// The checks that every other test relies on can fail.

import { expect, test } from "../support";
import { pageDefects } from "../support/checks";

test.describe("a spoiled page", { tag: "@js-on" }, () => {
  test.beforeEach(({ page }) => page.goto("/auth/signed-out"));

  test("is caught breaking WCAG and scrolling sideways", async ({ page }) => {
    await page.evaluate(() => {
      document.body.insertAdjacentHTML("beforeend", "<input>");
      document.body.style.minWidth = "500px";
    });

    expect(await pageDefects(page)).toEqual([
      expect.stringContaining("label (light"),
      expect.stringContaining("label (dark"),
      "scrolls sideways by 110 px at 390 px",
    ]);
  });

  test("is caught breaking the CSP and throwing", async ({ page, browserErrors }) => {
    await page.evaluate(() => {
      document.body.insertAdjacentHTML("beforeend", '<p style="color: red">');
      setTimeout(() => JSON.parse("spoiled"));
    });

    await expect.poll(() => browserErrors.join()).toMatch(/Content Security Policy.*SyntaxError/s);
    browserErrors.length = 0;
  });
});
