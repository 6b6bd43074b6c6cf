import type { SaveOptions } from "gifreplay";
import { GifReader } from "omggif";
import { picture, pushFrames, scene } from "../pages/scene.js";
import { expect, test } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";

/** A dot that goes along a row once in 24 frames, after 10 frames of something else. */
function circling(frame: number) {
  if (frame < 10) return picture(24, 24, () => [frame * 20, 90, 0]);
  return picture(24, 24, (x, y) => (y === 12 && x === frame % 24 ? [255, 255, 255] : [0, 0, 0]));
}

test("backwards, and there and back", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 10);
  const save = async (options: SaveOptions) => Decoded.of(await recorder.save(options));
  (await save({ reverse: true })).expectScene(range(0, 10).reverse(), 0);
  (await save({ pingPong: true, fps: 10 })).expectScene([0, 2, 4, 6, 8, 6, 4, 2], 0);
  expect((await save({ crossfade: 0.2 })).seconds).toBe(0.3);
  await expect(save({ crossfade: 1 })).rejects.toMatchObject({ code: "invalid-option" });
});

test("a crop to a shape", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await recorder.push(picture(32, 16, (x, y) => [x, y, 0]));
  const corner = async (options: SaveOptions) => {
    const { data, width, height } = await (await recorder.clip(options)).frameAt(0);
    return [data[0], data[1], width, height];
  };
  expect(await corner({ crop: "9:16" })).toEqual([11, 0, 9, 16]);
  expect(await corner({ crop: "1:0.25", cropPosition: 1 })).toEqual([0, 8, 32, 8]);
  for (const options of [{ crop: "0:1" }, { crop: "wide" }, { cropPosition: 0 }]) {
    await expect(corner(options as SaveOptions)).rejects.toMatchObject({ code: "invalid-option" });
  }
});

test("blending keeps what blinks", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 20, (frame) => picture(2, 2, () => [(frame % 2) * 200, 0, 0]));
  const { frames } = await Decoded.of(await recorder.save({ fps: 10, blend: true }));
  expect(frames.map((frame) => frame[0])).toEqual([100]);
});

test("blending lowers the rate only for a GIF", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 20, (frame) => picture(2, 2, () => [(frame % 2) * 200, 0, 0]));
  const clip = await recorder.clip({ speed: 5, blend: true });
  expect(clip.fps).toBe(100);
  const { frames } = await Decoded.of(await clip.save());
  expect(frames.map((frame) => frame[0])).toEqual([100]);
});

test("a loop is found, saved and estimated", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 70, circling);
  const clip = await recorder.clip();
  const { start, end, similarity } = await clip.findLoop({ start: 1 });
  expect([start >= 1, end - start, similarity]).toEqual([true, expect.closeTo(1.2), 1]);
  const gif = await clip.save({ seamless: 2, crossfade: 0.2 });
  expect(gif.summary).toMatchObject({ frames: 48, foundLoop: { similarity: 1 } });
  expect((await clip.estimate({ seamless: 2 })) / gif.size).toBeCloseTo(1, 0);
  expect((await recorder.clip({ seamless: true })).frameTimes).toHaveLength(24);
  await expect(clip.findLoop({ shortest: 9 })).rejects.toThrow("lasts only 3500 ms");
});

test("a search lets other calls through, and can be aborted", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 600, (frame) => scene(frame % 100, 320, 180));
  const [clip, cancel] = [await recorder.clip(), new AbortController()];
  const searching = clip.findLoop({ signal: cancel.signal });
  await clip.frameAt(0);
  cancel.abort();
  await expect(searching).rejects.toMatchObject({ name: "AbortError" });
});

test("alpha is kept, or laid on a colour", async ({ createRecorder }) => {
  const image = picture(2, 1, (x) => (x ? [200, 0, 0, 255] : [0, 0, 255, 0]));
  const recorder = await createRecorder({ alpha: "keep" });
  await recorder.push(image);
  expect([...(await (await recorder.clip()).frameAt(0)).data]).toEqual([
    0, 0, 0, 0, 200, 0, 0, 255,
  ]);
  const sticker = new GifReader(Buffer.from(await (await recorder.save()).arrayBuffer()));
  const shown = new Uint8Array(8);
  sticker.decodeAndBlitFrameRGBA(0, shown);
  expect([...shown]).toEqual([0, 0, 0, 0, 200, 0, 0, 255]);
  const { frames } = await Decoded.of(await recorder.save({ alpha: "#0f0" }));
  expect([...(frames[0] ?? [])]).toEqual([0, 255, 0, 255, 200, 0, 0, 255]);

  const opaque = await createRecorder();
  await opaque.push(image);
  await expect(opaque.save({ alpha: "keep" })).rejects.toThrow("createRecorder");
});
