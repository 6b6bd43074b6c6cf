/** Helpers for the tests of video. The entry is fetched only by those tests. */

import type { SaveOptions, VideoRecorder, VideoRecorderOptions } from "gifreplay/video";
import { addCanvas, fill, nextFrame } from "./painters.js";

export async function newVideoRecorder(options?: VideoRecorderOptions): Promise<VideoRecorder> {
  const { createVideoRecorder } = await import("gifreplay/video");
  const onWarning = ({ code, message }: Error & { code: string }) =>
    window.kit.warnings.push({ code, message });
  return createVideoRecorder({ onWarning, ...options });
}

export async function base64Of(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export async function saveVideo(source: Pick<VideoRecorder, "save">, options?: SaveOptions) {
  const video = await source.save({ format: "mp4", ...options });
  return { base64: await base64Of(video), summary: video.summary, type: video.type };
}

/** Plays a file to its end in this browser, and reports what it showed at `seconds`. */
export async function watch(base64: string, seconds: number, points: (readonly number[])[]) {
  const video = Object.assign(document.createElement("video"), { muted: true });
  const event = (name: string) =>
    new Promise((resolve, reject) => {
      video.addEventListener(name, resolve);
      video.addEventListener("error", () => reject(new Error(video.error?.message)));
    });
  video.src = URL.createObjectURL(await (await fetch(`data:video/mp4;base64,${base64}`)).blob());
  await Promise.all([event("ended"), document.body.appendChild(video).play()]);
  video.currentTime = seconds;
  await event("seeked");
  await nextFrame();
  const { videoWidth: width, videoHeight: height, duration } = video;
  const context = window.kit.contextOf(addCanvas(width, height), "2d");
  context.drawImage(video, 0, 0);
  const colors = points.map(([x = 0, y = 0]) =>
    [...context.getImageData(x * width, y * height, 1, 1).data].slice(0, 3),
  );
  return { width, height, duration, colors };
}

/** When the browser's own decoder first hears something loud on the left. */
export async function firstBeep(base64: string): Promise<number> {
  const file = await (await fetch(`data:video/mp4;base64,${base64}`)).arrayBuffer();
  const heard = await new OfflineAudioContext(2, 1, 48_000).decodeAudioData(file);
  return heard.getChannelData(0).findIndex((sample) => sample > 0.2) / heard.sampleRate;
}

/**
 * A game whose clock is its audio context's, so that a busy machine cannot part the two. It beeps on
 * the left only.
 */
export class NoisyGame {
  readonly context = new AudioContext({ sampleRate: 44_100 });
  readonly master = new GainNode(this.context);
  private readonly canvas = addCanvas();

  constructor() {
    this.master.connect(this.context.destination);
  }

  /** Draws frames of one colour until the context reaches `end`, and at least one. */
  async play(recorder: VideoRecorder, color: string, end: number): Promise<number> {
    let first: number | undefined;
    while (first === undefined || this.context.currentTime < end) {
      await nextFrame();
      fill(this.canvas, color);
      const time = this.context.currentTime;
      if (recorder.capture(this.canvas, time * 1000) || recorder.paused) first ??= time;
      // No frame is shed.
      await recorder.stats();
    }
    return first;
  }

  /** Beeps, and flashes on the first frame after that. Returns the seconds between the two. */
  async flashAndBeep(recorder: VideoRecorder): Promise<number> {
    const { context } = this;
    const time = context.currentTime + 0.7;
    const beep = new OscillatorNode(context, { frequency: 1000 });
    beep.connect(new StereoPannerNode(context, { pan: -1 })).connect(this.master);
    beep.start(time);
    beep.stop(time + 0.1);
    await this.play(recorder, "navy", time);
    const flashTime = await this.play(recorder, "white", time + 0.15);
    await this.play(recorder, "navy", time + 0.6);
    return flashTime - time;
  }
}
