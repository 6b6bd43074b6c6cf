/** Pages with the script tag, in front of the games of pages/awkward.ts. */

import type { Frame, Page } from "@playwright/test";
import type { GifReplay } from "../../js/tag/global.js";
import { BLUE, GREEN, RED } from "../pages/scene.js";
import { expect, pagePath, test as base } from "./fixtures.js";
import type { Decoded } from "./gif.js";
import { html, pageScript, script, type SiteOptions } from "./site.js";

declare global {
  interface Window {
    gifreplay: GifReplay;
  }
}

export const TAG_PATH = "node_modules/gifreplay/dist/gifreplay.auto.js";

export function tag(attributes = "", folder = ""): string {
  return `<script src="${folder}${TAG_PATH}" data-file-name="replay.gif" ${attributes}></script>`;
}

/** The files of a game that has `head` in its page. */
export async function gameFiles(head: string) {
  const bundled = async (name: string) => script(`{${await pageScript(pagePath(name))}}`);
  return {
    "index.html": html(`<head>${head}</head><body><script src="game.js"></script>`),
    "game.js": await bundled("awkward.ts"),
    "worker.js": await bundled("awkward-worker.ts"),
  };
}

interface Fixtures {
  /** What the tag has said in the console. */
  said: string[];
  /** Opens the game of that name. An error that reaches the game fails the test. */
  play: (name: string, head?: string, options?: Partial<SiteOptions>) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  said: async ({ page }, use) => {
    const said: string[] = [];
    page.on("console", (message) => {
      if (message.text().startsWith("gifreplay:")) said.push(message.text());
    });
    await use(said);
  },

  play: async ({ page, serve }, use) => {
    await use(async (name, head = tag(), options = {}) => {
      const routes = { ...(await gameFiles(head)), ...options.routes };
      await page.goto(`${await serve({ ...options, routes })}index.html#${name}`);
    });
    expect(await page.evaluate(() => window.played.errors)).toEqual([]);
  },
});

/** Waits until the buffer has that many more frames. */
export async function record(page: Page | Frame, count = 12): Promise<void> {
  const frames = () => page.evaluate(async () => (await window.gifreplay.stats()).frames);
  const before = await frames();
  await expect.poll(frames).toBeGreaterThanOrEqual(before + count);
}

/** Checks that every frame is a whole picture of the scene, and that it moves. */
export function expectMovingScene(gif: Decoded): void {
  expect([gif.width, gif.height]).toEqual([128, 72]);
  const numbers = gif.frames.map((_, frame) => {
    gif.expectColor(frame, 0.25, 0.25, RED);
    gif.expectColor(frame, 0.75, 0.25, GREEN);
    gif.expectColor(frame, 0.25, 0.75, BLUE);
    return gif.color(frame, 0.75, 0.75).join();
  });
  expect(new Set(numbers).size).toBeGreaterThan(5);
}
