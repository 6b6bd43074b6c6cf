export { download } from "./download.js";
export { GifReplayError } from "./errors.js";
export { createRecorder } from "./recorder.js";
export type * from "./types.js";
