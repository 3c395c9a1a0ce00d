// `berth serve` against npm's oidc-provider, which checks PKCE and refresh tokens for itself.

import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { applyChange, test as base, expect, IRONWOOD_DEV } from "../support";
import { startBerth } from "../support/demo";
import { CLIENT, freeOrigin, IndependentProvider } from "../support/provider";

const test = base.extend<{ provider: IndependentProvider; portal: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from the pattern.
  portal: async ({}, use) => use(await freeOrigin()),

  provider: [
    async ({ portal, simulator }, use, testInfo) => {
      const provider = await IndependentProvider.start(`${portal}/auth/callback`, simulator.origin);
      mkdirSync(testInfo.outputDir, { recursive: true });
      const berth = await startBerth("serve", {
        BERTH_LISTEN: new URL(portal).host,
        BERTH_PUBLIC_URL: portal,
        BERTH_DATABASE_URL: `sqlite://${testInfo.outputPath("berth.db")}`,
        BERTH_ALLOWED_DOMAIN: "example.com",
        BERTH_SECRET_KEY: randomBytes(32).toString("base64"),
        BERTH_OAUTH_CLIENT_ID: CLIENT.id,
        BERTH_OAUTH_CLIENT_SECRET: CLIENT.secret,
        BERTH_OAUTH_ISSUER: provider.origin,
        BERTH_COMPUTE_ENDPOINT: provider.origin,
        BERTH_RESOURCE_MANAGER_ENDPOINT: provider.origin,
      });
      await use(provider);
      await berth.stop();
      provider.stop();
    },
    { auto: true },
  ],
});

test("a deep link survives sign-in, and the change is made with the provider's token", async ({
  page,
  portal,
  provider,
  simulator,
}) => {
  await page.goto(`${portal}${IRONWOOD_DEV}/sharing/review?vertex=allow`);
  await applyChange(page);

  expect(provider.grants).toEqual(["authorization_code"]);
  expect((await simulator.patches()).map((patch) => patch.account)).toEqual(["owner@example.com"]);
});

test("rotating tokens are refreshed, and a revoked grant signs in again @js-off", async ({
  page,
  portal,
  provider,
}) => {
  const readAfresh = async (): Promise<void> => {
    await page.goto(`${portal}${IRONWOOD_DEV}?refresh=1`);
    await expect(page.getByRole("heading", { level: 1 })).toContainText("ironwood-dev");
  };
  await readAfresh();

  for (const _ of [1, 2]) {
    await provider.expireAccessTokens();
    await readAfresh();
  }
  await provider.revokeEverything();
  await readAfresh();

  expect(provider.grants).toEqual(["authorization_code", "refresh_token", "refresh_token", "authorization_code"]);
});

test("an account of another domain is turned away @js-off", async ({ page, portal, provider }) => {
  provider.email = "owner@elsewhere.test";

  const reply = await page.goto(portal + IRONWOOD_DEV);

  expect(reply?.status()).toBe(401);
  await expect(page.getByText("owner@elsewhere.test is not in a domain that this portal admits")).toBeVisible();
  expect(provider.grants).toEqual(["authorization_code"]);
});
