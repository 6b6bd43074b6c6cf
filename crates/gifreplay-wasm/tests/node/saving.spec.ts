import type { SaveOptions } from "gifreplay";
import { BLUE, busy, GREEN, picture, pushFrames, RED, scene } from "../pages/scene.js";
import { expect, test as base } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";

/** `save` works on two seconds of the scene, with a marker on frame 20. */
const test = base.extend<{ save: (options: SaveOptions) => Promise<Decoded> }>({
  save: async ({ createRecorder }, use) => {
    const recorder = await createRecorder();
    await pushFrames(recorder, 0, 21);
    recorder.mark("boss");
    await pushFrames(recorder, 21, 40);
    await use(async (options) => Decoded.of(await recorder.save(options)));
  },
});

test("trim, rate and speed", async ({ save }) => {
  const cases: [SaveOptions, number[], number][] = [
    [{ last: 0.5 }, range(30, 40), 0.5],
    [{ last: 1e300 }, range(0, 40), 2],
    [{ start: 0.5, end: 0.75 }, range(10, 15), 0.25],
    [{ around: { marker: "boss", before: 0.25, after: 0.5 } }, range(15, 30), 0.75],
    [{ fps: 10 }, range(0, 40, 2), 2],
    [{ speed: 0.5, last: 1 }, range(20, 40), 2],
    [{ speed: 2, fps: 20 }, range(0, 40, 2), 1],
  ];
  for (const [options, frames, seconds] of cases) {
    const gif = await save(options);
    gif.expectScene(frames, 0);
    expect(gif.seconds).toBe(seconds);
  }
});

test("crop and size", async ({ save }) => {
  const cropped = await save({ crop: { x: 32, y: 0, width: 32, height: 18 } });
  expect([cropped.width, cropped.height, cropped.delays]).toEqual([32, 18, [200]]);
  cropped.expectColor(0, 0.5, 0.5, GREEN, 0);
  for (const size of [{ width: 32 }, { height: 18 }, { width: 32, height: 18 }]) {
    expect(await save(size)).toMatchObject({ width: 32, height: 18 });
  }
  for (const size of [{ width: 192, filter: "nearest" }, { enlarge: 3 }] as const) {
    expect((await save({ ...size, end: 0.05 })).frames).toEqual([scene(0, 192, 108).data]);
  }
});

test("looping", async ({ save }) => {
  const repeats = [];
  for (const loop of ["forever", "once", 3] as const) repeats.push((await save({ loop })).repeats);
  expect(repeats).toEqual([0, null, 2]);
});

test("a comment's values stay text", async ({ save }) => {
  const comment = "{project_name} {resolution} {frames} {level} {who} {timestamp}";
  const variables = { level: 3, who: "{fps}" };
  const { bytes } = await save({ comment, variables, projectName: "Comet" });
  expect(bytes.toString("latin1")).toMatch(/Comet 64x36 40 3 \{fps\} \d{4}-\d\d-\d\dT[\d:]{8}Z/);
});

test("watermarks", async ({ save }) => {
  const image = picture(8, 8, (x) => (x < 4 ? [255, 255, 255] : [255, 0, 255]));
  const filled = await save({ watermark: { image } });
  filled.expectColor(0, 0.1, 0.25, [222, 41, 41]);
  const watermark = { image, corner: "bottom-left", margin: 0, colorKey: "#f0f" } as const;
  const cornered = await save({ watermark });
  cornered.expectColor(0, 1 / 64, 0.95, [255, 255, 255]);
  cornered.expectColor(0, 6 / 64, 0.95, BLUE);
  cornered.expectColor(0, 0.1, 0.25, RED);
});

test("quality, a size cap and the estimate", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 60, (frame) => busy(frame, 320, 180));
  const clip = await recorder.clip();
  const { size } = await clip.save();
  expect(Math.abs((await clip.estimate()) / size - 1)).toBeLessThan(0.15);
  expect((await clip.save({ quality: 30 })).size).toBeLessThan(size);

  const maxBytes = Math.round(size / 3);
  const capped = await clip.save({ maxBytes });
  expect(capped.size).toBeLessThanOrEqual(maxBytes);
  expect(capped.size).toBeGreaterThanOrEqual(maxBytes * 0.9);
  const { width, seconds } = await Decoded.of(capped);
  expect(capped.summary).toMatchObject({ width, seconds: 3, quality: expect.any(Number) });
  expect(seconds).toBe(3);

  const tooSmall = { code: "cannot-fit", smallestBytes: expect.any(Number) };
  await expect(clip.save({ maxBytes: 50 })).rejects.toMatchObject(tooSmall);
});

test("an estimate lets other calls through, and can be aborted", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  const pictures = range(0, 3).map((frame) => busy(frame, 320, 180));
  await pushFrames(recorder, 0, 400, (frame) => pictures[frame % 3] ?? scene(0));
  const [clip, cancel] = [await recorder.clip(), new AbortController()];
  const estimating = clip.estimate({ signal: cancel.signal });
  await clip.frameAt(0);
  cancel.abort();
  await expect(estimating).rejects.toMatchObject({ name: "AbortError" });
});

test("a cap keeps what it is told to, and forecasts what it lowers", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 40, (frame) => busy(frame, 160, 90));
  const clip = await recorder.clip();
  const plain = await clip.forecast();
  expect(plain).toEqual({ bytes: await clip.estimate() });

  const maxBytes = Math.round(plain.bytes / 5);
  const { summary } = await clip.save({ maxBytes, keep: "rate" });
  const forecast = await clip.forecast({ maxBytes, keep: "rate" });
  expect([summary.fps, forecast.fps, forecast.width]).toEqual([20, undefined, summary.width]);
  expect((await Decoded.of(await clip.save({ maxBytes, keep: "size" }))).width).toBe(160);
  const wide = await clip.forecast({ sizeCap: "x", width: 1920, last: 0.1 });
  expect(wide).toMatchObject({ width: 1280, height: 720 });
});

test("a named cap applies the site's frame limit", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 400, (frame) => scene(frame % 100, 8, 8));
  const { frames, seconds } = await Decoded.of(await recorder.save({ sizeCap: "x" }));
  expect(frames.length).toBeLessThanOrEqual(350);
  expect(seconds).toBe(20);
});

test("progress rises to 1, and an abort spoils nothing", async ({ save }) => {
  const early = AbortSignal.abort();
  await expect(save({ signal: early })).rejects.toMatchObject({ name: "AbortError" });
  const late = new AbortController();
  const onProgress = () => late.abort(new Error("enough"));
  await expect(save({ signal: late.signal, onProgress })).rejects.toThrow("enough");

  const seen: number[] = [];
  const gif = await save({ width: 640, onProgress: (progress) => seen.push(progress) });
  expect([seen, seen.at(-1), gif.seconds]).toEqual([seen.toSorted((a, b) => a - b), 1, 2]);
});

test("saves wait their turn, and one can be aborted as it waits", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  for (const frame of range(0, 10)) await recorder.push(busy(frame, 160, 90), frame * 50);
  const alone = await recorder.save();
  const before = (await recorder.stats()).wasmBytes;
  const controller = new AbortController();
  const saves = range(0, 50).map(() => recorder.save());
  const unwanted = recorder.save({ signal: controller.signal });
  controller.abort();
  await expect(unwanted).rejects.toMatchObject({ name: "AbortError" });
  expect(new Set((await Promise.all(saves)).map(({ size }) => size))).toEqual(
    new Set([alone.size]),
  );
  expect((await recorder.stats()).wasmBytes - before).toBeLessThan(5e6);
});
