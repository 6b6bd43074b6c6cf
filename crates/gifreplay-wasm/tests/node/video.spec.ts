import path from "node:path";
import { pathToFileURL } from "node:url";
import type * as Video from "gifreplay/video";
import { bytesOf, pushFrames } from "../pages/scene.js";
import { expect, test } from "../support/fixtures.js";

test("a recorder for GIFs refuses a video, and names the entry", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 3);
  await expect(recorder.save({ format: "mp4" })).rejects.toMatchObject({
    code: "invalid-option",
    message: expect.stringContaining("gifreplay/video"),
  });
});

test("in Node, a recorder for video saves the same GIFs", async ({ createRecorder, project }) => {
  const entry = pathToFileURL(path.join(project, "node_modules/gifreplay/dist/video/index.js"));
  const { createVideoRecorder } = (await import(entry.href)) as typeof Video;
  const [recorder, plain] = [await createVideoRecorder(), await createRecorder({ fps: 30 })];
  try {
    expect(recorder.settings).toEqual({ enabled: true, fps: 30, budgetMb: 200, seconds: 30 });
    await expect(recorder.save({ format: "mp4" })).rejects.toMatchObject({ code: "empty-clip" });
    await Promise.all([pushFrames(recorder, 0, 10), pushFrames(plain, 0, 10)]);
    const options = { comment: "same" };
    expect(await bytesOf(recorder.save(options))).toEqual(await bytesOf(plain.save(options)));
    expect(recorder.codecs.video).toBeUndefined();
    await expect(recorder.save({ format: "mp4" })).rejects.toMatchObject({ code: "unsupported" });
  } finally {
    await recorder.dispose();
  }
});
