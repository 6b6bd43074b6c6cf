import { busy, FRAME_MS, picture, pushFrames, scene } from "../pages/scene.js";
import { expect, test } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";

test("save with no options gives the whole buffer", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 100);
  const gif = await recorder.save();
  const decoded = await Decoded.of(gif);
  decoded.expectScene(range(0, 100), 0);
  expect([gif.type, decoded.seconds, decoded.repeats]).toEqual(["image/gif", 5, 0]);
  expect(gif.summary).toMatchObject({ width: 64, height: 36, frames: 100, seconds: 5, fps: 20 });
  expect(recorder.settings).toEqual({ enabled: true, fps: 20, budgetMb: 150, seconds: 30 });
});

test("a clip has the rate of its frames, not the recorder's new one", async ({
  createRecorder,
}) => {
  const recorder = await createRecorder({ fps: 30 });
  for (const frame of range(0, 300)) await recorder.push(scene(frame), (frame * 1000) / 30);
  recorder.configure({ fps: 10 });
  expect((await recorder.clip()).fps).toBe(30);
  const thinned = await recorder.clip({ fps: 15 });
  expect([thinned.fps, thinned.frameTimes.length, thinned.seconds]).toEqual([
    15,
    150,
    expect.closeTo(10),
  ]);
});

test("push copies only its view, at once, and leaves it attached", async ({ createRecorder }) => {
  const recorder = await createRecorder({ budgetMb: 2 });
  const memory = Buffer.alloc(8_000_000, 9);
  const data = memory.subarray(1001, 1001 + 64 * 36 * 4);
  const pushes = range(0, 10).map((frame) => {
    data.set(scene(frame).data);
    return recorder.push({ data, width: 64, height: 36 }, frame * FRAME_MS);
  });
  await Promise.all(pushes);
  expect([memory.length, memory[0]]).toEqual([8_000_000, 9]);
  (await Decoded.of(await recorder.save())).expectScene(range(0, 10), 0);
});

test("push ignores alpha, so black stays black", async ({ createRecorder }) => {
  const recorder = await createRecorder({ background: "#fff" });
  await recorder.push(picture(2, 1, (x) => (x ? [9, 99, 199, 7] : [0, 0, 0, 0])));
  const { frames } = await Decoded.of(await recorder.save());
  expect([...(frames[0] ?? [])]).toEqual([0, 0, 0, 255, 9, 99, 199, 255]);
});

test("pushes that nobody awaits queue no more than the budget", async ({ createRecorder }) => {
  const recorder = await createRecorder({ budgetMb: 2 });
  const image = scene(0, 100, 100);
  for (const frame of range(0, 60)) void recorder.push(image, frame * FRAME_MS);
  expect(await recorder.stats()).toMatchObject({ frames: 51, droppedFrames: 9, shedFrames: 9 });
});

for (const [hertz, fps] of [
  [30, 15],
  // The jitter is too much of so short a frame for the rate to count as steady.
  [144, 20],
] as const) {
  test(`a minute of jittered ${hertz} Hz keeps its duration`, async ({ createRecorder }) => {
    const recorder = await createRecorder({ seconds: 90 });
    for (const tick of range(0, hertz * 60)) {
      const timeMs = (tick * 1000) / hertz + ((tick * 7) % 5) / 2;
      await recorder.push(scene(tick % 100, 4, 4), timeMs);
    }
    const stats = await recorder.stats();
    const { seconds, delays } = await Decoded.of(await recorder.save());
    expect(Math.abs(seconds - stats.seconds)).toBeLessThanOrEqual(0.01);
    expect(Math.abs(seconds - 60)).toBeLessThanOrEqual(0.05);
    expect(Math.abs(stats.frames / 60 - fps)).toBeLessThan(0.1);
    expect(Math.min(...delays)).toBeGreaterThanOrEqual(2);
  });
}

test("a pause leaves no gap, and clear empties the buffer", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 20);
  recorder.pause();
  await pushFrames(recorder, 20, 40);
  recorder.resume();
  await pushFrames(recorder, 40, 60);
  const decoded = await Decoded.of(await recorder.save());
  decoded.expectScene([...range(0, 20), ...range(40, 60)], 0);
  expect(decoded.seconds).toBe(2);
  recorder.clear();
  await expect(recorder.save()).rejects.toMatchObject({ code: "empty-clip" });
});

test("the buffer keeps to its seconds and its budget; compact holds more", async ({
  createRecorder,
}) => {
  const statsOf = async (options: object) => {
    const recorder = await createRecorder(options);
    await pushFrames(recorder, 0, 200, busy);
    return recorder.stats();
  };
  expect((await statsOf({ seconds: 2 })).frames).toBe(40);
  const [exact, compact] = [
    await statsOf({ budgetMb: 3 }),
    await statsOf({ budgetMb: 3, compact: true }),
  ];
  expect(exact.bytes + exact.workingBytes).toBeLessThanOrEqual(3e6);
  expect(exact).toMatchObject({ droppedFrames: 0 });
  expect(compact.frames).toBeGreaterThan(exact.frames);
});

test("recording goes on during a save, which keeps its own frames", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  const still = range(0, 2).map((frame) => busy(frame, 640, 360));
  await pushFrames(recorder, 0, 60, (frame) => still[frame % 2] ?? scene(0));
  let isSaved = false;
  const saving = recorder.save().finally(() => (isSaved = true));
  await pushFrames(recorder, 60, 62);
  expect([(await recorder.stats()).frames, isSaved]).toEqual([62, false]);
  expect((await saving).summary.seconds).toBe(3);
});

test("a clip is a snapshot, with markers and preview frames", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 31);
  recorder.mark("boss");
  await pushFrames(recorder, 31, 40);
  const clip = await recorder.clip({ last: 1 });
  recorder.clear();
  expect(clip).toMatchObject({ width: 64, seconds: 1, markers: [{ name: "boss", time: 0.5 }] });
  expect([...(await clip.frameAt(0.52)).data]).toEqual([...scene(30).data]);
  expect(await clip.frameAt(0, { width: 16 })).toMatchObject({ width: 16, height: 9 });
  (await Decoded.of(await clip.save({ end: 0.5 }))).expectScene(range(20, 30), 0);
  clip.dispose();
  await expect(clip.save()).rejects.toMatchObject({ code: "disposed" });
});

test("a held clip counts against the budget until it is disposed of", async ({
  createRecorder,
}) => {
  const recorder = await createRecorder({ budgetMb: 3 });
  await pushFrames(recorder, 0, 100, busy);
  const clip = await recorder.clip();
  await pushFrames(recorder, 100, 200, busy);
  const held = await recorder.stats();
  expect(held.bytes + held.workingBytes + held.clipBytes).toBeLessThanOrEqual(3e6);
  expect(held.clipBytes).toBeGreaterThan(0);
  expect(held.shedFrames).toBe(0);
  clip.dispose();
  await pushFrames(recorder, 200, 220, busy);
  expect(await recorder.stats()).toMatchObject({ clipBytes: 0, droppedFrames: held.droppedFrames });
});

test("dispose rejects what is unfinished", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 10);
  const saving = expect(recorder.save()).rejects.toMatchObject({ code: "disposed" });
  await Promise.all([recorder.dispose(), recorder.dispose(), saving]);
  await expect(recorder.push(scene(0))).rejects.toMatchObject({ code: "disposed" });
});

test("an hour with saves, resizes and pauses does not grow the wasm's memory", async ({
  createRecorder,
}) => {
  const recorder = await createRecorder({ budgetMb: 4, maxWidth: 64 });
  const sizes = [
    [64, 36],
    [36, 64],
    [96, 54],
    [51, 33],
  ] as const;
  const loops = sizes.map(([width, height]) => range(0, 23).map((n) => busy(n, width, height)));
  const memoryByMinute: number[] = [];
  for (const minute of range(0, 60)) {
    const loop = loops[minute % loops.length] ?? [];
    for (const second of range(minute * 60, minute * 60 + 60)) {
      if (second % 100 === 0) recorder.pause();
      if (second % 100 === 3) recorder.resume();
      if (second % 7 === 0) recorder.mark(`second ${second}`);
      const frames = range(second * 20, second * 20 + 20);
      await Promise.all(frames.map((n) => recorder.push(loop[n % 23] ?? scene(0), n * FRAME_MS)));
    }
    const clip = await recorder.clip({ last: 2 });
    // In turn, since timing decides how far jobs overlap, and so how much they hold at once.
    await clip.frameAt(1);
    await clip.estimate();
    await recorder.save({ last: 1 });
    const cancelled = new AbortController();
    const saving = clip.save({ signal: cancelled.signal }).catch(String);
    cancelled.abort();
    clip.dispose();
    await saving;
    memoryByMinute.push((await recorder.stats()).wasmBytes);
  }
  expect(await recorder.stats()).toMatchObject({ droppedFrames: 0 });
  // The allocator settles in the first rounds of sizes. Later, a frame may land in the gap that an
  // export's 2 MB lookup table left, and memory then grows once to hold the next table.
  const settled = memoryByMinute.slice(11);
  const steps = settled.slice(1).map((bytes, minute) => bytes - (settled[minute] ?? 0));
  const [largest, total] = [Math.max(...steps), steps.reduce((sum, step) => sum + step)];
  expect(largest, memoryByMinute.join()).toBeLessThan(3e6);
  expect(total - largest, memoryByMinute.join()).toBeLessThan(1e6);
});
