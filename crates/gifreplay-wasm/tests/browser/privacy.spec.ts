import { firefox } from "@playwright/test";
import { expect, test } from "../support/fixtures.js";

const warningOf = (cause: RegExp) => ({
  code: "scrambled-canvas",
  message: expect.stringMatching(cause),
});

test("Firefox's resistFingerprinting gets a warning that names it @firefox-only", async ({
  launchOptions,
  servePage,
}) => {
  const firefoxUserPrefs = { "privacy.resistFingerprinting": true };
  const browser = await firefox.launch({
    ...launchOptions,
    channel: "moz-firefox",
    firefoxUserPrefs,
  });
  const page = await browser.newPage();
  await page.goto(await servePage("kit.ts"));
  const warnings = await page.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas();
    const recorder = await kit.newRecorder({ background: "teal" });
    await kit.captureFrames(recorder, canvas, await kit.painter(canvas, "2d"), [0, 3]);
    return kit.warnings;
  });
  await browser.close();
  expect(warnings).toEqual([warningOf(/fingerprinting protection replaces/)]);
});

test("noise in a few low bits, as Brave adds, gets a warning too", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  await expect.poll(() => kitPage.workers()).toHaveLength(1);
  await kitPage.workers()[0]?.evaluate(() => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const read = Reflect.get(prototype, "getImageData");
    prototype.getImageData = function (...box) {
      const image = read.apply(this, box);
      for (const at of [1001, 4002, 9000]) image.data[at] = (image.data[at] ?? 0) ^ 1;
      return image;
    };
  });
  const warnings = await kitPage.evaluate(async () => {
    const { recorder, canvas } = window.game;
    await window.kit.captureFrames(recorder, canvas, () => undefined, [80, 83]);
    return window.kit.warnings;
  });
  expect(warnings).toEqual([warningOf(/fingerprinting protection adds noise/)]);
});
