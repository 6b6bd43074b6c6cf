/** A user's program that loads the video entry on demand. */

import { addCanvas, captureFrames, painter } from "./painters.js";

async function play(): Promise<string[]> {
  const { createVideoRecorder } = await import("gifreplay/video");
  const heard: string[] = [];
  const sound = new GainNode(new AudioContext());
  const recorder = await createVideoRecorder({ sound, onWarning: ({ code }) => heard.push(code) });
  const canvas = addCanvas();
  await captureFrames(recorder, canvas, await painter(canvas, "2d"), [0, 5]);
  const file = await recorder.save({ format: recorder.codecs.video ? "mp4" : "gif" });
  return [...heard, file.type];
}

play().then(
  (outcome) => (document.title = outcome.join()),
  (error: unknown) => (document.title = String(error)),
);
