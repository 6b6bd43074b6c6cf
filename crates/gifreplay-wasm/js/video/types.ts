import type { Codecs, Recorder, RecorderOptions } from "../types.js";

/**
 * The options of `createVideoRecorder`. Here `fps` is 30 by default, `maxWidth` is 1280 and
 * `budgetMb` is 200.
 */
export interface VideoRecorderOptions extends RecorderOptions {
  /** What to `listen` to. If that fails, `onWarning` hears why, and videos have no sound. */
  sound?: AudioNode | undefined;
}

/** A recorder that also takes sound, and whose saves take `format: "mp4"`. */
export interface VideoRecorder extends Recorder {
  /** What this browser can put in a video. With no `video` codec, it can save only GIFs. */
  readonly codecs: Codecs;
  /**
   * Records what comes out of a node, such as the game's master gain, in place of any earlier one.
   * `null` stops. The node stays connected to whatever it was, and its context may be suspended.
   * It cannot be the context's `destination`. After `node.disconnect()` with no arguments, call this again.
   */
  listen(node: AudioNode | null): Promise<void>;
}
