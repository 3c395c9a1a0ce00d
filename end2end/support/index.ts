export { expect } from "@playwright/test";
export * from "./actions";
export { checkPage } from "./checks";
export { test } from "./fixtures";
export * from "./world";
