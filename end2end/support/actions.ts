// What people do on many pages.

import { expect, type Page } from "@playwright/test";
import type { Role } from "./world";

/** Signs in through the simulator's account chooser, and ends on `path`. */
export async function signIn(page: Page, role: Role, path = "/"): Promise<void> {
  await page.goto(`/auth/login?${new URLSearchParams({ next: path })}`);
  await chooseRole(page, role);
}

export async function chooseRole(page: Page, role: Role): Promise<void> {
  const issuer = new URL(page.url()).origin;
  await page.getByRole("link", { name: `${role}@example.com` }).click();
  await page.waitForURL((url) => url.origin !== issuer);
}

/** Applies the change under review, and follows it until Google has confirmed it. */
export async function applyChange(page: Page): Promise<void> {
  await page.getByRole("button", { name: /^Apply/ }).click();
  await expect(page.getByRole("status")).toContainText("a fresh read confirmed it");
}

/** Copy buttons show only once the wasm has loaded, and every page with data has one. */
export async function waitForIslands(page: Page): Promise<void> {
  await expect(page.getByRole("button", { name: /^Copy/ }).last()).toBeVisible();
}
