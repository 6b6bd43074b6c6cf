import { expect, pagePath, test } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";
import { expectSceneAt } from "../support/outcome.js";
import { pageScript, script } from "../support/site.js";

const TAGS = { "2d": "@gpu @firefox", webgl: "@gpu", webgl2: "@gpu", webgpu: "@gpu-only" };

for (const kind of ["2d", "webgl", "webgl2", "webgpu"] as const) {
  for (const isOffscreen of [false, true]) {
    const name = `${isOffscreen ? "an offscreen" : "a"} ${kind} canvas ${TAGS[kind]}`;
    test(name, async ({ kitPage }) => {
      const { gif, warnings } = await kitPage.evaluate(
        async ({ kind, isOffscreen }) => {
          const { kit } = window;
          const canvas = isOffscreen ? new OffscreenCanvas(128, 72) : kit.addCanvas();
          const recorder = await kit.newRecorder();
          await kit.captureFrames(recorder, canvas, await kit.painter(canvas, kind), [0, 10]);
          return { gif: await kit.bytesOf(recorder.save()), warnings: kit.warnings };
        },
        { kind, isOffscreen },
      );
      const decoded = await Decoded.of(gif);
      decoded.expectScene(range(0, 10));
      expect([decoded.width, decoded.height, decoded.seconds, warnings]).toEqual([
        128,
        72,
        0.5,
        [],
      ]);
    });
  }
}

for (const engine of ["three", "phaser"]) {
  test(`a ${engine} game @gpu`, async ({ page, servePage }) => {
    await expectSceneAt(page, await servePage(`${engine}.ts`));
  });
}

test.describe("at a device pixel ratio of 3", () => {
  test.use({ deviceScaleFactor: 3 });

  test("the whole canvas is scaled to the recorder's width", async ({ kitPage }) => {
    const gif = await kitPage.evaluate(async () => {
      const { kit } = window;
      const canvas = kit.addCanvas(800 * devicePixelRatio, 450 * devicePixelRatio);
      canvas.style.width = "800px";
      const recorder = await kit.newRecorder();
      await kit.captureFrames(recorder, canvas, await kit.painter(canvas, "2d"), [0, 3]);
      return kit.bytesOf(recorder.save());
    });
    const decoded = await Decoded.of(gif);
    decoded.expectScene(range(0, 3));
    expect([decoded.width, decoded.height]).toEqual([640, 360]);
  });
});

for (const [filter, scales] of [
  ["nearest", [5, 7]],
  ["smooth", [2, 3, 4, 6]],
] as const) {
  test(`${filter} keeps the exact colours of enlarged pixel art @gpu`, async ({ kitPage }) => {
    for (const scale of scales) {
      const { gif, art } = await kitPage.evaluate(
        async ({ filter, scale }) => {
          const { kit } = window;
          const colors = [kit.RED, kit.GREEN, kit.BLUE];
          const art = (x: number, y: number) => colors[(x * x + y) % 3] ?? [];
          const block = (at: number) => Math.floor(at / scale);
          const shown = kit.picture(32 * scale, 18 * scale, (x, y) => art(block(x), block(y)));
          const canvas = kit.addCanvas(shown.width, shown.height);
          const image = new ImageData(new Uint8ClampedArray(shown.data), shown.width);
          kit.contextOf(canvas, "2d").putImageData(image, 0, 0);
          const recorder = await kit.newRecorder({ maxWidth: 32, filter });
          recorder.capture(canvas);
          const gif = await kit.bytesOf(recorder.save());
          return { gif, art: [...kit.picture(32, 18, art).data] };
        },
        { filter, scale },
      );
      expect([...((await Decoded.of(gif)).frames[0] ?? [])], `at ${scale}x`).toEqual(art);
    }
  });
}

for (const [how, width, style] of [
  ["in its canvas", 900, ""],
  ["in its canvas by a fraction", 1350, ""],
  ["by the page", 300, "width: 900px; image-rendering: pixelated"],
] as const) {
  test(`pixel art that is enlarged ${how} is exact with no setting @gpu @firefox`, async ({
    kitPage,
  }) => {
    const { gif, art } = await kitPage.evaluate(
      async ({ width, style }) => {
        const { kit } = window;
        const artAt = (scale: number) =>
          kit.picture(300 * scale, 170 * scale, (left, top) => {
            const [x, y] = [Math.floor((left + 0.5) / scale), Math.floor((top + 0.5) / scale)];
            const number = (((x * x * 3 + y * y * 5 + x * y) >> 1) % 7) + 1;
            return [1, 2, 4].map((bit) => (number & bit ? 200 : 40));
          });
        const shown = artAt(width / 300);
        const canvas = kit.addCanvas(shown.width, shown.height);
        canvas.style.cssText = style;
        const recorder = await kit.newRecorder();
        // The first frame is read whole. After a black one, only probes can find the grid.
        for (let frame = 0; frame < 8; frame++) {
          const image = new ImageData(new Uint8ClampedArray(shown.data), shown.width);
          if (frame === 0) kit.contextOf(canvas, "2d").fillRect(0, 0, shown.width, shown.height);
          else kit.contextOf(canvas, "2d").putImageData(image, 0, 0);
          recorder.capture(canvas, frame * 50);
          await recorder.stats();
        }
        const gif = await kit.bytesOf(recorder.save({ last: 0.05, width: 600 }));
        return { gif, art: Array.from(artAt(2).data).join() };
      },
      { width, style },
    );
    expect((await Decoded.of(gif)).frames[0]?.join() === art).toBe(true);
  });
}

test("a game that draws and records in its own worker @gpu @firefox", async ({
  page,
  servePage,
}) => {
  const routes = { "game.js": script(await pageScript(pagePath("worker-game.ts"))) };
  await expectSceneAt(page, await servePage("worker-host.ts", { routes }));
});

test("a transparent canvas is laid over the background @firefox", async ({ kitPage }) => {
  const gif = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas(90, 30);
    const context = kit.contextOf(canvas, "2d");
    context.fillRect(0, 0, 30, 30);
    context.fillStyle = "rgb(255 0 0 / 0.5)";
    context.fillRect(30, 0, 30, 30);
    const recorder = await kit.newRecorder({ background: "teal" });
    recorder.capture(canvas);
    return kit.bytesOf(recorder.save());
  });
  const decoded = await Decoded.of(gif);
  decoded.expectColor(0, 0.1, 0.5, [0, 0, 0]);
  decoded.expectColor(0, 0.5, 0.5, [128, 64, 64]);
  decoded.expectColor(0, 0.9, 0.5, [0, 128, 128]);
});

test("where snapshots are slow, WebGL 2 is read with a fence and left as it was @gpu", async ({
  kitPage,
}) => {
  const { gif, snapshots, state } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const snapshot = createImageBitmap;
    let snapshots = 0;
    window.createImageBitmap = (image: ImageBitmapSource) => {
      snapshots++;
      for (const end = performance.now() + 3; performance.now() < end;);
      return snapshot(image);
    };
    const canvas = kit.addCanvas(130, 72);
    const [paint, gl] = [await kit.painter(canvas, "webgl2"), kit.contextOf(canvas, "webgl2")];
    const [buffer, framebuffer] = [gl.createBuffer(), gl.createFramebuffer()];
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.pixelStorei(gl.PACK_ROW_LENGTH, 999);
    const recorder = await kit.newRecorder({ background: "#0000ff" });
    await kit.captureFrames(recorder, canvas, paint, [0, 10]);
    const halfRed = (): void => {
      gl.disable(gl.SCISSOR_TEST);
      gl.clearColor(0.5, 0, 0, 0.5);
      gl.clear(gl.COLOR_BUFFER_BIT);
    };
    await kit.captureFrames(recorder, canvas, halfRed, [10, 11]);
    const state = [
      gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING) === buffer,
      gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) === framebuffer,
      gl.getParameter(gl.PACK_ROW_LENGTH) === 999,
      gl.getError() === gl.NO_ERROR,
    ];
    return { gif: await kit.bytesOf(recorder.save()), snapshots, state };
  });
  expect({ snapshots, state }).toEqual({ snapshots: 3, state: [true, true, true, true] });
  const decoded = await Decoded.of(gif);
  decoded.expectColor(10, 0.5, 0.5, [128, 0, 127]);
  decoded.frames.pop();
  decoded.expectScene(range(0, 10));
});
