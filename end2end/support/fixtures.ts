import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { signIn } from "./actions";
import { recordErrors } from "./checks";
import { type Demo, startDemo } from "./demo";
import { Simulator } from "./simulator";
import type { Role } from "./world";

type Fixtures = {
  /** Variables for the demo, as in `test.use({ settings: { BERTH_SIZE: "large" } })`. */
  settings: Record<string, string>;
  /** Each test has a demo of its own, with a new world and a new database. */
  demo: Demo;
  simulator: Simulator;
  /** Console errors, CSP violations and uncaught exceptions. Any that are left fail the test. */
  browserErrors: string[];
  /** Signs another person in, in a browser of their own. */
  pageAs: (role: Role, path?: string) => Promise<Page>;
};

export const test = base.extend<Fixtures>({
  settings: [{}, { option: true }],

  demo: async ({ settings }, use, testInfo) => {
    const demo = await startDemo(settings);
    await use(demo);
    await demo.stop();
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach("demo output", { body: demo.output() });
    expect(demo.output()).not.toContain("panicked");
  },

  baseURL: ({ demo }, use) => use(demo.origin),

  simulator: ({ demo }, use) => use(new Simulator(demo.simulatorOrigin)),

  browserErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      recordErrors(context, errors);
      await use(errors);
      expect(errors, "errors in the browser").toEqual([]);
    },
    { auto: true },
  ],

  pageAs: async ({ browser, browserErrors }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (role, path) => {
      const context = await browser.newContext();
      contexts.push(context);
      recordErrors(context, browserErrors);
      const page = await context.newPage();
      await signIn(page, role, path);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
