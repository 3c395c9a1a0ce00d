// The pictures in docs/images. `scripts/screenshots` runs this.

import { resolve } from "node:path";
import { expect, IRONWOOD_TRAIN, signIn, test, waitForIslands } from "../support";

const PICTURES = {
  map: "/projects/ml-infra-prod/zones/us-central1-c/reservations/ironwood-fleet/topology",
  reservations: "/",
  events: "/events",
  review: `${IRONWOOD_TRAIN}/sharing/review?add=team-robotics&remove=team-evals`,
  fit: `${IRONWOOD_TRAIN}/fit?shape=4x4x8`,
  chooser: "/choose?high_assurance=no&reserved=no&fault_tolerant=yes&machine=a4x",
};

test.use({ settings: { BERTH_SIZE: "large" } });

for (const [name, path] of Object.entries(PICTURES)) {
  test(name, async ({ page }) => {
    // Tall enough for the faults and all eight blocks.
    if (name === "map") await page.setViewportSize({ width: 1440, height: 1540 });
    await signIn(page, "owner");
    expect((await page.goto(path))?.status()).toBe(200);
    await waitForIslands(page);
    await page.screenshot({ path: resolve(import.meta.dirname, `../../docs/images/${name}.png`) });
  });
}
