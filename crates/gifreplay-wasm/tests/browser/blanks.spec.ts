/** Frames in which a canvas has no picture to give. */

import { expect, test } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";

for (const loading of ["nothing", "black", "a logo"] as const) {
  test(`a loading screen of ${loading} is no fault, and is left out`, async ({ kitPage }) => {
    const { gif, warnings } = await kitPage.evaluate(async (loading) => {
      const { kit } = window;
      const [canvas, recorder] = [kit.addCanvas(300, 150), await kit.newRecorder()];
      const gl = kit.contextOf(canvas, "webgl", { alpha: false });
      const paint = await kit.painter(canvas, "webgl");
      const black = () => gl.clear(gl.COLOR_BUFFER_BIT);
      const screens = { nothing: () => undefined, black, "a logo": paint };
      await kit.captureFrames(recorder, canvas, screens[loading], [0, 30]);
      Object.assign(canvas, { width: 128, height: 72 });
      await kit.captureFrames(recorder, canvas, paint, [30, 40]);
      return { gif: await kit.bytesOf(recorder.save()), warnings: kit.warnings };
    }, loading);
    const decoded = await Decoded.of(gif);
    decoded.expectScene(range(30, 40));
    expect([decoded.width, decoded.seconds, warnings]).toEqual([128, 0.5, []]);
  });
}

test("where a WebGL game does not draw, its last picture holds @gpu", async ({ kitPage }) => {
  // The last gap is longer than `maxGap`.
  const drawn = [0, 2, 4, 5, 20, 100];
  const { gif, warnings } = await kitPage.evaluate(async (drawn) => {
    const { kit } = window;
    const [canvas, recorder] = [kit.addCanvas(), await kit.newRecorder({ fps: 20 })];
    const paint = await kit.painter(canvas, "webgl2");
    const atTimes = (frame: number) => (drawn.includes(frame) ? paint(frame) : undefined);
    await kit.captureFrames(recorder, canvas, atTimes, [0, 101]);
    return { gif: await kit.bytesOf(recorder.save()), warnings: kit.warnings };
  }, drawn);
  const decoded = await Decoded.of(gif);
  decoded.expectScene(drawn);
  expect([decoded.delays, warnings]).toEqual([[10, 10, 5, 75, 400, 5], []]);
});

for (const [cause, words] of [
  ["tainted", /picture from another site/],
  ["blank", /picture has been blank/],
] as const) {
  test(`the overlay and a quick save name a ${cause} canvas`, async ({
    kitPage,
    overlay,
    serve,
  }) => {
    const body =
      '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>';
    const elsewhere = await serve({ routes: { "art.svg": { type: "image/svg+xml", body } } });
    await kitPage.evaluate(
      async ({ src, cause }) => {
        const { kit } = window;
        const image = Object.assign(new Image(), { src });
        await image.decode();
        const [canvas, recorder] = [kit.addCanvas(), await kit.newRecorder()];
        if (cause === "tainted") kit.contextOf(canvas, "2d").drawImage(image, 0, 0);
        await kit.captureFrames(recorder, canvas, () => undefined, [0, 3]);
        kit.createOverlay(recorder, { quickSaveKey: "F8" });
      },
      { src: `${elsewhere}art.svg`, cause },
    );
    await kitPage.keyboard.press("F8");
    await expect(overlay.toast).toContainText(words);
    await overlay.open();
    await expect(overlay.dialog).toContainText(words);
  });
}
