import { expect, type Page } from "@playwright/test";
import type { Outcome } from "../pages/outcome.js";
import { Decoded, range } from "./gif.js";

/** Opens a page that calls `report`, and waits for what it reports. */
export async function outcomeAt(page: Page, url: string): Promise<Outcome> {
  await page.goto(url);
  // A page's own polling would be blocked by a strict Content-Security-Policy.
  await expect.poll(() => page.evaluate(() => "outcome" in window)).toBe(true);
  return page.evaluate(() => window.outcome as Promise<Outcome>);
}

/** Checks that the page saved the scene's first ten frames, with just these warnings. */
export async function expectSceneAt(page: Page, url: string, warnings: string[] = []) {
  const { gif = [], ...rest } = await outcomeAt(page, url);
  expect(rest).toEqual({ warnings });
  const decoded = await Decoded.of(gif);
  decoded.expectScene(range(0, 10));
  expect(decoded.seconds).toBe(0.5);
}
