import type { Page } from "@playwright/test";
import type { SaveOptions } from "gifreplay";
import { withholdEncoders } from "../support/encoders.js";
import { expect, test } from "../support/fixtures.js";
import { Mp4 } from "../support/mp4.js";

type Options = Pick<SaveOptions, "maxBytes" | "quality" | "keep" | "sizeCap">;

/** Records five seconds of busy footage, and returns what forecasts and saves it. */
async function recordBusyGame(page: Page) {
  const clip = await page.evaluateHandle(async () => {
    const recorder = await window.kit.newVideoRecorder({ fps: 20 });
    await window.kit.pushFrames(recorder, 0, 100, (frame) => window.kit.busy(frame, 256, 144));
    return recorder.clip();
  });
  return {
    forecast: (options: Options = {}) =>
      clip.evaluate((clip, options) => clip.forecast({ format: "mp4", ...options }), options),
    async save(options: Options = {}) {
      const saved = await clip.evaluate((clip, more) => window.kit.saveVideo(clip, more), options);
      return { ...saved, size: Buffer.byteLength(saved.base64, "base64") };
    },
  };
}

test("a cap is never exceeded, and is 85% used where it binds @firefox", async ({ kitPage }) => {
  const game = await recordBusyGame(kitPage);
  const free = await game.save();
  const estimate = await game.forecast();
  expect(Object.keys(estimate)).toEqual(["bytes"]);
  expect(Math.abs(estimate.bytes / free.size - 1)).toBeLessThan(0.25);
  expect((await game.save({ maxBytes: free.size * 1.5 })).size).toBe(free.size);
  expect((await game.save({ quality: 50 })).size).toBeLessThan(free.size / 2);

  for (const share of [0.9, 0.4, 0.1, 0.04]) {
    const maxBytes = Math.round(free.size * share);
    const { size, summary, base64 } = await game.save({ maxBytes });
    expect(size, `at ${share}`).toBeLessThanOrEqual(maxBytes);
    expect(size, `at ${share}`).toBeGreaterThanOrEqual(maxBytes * 0.85);
    expect(summary.width < 256, `at ${share}`).toBe(share < 0.2);
    const mp4 = Mp4.of(base64);
    expect([mp4.video.width, mp4.times.length]).toEqual([summary.width, summary.frames]);
    expect(mp4.seconds).toBeCloseTo(5, 2);
  }
});

test("what a cap lowers is forecast, and what is kept stays", async ({ kitPage }) => {
  const game = await recordBusyGame(kitPage);
  const maxBytes = 30_000;
  const forecast = await game.forecast({ maxBytes });
  expect(forecast.bytes).toBeLessThanOrEqual(maxBytes);
  expect(forecast.width).toBeLessThan(256);
  expect(forecast.quality).toBeLessThan(80);

  const { summary, size } = await game.save({ maxBytes, keep: "size" });
  expect([summary.width, summary.fps < 20, size <= maxBytes]).toEqual([256, true, true]);

  const hopeless = { maxBytes: 2000, keep: "both" } as const;
  expect((await game.forecast(hopeless)).bytes).toBeGreaterThan(2000);
  const failure = await game.save(hopeless).catch(String);
  const smallest = Number(/the smallest is (\d+)/.exec(failure as string)?.[1]);
  expect((await game.save({ ...hopeless, maxBytes: smallest })).size).toBeLessThanOrEqual(smallest);
});

test("sound counts against a cap", async ({ kitPage }) => {
  await kitPage.mouse.click(1, 1);
  const { base64, maxBytes } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const { context, master } = new kit.NoisyGame();
    const drone = new OscillatorNode(context, { type: "sawtooth" });
    drone.connect(master);
    drone.start();
    const recorder = await kit.newVideoRecorder({ sound: master });
    for (let frame = 0; (await recorder.stats()).seconds < 2; frame++) {
      await kit.nextFrame();
      await recorder.push(kit.busy(frame));
    }
    // Less than the sound alone would take at its usual bitrate.
    const maxBytes = Math.round((await recorder.stats()).seconds * 12_000);
    return { ...(await kit.saveVideo(recorder, { maxBytes })), maxBytes };
  });
  const mp4 = Mp4.of(base64);
  expect(mp4.bytes.length).toBeLessThanOrEqual(maxBytes);
  expect(mp4.bytes.length).toBeGreaterThanOrEqual(maxBytes * 0.85);
  expect(mp4.beeps(0).length).toBeGreaterThan(0);
});

test("a site's cap is its limits for video", async ({ kitPage }) => {
  const { wide, long, short } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const recorder = await kit.newVideoRecorder({ fps: 20 });
    await kit.pushFrames(recorder, 0, 400, (frame) => kit.scene(frame % 12, 128, 72));
    const forX = (options: object) => kit.saveVideo(recorder, { sizeCap: "x", ...options });
    return {
      wide: (await forX({ last: 0.6, width: 1600 })).summary,
      long: (await forX({})).summary,
      short: await forX({ last: 0.2 }).catch(String),
    };
  });
  expect([wide.width, wide.height]).toEqual([1280, 720]);
  // X takes only 350 frames of a GIF.
  expect(long.frames).toBe(400);
  expect(short).toContain("X takes a video of 500 ms to 140 s");
});

for (const withheld of [/^avc/, /^mp4a/]) {
  test(`the cap of X refuses a browser that lacks ${String(withheld)}`, async ({ kitPage }) => {
    await withholdEncoders(kitPage, withheld);
    await kitPage.mouse.click(1, 1);
    const refusal = await kitPage.evaluate(async () => {
      const { kit } = window;
      const game = new kit.NoisyGame();
      await game.context.resume();
      const recorder = await kit.newVideoRecorder({ sound: game.master });
      while ((await recorder.stats()).seconds < 0.6) await game.flashAndBeep(recorder);
      return kit.saveVideo(recorder, { sizeCap: "x" }).catch(String);
    });
    expect(refusal).toContain("X takes only H.264 with AAC");
  });
}
