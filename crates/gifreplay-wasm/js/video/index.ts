/**
 * The entry for games that save videos. It has its own build of the wasm and the worker, so it
 * stands in for the main entry, and exports the same things.
 */

import * as check from "../check.js";
import { RECORDER } from "../options.js";
import { startRecorder } from "../recorder.js";
import { checkNode } from "./listener.js";
import { SoundRecorder } from "./recorder.js";
import type { VideoRecorder, VideoRecorderOptions } from "./types.js";

export { download } from "../download.js";
export { GifReplayError } from "../errors.js";
export type * from "../types.js";
export type * from "./types.js";

/**
 * Starts a recorder that saves videos as well as GIFs. By default it keeps 30 s of 720p at 30 fps,
 * within 200 MB. Its overlay offers GIF or Video.
 *
 * ```ts
 * const recorder = await createVideoRecorder({ sound: masterGain });
 * recorder.capture(canvas); // every frame, right after drawing
 * download(await recorder.save({ format: "mp4", last: 8 }));
 * ```
 */
export async function createVideoRecorder(
  options: VideoRecorderOptions = {},
): Promise<VideoRecorder> {
  check.object<VideoRecorderOptions>({ ...RECORDER, sound: checkNode })(options, "options");
  const { sound, ...rest } = options;
  const recorder = await startRecorder(rest, SoundRecorder);
  await recorder.prepare(sound);
  return recorder;
}
