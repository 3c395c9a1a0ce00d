import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig({
  ...tests,
  testDir: ".",
  outputDir: "../test-results",
  projects: [{ use: { viewport: { width: 1280, height: 860 }, deviceScaleFactor: 1.5 } }],
});
