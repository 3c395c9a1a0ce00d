import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig({
  ...tests,
  testDir: ".",
  outputDir: "../test-results",
  projects: [{ use: { viewport: { width: 1440, height: 960 }, deviceScaleFactor: 1.25 } }],
});
