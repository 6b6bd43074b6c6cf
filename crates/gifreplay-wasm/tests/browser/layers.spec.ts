import { BLUE, GREEN, RED, sceneColors } from "../pages/scene.js";
import { expect, test } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";

test("stacked canvases are recorded as the page shows them @gpu", async ({ kitPage }) => {
  const { gif, warnings } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const layer = (color: string, css: string) => {
      const canvas = kit.addCanvas(8, 8);
      canvas.style.cssText = `position: absolute; width: 64px; height: 36px; ${css}`;
      kit.fill(canvas, color);
      return canvas;
    };
    const world = kit.addCanvas();
    world.style.cssText = "position: absolute; left: 40px; top: 20px; width: 256px; height: 144px";
    const paint = await kit.painter(world, "webgl2");
    const map = layer("white", "left: 232px; top: 20px");
    const shade = layer("black", "left: 40px; top: 128px; opacity: 0.5");
    const hidden = ["display: none", "visibility: hidden"].map((css) =>
      layer("white", `left: 40px; top: 20px; ${css}`),
    );
    const offPage = new OffscreenCanvas(64, 36);
    kit.contextOf(offPage, "2d").fillRect(56, 30, 8, 6);
    const stack = [world, map, shade, ...hidden, offPage, kit.addCanvas(0, 0)];
    const recorder = await kit.newRecorder();
    await kit.captureFrames(recorder, stack, paint, [0, 3]);
    return { gif: await kit.bytesOf(recorder.save()), warnings: kit.warnings };
  });
  const decoded = await Decoded.of(gif);
  expect([decoded.width, decoded.height, warnings]).toEqual([128, 72, []]);
  decoded.expectColor(2, 0.1, 0.1, RED);
  decoded.expectColor(2, 0.77, 0.23, [255, 255, 255]);
  decoded.expectColor(2, 0.73, 0.23, GREEN);
  decoded.expectColor(2, 0.1, 0.9, [20, 30, 115]);
  decoded.expectColor(2, 0.1, 0.7, BLUE);
  decoded.expectColor(2, 0.6, 0.6, sceneColors(2)[3]);
  decoded.expectColor(2, 0.95, 0.95, [0, 0, 0]);
});

test("a sharp layer over a coarse backdrop keeps its size @firefox", async ({ kitPage }) => {
  const gif = await kitPage.evaluate(async () => {
    const { kit } = window;
    const [sky, world] = [new OffscreenCanvas(16, 9), new OffscreenCanvas(128, 72)];
    kit.fill(sky, "navy");
    const recorder = await kit.newRecorder();
    await kit.captureFrames(recorder, [sky, world], await kit.painter(world, "2d"), [0, 3]);
    return kit.bytesOf(recorder.save());
  });
  const decoded = await Decoded.of(gif);
  decoded.expectScene(range(0, 3));
  expect([decoded.width, decoded.height]).toEqual([128, 72]);
});

test("what is not a stack of canvases is refused by name", async ({ kitPage }) => {
  const refusals = await kitPage.evaluate(async () => {
    const { kit } = window;
    const recorder = await kit.newRecorder();
    return [[], [kit.addCanvas(), null], [[kit.addCanvas()]]].map((stack) => {
      try {
        return recorder.capture(stack as HTMLCanvasElement[]);
      } catch (error) {
        return String(error);
      }
    });
  });
  expect(refusals).toEqual(Array(3).fill(expect.stringContaining("it must be a canvas")));
});

test("the CSS background shows through, and follows the page @firefox", async ({ kitPage }) => {
  const gifs = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas();
    kit.contextOf(canvas, "2d").fillRect(0, 0, 8, 8);
    const styles = [
      ["", ""],
      ["#eee", ""],
      ["", "color(srgb 0 0.5 1)"],
      ["rgb(255 0 0 / 0.5)", "blue"],
    ];
    const restyle = (frame: number): void => {
      const [own = "", page = ""] = styles[frame] ?? [];
      [canvas.style.background, document.body.style.background] = [own, page];
    };
    const record = async (background?: string) => {
      const recorder = await kit.newRecorder({ background });
      await kit.captureFrames(recorder, canvas, restyle, [0, styles.length]);
      return kit.bytesOf(recorder.save());
    };
    return { fromPage: await record(), told: await record("teal") };
  });
  const fromPage = await Decoded.of(gifs.fromPage);
  fromPage.expectColor(0, 0.5, 0.5, [0, 0, 0]);
  fromPage.expectColor(1, 0.5, 0.5, [238, 238, 238]);
  fromPage.expectColor(2, 0.5, 0.5, [0, 128, 255]);
  fromPage.expectColor(3, 0.5, 0.5, [128, 0, 127]);
  (await Decoded.of(gifs.told)).expectColor(-1, 0.5, 0.5, [0, 128, 128]);
});

test("the HUD is drawn on captured frames only, and not on the screen @gpu @firefox", async ({
  kitPage,
}) => {
  const { gif, sizes, onScreen } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas();
    const sizes: number[][] = [];
    const recorder = await kit.newRecorder({
      fps: 10,
      hud(context, width, height) {
        // Neither the move nor the bar may last into the next frame.
        context.translate(sizes.length * 16, 0);
        context.fillRect(0, 0, 16, 8);
        sizes.push([width, height]);
      },
    });
    await kit.captureFrames(recorder, canvas, await kit.painter(canvas, "2d"), [0, 6]);
    const onScreen = [...kit.contextOf(canvas, "2d").getImageData(40, 4, 1, 1).data];
    return { gif: await kit.bytesOf(recorder.save()), sizes, onScreen };
  });
  expect([sizes, onScreen]).toEqual([Array(3).fill([128, 72]), [...RED, 255]]);
  const decoded = await Decoded.of(gif);
  decoded.expectScene([0, 2, 4]);
  decoded.expectColor(2, 40 / 128, 0.05, [0, 0, 0]);
  decoded.expectColor(2, 24 / 128, 0.05, RED);
});

test("a HUD that throws is reported once, and costs no frame", async ({ kitPage }) => {
  const { gif, warnings } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas();
    const hud = (): void => {
      throw new Error("no score yet");
    };
    const recorder = await kit.newRecorder({ hud });
    await kit.captureFrames(recorder, canvas, await kit.painter(canvas, "2d"), [0, 3]);
    return { gif: await kit.bytesOf(recorder.save()), warnings: kit.warnings };
  });
  expect(warnings).toEqual([{ code: "failed", message: "hud threw: no score yet" }]);
  (await Decoded.of(gif)).expectScene(range(0, 3));
});
