import { sceneColors } from "../pages/scene.js";
import { withholdEncoders } from "../support/encoders.js";
import { expect, test } from "../support/fixtures.js";
import { BROWSER_TOLERANCE, expectColors, Mp4, QUARTERS } from "../support/mp4.js";

const FRAMES = [0, 1, 2, 5, 6, 7, 8, 14, 15, 16, 17, 18, 19, 30, 31];

const BROWSERS = [
  { withheld: /^$/, video: "h264", tags: "@firefox" },
  { withheld: /^avc/, video: "vp9", tags: "@firefox" },
  { withheld: /^avc|^vp/, video: "av1", tags: "" },
];

for (const { withheld, video, tags } of BROWSERS) {
  test(`${video} has the right colours, times and sides ${tags}`, async ({ kitPage }) => {
    await withholdEncoders(kitPage, withheld);
    const { base64, summary, type, codecs } = await kitPage.evaluate(async (frames) => {
      const { kit } = window;
      const recorder = await kit.newVideoRecorder({ fps: 20 });
      for (const frame of frames) await recorder.push(kit.scene(frame, 203, 117), frame * 50);
      const comment = "{resolution}, {frames} frames, étage {level}";
      const saved = await kit.saveVideo(recorder, { comment, variables: { level: 3 } });
      return { ...saved, codecs: recorder.codecs };
    }, FRAMES);
    expect([type, codecs.video]).toEqual(["video/mp4", video]);
    expect(summary).toMatchObject({ width: 204, height: 118, frames: 15, codecs: { video } });
    expect(summary.seconds).toBeCloseTo(1.6, 3);

    const mp4 = Mp4.of(base64);
    expect(mp4.boxes).toEqual(["ftyp", "moov", "mdat"]);
    expect(mp4.video).toMatchObject({
      ...{ codec_name: video, width: 204, height: 118, pix_fmt: "yuv420p", color_range: "tv" },
      ...{ color_space: "bt709", color_primaries: "bt709", color_transfer: "iec61966-2-1" },
    });
    expect([mp4.sound, mp4.comment]).toEqual([undefined, "204x118, 15 frames, étage 3"]);
    expect(mp4.seconds).toBeCloseTo(1.6, 2);
    expect(mp4.times.map((time) => Math.round(time * 1000))).toEqual(FRAMES.map((n) => n * 50));
    FRAMES.forEach((frame, index) => mp4.expectScene(index, frame));

    const seen = await kitPage.evaluate(
      ([base64, points]) => window.kit.watch(base64, 1.2, points),
      [base64, QUARTERS] as const,
    );
    expect([seen.width, seen.height]).toEqual([204, 118]);
    expect(seen.duration).toBeCloseTo(1.6, 2);
    expectColors(seen.colors, sceneColors(19), BROWSER_TOLERANCE);
  });
}

test("a flash meets its beep, after a pause and a trim @firefox", async ({ kitPage }) => {
  // Sound may start only after a gesture.
  await kitPage.mouse.click(1, 1);
  const { base64, summary, delays, warnings } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const game = new kit.NoisyGame();
    await game.context.resume();
    const recorder = await kit.newVideoRecorder({ sound: game.master });
    await game.flashAndBeep(recorder);
    const start = (await recorder.stats()).seconds;
    const beforePause = await game.flashAndBeep(recorder);
    recorder.pause();
    await game.flashAndBeep(recorder);
    recorder.resume();
    const delays = [beforePause, await game.flashAndBeep(recorder)];
    return { ...(await kit.saveVideo(recorder, { start })), delays, warnings: kit.warnings };
  });
  const mp4 = Mp4.of(base64);
  expect(warnings).toEqual([]);
  expect(mp4.sound).toMatchObject({ codec_name: summary.codecs?.sound, channels: 2 });
  expect(Math.abs(Number(mp4.sound?.duration) - summary.seconds)).toBeLessThan(0.05);
  const [flashes, beeps] = [mp4.flashes, mp4.beeps(0)];
  expect([flashes.length, beeps.length, mp4.beeps(1).length]).toEqual([2, 2, 0]);
  const errors = delays.map((delay, at) => (flashes[at] ?? NaN) - (beeps[at] ?? NaN) - delay);
  expect(Math.max(...errors.map(Math.abs)), errors.join()).toBeLessThan(0.03);

  const { duration, firstBeep } = await kitPage.evaluate(async (base64) => {
    const { duration } = await window.kit.watch(base64, 0, []);
    return { duration, firstBeep: await window.kit.firstBeep(base64) };
  }, base64);
  expect(Math.abs(duration - summary.seconds)).toBeLessThan(0.05);
  expect(Math.abs(firstBeep - (beeps[0] ?? NaN))).toBeLessThan(0.01);
});

test("edits, a watermark and a ground apply as they do to a GIF", async ({ kitPage }) => {
  const { base64 } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const recorder = await kit.newVideoRecorder({ fps: 20, alpha: "keep" });
    await kit.pushFrames(recorder, 0, 20, (frame) => {
      const image = kit.scene(frame, 320, 180);
      image.data.fill(0, 0, 320 * 20 * 4);
      return image;
    });
    const image = kit.picture(24, 24, () => [255, 255, 0]);
    const watermark = { image, corner: "bottom-left", margin: 0 } as const;
    return kit.saveVideo(recorder, { last: 0.5, reverse: true, alpha: "#f0f", watermark });
  });
  const mp4 = Mp4.of(base64);
  expect(mp4.times).toHaveLength(10);
  mp4.expectScene(0, 19);
  mp4.expectScene(9, 10);
  const colors = [mp4.color(9, 0.03, 0.95), mp4.color(9, 0.3, 0.05)];
  expectColors(colors, [
    [255, 255, 0],
    [255, 0, 255],
  ]);
});

test("progress rises, and a cancel leaves the recorder working", async ({ kitPage }) => {
  const { progress, cancelled, heardAfter, frames } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const recorder = await kit.newVideoRecorder({ fps: 20 });
    await kit.pushFrames(recorder, 0, 40, kit.busy);
    const cancel = new AbortController();
    let heardAfter = 0;
    const onProgress = (done: number) => {
      if (cancel.signal.aborted) heardAfter++;
      if (done > 0.2) cancel.abort("enough");
    };
    const cancelled = await kit
      .saveVideo(recorder, { signal: cancel.signal, onProgress })
      .catch(String);
    const progress: number[] = [];
    const options = { maxBytes: 30_000, onProgress: (done: number) => progress.push(done) };
    const { summary } = await kit.saveVideo(recorder, options);
    return { progress, cancelled, heardAfter, frames: summary.frames };
  });
  expect([cancelled, heardAfter, frames, progress.at(-1)]).toEqual(["enough", 0, 40, 1]);
  expect(progress.length).toBeGreaterThan(40);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
});

test("saving a full buffer does not stop the recording", async ({ kitPage }) => {
  const { before, after } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const recorder = await kit.newVideoRecorder({ fps: 20, budgetMb: 2 });
    await kit.pushFrames(recorder, 0, 300, kit.busy);
    const before = await recorder.stats();
    const pushes: Promise<void>[] = [];
    const onProgress = () => {
      const frame = 300 + pushes.length;
      if (frame < 320) pushes.push(recorder.push(kit.busy(frame), frame * kit.FRAME_MS));
    };
    await kit.saveVideo(recorder, { onProgress });
    await Promise.all(pushes);
    return { before, after: await recorder.stats() };
  });
  expect(before.frames).toBeLessThan(300);
  expect([after.droppedFrames, after.clipBytes]).toEqual([0, 0]);
});

test("a browser that lacks encoders says so, and saves what it can", async ({ kitPage }) => {
  const attempt = () =>
    kitPage.evaluate(async () => {
      const { kit } = window;
      const recorder = await kit.newVideoRecorder({ sound: new kit.NoisyGame().master });
      await kit.pushFrames(recorder, 0, 5, (frame) => kit.scene(frame, 128, 72));
      const video = await kit.saveVideo(recorder).then(
        ({ summary }) => summary.codecs,
        (error: unknown) =>
          error instanceof kit.GifReplayError && `${error.code}: ${error.message}`,
      );
      return { codecs: recorder.codecs, video, gif: (await recorder.save()).type };
    });
  await withholdEncoders(kitPage, /^opus|^mp4a/);
  const silent = { video: "h264", sound: undefined };
  expect(await attempt()).toEqual({ codecs: silent, video: silent, gif: "image/gif" });

  await kitPage.reload();
  await withholdEncoders(kitPage, /./);
  const { codecs, video, gif } = await attempt();
  expect([codecs.video, gif]).toEqual([undefined, "image/gif"]);
  expect(video).toMatch(/^unsupported: no video of 128x72 can be encoded here/);
});

test("sound can come later, change and stop, and a wrong node is named", async ({ kitPage }) => {
  await kitPage.mouse.click(1, 1);
  const { base64, refusals } = await kitPage.evaluate(async () => {
    const { kit } = window;
    const [recorder, game] = [await kit.newVideoRecorder(), new kit.NoisyGame()];
    await game.context.resume();
    const closed = new AudioContext();
    const wrong = [closed.destination, closed, {}] as AudioNode[];
    const refusals = await Promise.all(wrong.map((node) => recorder.listen(node).catch(String)));
    void recorder.listen(new GainNode(closed));
    await recorder.listen(game.master);
    await closed.close();
    await game.flashAndBeep(recorder);
    await recorder.listen(null);
    await game.flashAndBeep(recorder);
    return { ...(await kit.saveVideo(recorder)), refusals };
  });
  expect(refusals).toEqual([
    expect.stringContaining("connect the game's sounds to a GainNode"),
    expect.stringContaining("it must be an AudioNode"),
    expect.stringContaining("it must be an AudioNode"),
  ]);
  const mp4 = Mp4.of(base64);
  expect([mp4.flashes.length, mp4.beeps(0).length]).toEqual([2, 1]);
});
