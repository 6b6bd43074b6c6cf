import { downloaded } from "../support/downloads.js";
import { expect, test } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";
import { GREEN, RED } from "../pages/scene.js";

for (const alpha of [true, false]) {
  test(`a WebGL canvas read late names the cause (alpha: ${alpha})`, async ({ kitPage }) => {
    const warnings = await kitPage.evaluate(async (alpha) => {
      const { kit } = window;
      const canvas = kit.addCanvas();
      const paint = await kit.painter(canvas, "webgl", { alpha });
      const recorder = await kit.newRecorder();
      for (let frame = 0; frame < 24; frame++) {
        paint(frame);
        for (let waits = 0; waits < 3; waits++) await kit.nextFrame();
        recorder.capture(canvas, frame * kit.FRAME_MS);
        await recorder.stats();
      }
      return kit.warnings;
    }, alpha);
    const message = expect.stringMatching(/right after drawing.*preserveDrawingBuffer/);
    expect(warnings).toEqual([{ code: "blank-canvas", message }]);
  });
}

test("a tainted canvas names the cause and the cure @firefox", async ({ kitPage, serve }) => {
  const body =
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>';
  const elsewhere = await serve({ routes: { "art.svg": { type: "image/svg+xml", body } } });
  const { warnings, refusal } = await kitPage.evaluate(async (src) => {
    const { kit } = window;
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const canvas = kit.addCanvas();
    const recorder = await kit.newRecorder();
    const paint = () => kit.contextOf(canvas, "2d").drawImage(image, 0, 0);
    await kit.captureFrames(recorder, canvas, paint, [0, 3]);
    return { refusal: await recorder.save().catch(String), warnings: kit.warnings };
  }, `${elsewhere}art.svg`);
  const message = expect.stringMatching(/tainted.*crossOrigin/);
  expect(warnings).toEqual([{ code: "tainted-canvas", message }]);
  expect(refusal).toEqual(message);
});

test("a lost context does not end the recording @gpu", async ({ kitPage }) => {
  const { gif, warnings } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas();
    const paint = await kit.painter(canvas, "webgl2");
    const loser = kit.contextOf(canvas, "webgl2").getExtension("WEBGL_lose_context");
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    const once = (type: string) => new Promise((resolve) => canvas.addEventListener(type, resolve));
    const recorder = await kit.newRecorder();
    await kit.captureFrames(recorder, canvas, paint, [0, 5]);
    loser?.loseContext();
    await once("webglcontextlost");
    await kit.captureFrames(recorder, canvas, paint, [5, 10]);
    loser?.restoreContext();
    await once("webglcontextrestored");
    await kit.captureFrames(recorder, canvas, paint, [10, 15]);
    return { gif: await kit.bytesOf(recorder.save()), warnings: kit.warnings };
  });
  const decoded = await Decoded.of(gif);
  decoded.expectScene([...range(0, 5), ...range(10, 15)]);
  expect([decoded.seconds, warnings]).toEqual([0.75, []]);
});

test("a resize, even to nothing, stretches no frame", async ({ kitPage }) => {
  const gif = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas(64, 36);
    const [recorder, paint] = [await kit.newRecorder(), await kit.painter(canvas, "2d")];
    await kit.captureFrames(recorder, canvas, paint, [0, 6]);
    canvas.width = 0;
    await kit.captureFrames(recorder, canvas, paint, [6, 7]);
    Object.assign(canvas, { width: 36, height: 64 });
    await kit.captureFrames(recorder, canvas, paint, [7, 10]);
    return kit.bytesOf(recorder.save());
  });
  const decoded = await Decoded.of(gif);
  expect([decoded.width, decoded.height, decoded.seconds]).toEqual([64, 36, 0.5]);
  decoded.expectColor(-1, 0.25, 0.25, [0, 0, 0]);
  decoded.expectColor(-1, 0.42, 0.25, RED);
  decoded.expectColor(-1, 0.58, 0.25, GREEN);
});

test("a minute in a hidden tab, which gets no animation frames, leaves no gap", async ({
  kitPage,
}) => {
  const gif = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas();
    const [recorder, paint] = [await kit.newRecorder(), await kit.painter(canvas, "2d")];
    await kit.captureFrames(recorder, canvas, paint, [0, 20]);
    await kit.captureFrames(recorder, canvas, (frame) => paint(frame - 1200), [1220, 1240]);
    return kit.bytesOf(recorder.save());
  });
  const decoded = await Decoded.of(gif);
  decoded.expectScene(range(0, 40));
  expect(decoded.seconds).toBe(2);
});

test("capture drops and counts what the worker has no room for, and time stays true", async ({
  kitPage,
}) => {
  const { taken, stats } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const canvas = kit.addCanvas();
    const [recorder, paint] = [await kit.newRecorder(), await kit.painter(canvas, "2d")];
    let taken = 0;
    for (let tick = 0; tick < 57; tick++) {
      paint(tick);
      taken += Number(recorder.capture(canvas, (tick * 1000) / 60));
    }
    await recorder.stats();
    await kit.captureFrames(recorder, canvas, paint, [19, 20]);
    return { taken, stats: await recorder.stats() };
  });
  expect(taken).toBe(4);
  expect(stats).toMatchObject({ frames: 5, droppedFrames: 15, shedFrames: 15, seconds: 1 });
});

test("dispose ends the worker, and the game's loop may run on", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  await expect.poll(() => kitPage.workers()).toHaveLength(1);
  const taken = await kitPage.evaluate(async () => {
    const { recorder, canvas } = window.game;
    await recorder.dispose();
    recorder.pause();
    return [recorder.capture(canvas), window.kit.warnings];
  });
  expect(taken).toEqual([false, []]);
  await expect.poll(() => kitPage.workers()).toHaveLength(0);
});

test("a worker that dies fails the save, warns once, and leaves the game running", async ({
  kitPage,
}) => {
  await kitPage.evaluate(() => window.kit.startGame());
  await kitPage.workers()[0]?.evaluate(() => {
    onmessage = () => {
      throw new Error("out of luck");
    };
  });
  const { refusal, taken, warnings } = await kitPage.evaluate(async () => {
    const { recorder, canvas } = window.game;
    const refusal = await recorder.save().catch(String);
    const taken = [recorder.capture(canvas), recorder.capture(canvas)];
    return { refusal, taken, warnings: window.kit.warnings };
  });
  const message = expect.stringMatching(/the worker stopped: .*out of luck/);
  expect([refusal, taken]).toEqual([message, [false, false]]);
  expect(warnings).toEqual([{ code: "failed", message }]);
});

test("a canvas as the watermark, and the download helper @firefox", async ({ kitPage }) => {
  const start = () =>
    kitPage.evaluate(async () => {
      const { kit } = window;
      const image = kit.addCanvas(8, 8);
      kit.contextOf(image, "2d").fillRect(0, 0, 4, 8);
      const recorder = await kit.newRecorder();
      await kit.pushFrames(recorder, 0, 2);
      const watermark = { image, corner: "top-left", margin: 0 } as const;
      kit.download(await recorder.save({ watermark }), "boss.gif");
    });
  const decoded = await downloaded(kitPage, start, "boss.gif");
  decoded.expectColor(1, 2 / 64, 0.1, [0, 0, 0]);
  decoded.expectColor(1, 6 / 64, 0.1, RED);
});
