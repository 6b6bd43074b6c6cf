import type { Summary } from "../types.js";

export type Strings = Record<keyof typeof ENGLISH, string>;

export const ENGLISH = {
  title: "Instant replay",
  close: "Close",
  preview: "Preview",
  play: "Play",
  pause: "Pause",
  start: "Start",
  end: "End",
  size: "Size",
  rate: "Frame rate",
  cap: "Site",
  noCap: "None",
  settings: "Settings",
  recording: "Recording",
  on: "On",
  off: "Off",
  captureRate: "Capture rate",
  budget: "Memory",
  length: "Length",
  estimate: "Estimated size",
  /** In place of `estimate`, once the size is exact. */
  fileSize: "File size",
  save: "Save GIF",
  saving: "Saving",
  cancel: "Cancel",
  saved: "Saved",
  download: "Download",
  share: "Share",
  empty: "Nothing has been recorded yet",
  disabled: "Recording is off. Turn it on to keep your last moments.",
  seconds: "s",
  fps: "fps",
  kilobytes: "KB",
  megabytes: "MB",
  options: "Options",
  shape: "Shape",
  asRecorded: "As recorded",
  crop: "Crop",
  speed: "Speed",
  loop: "Loop",
  asItIs: "As it is",
  findLoop: "Find a loop",
  pingPong: "Ping-pong",
  findingLoop: "Finding a loop…",
  loopFound: "Loop found: {}% match",
  noLoop: "No loop was found, so it stays as it is",
  capLowers: "The limit will lower this to about {}",
  capLowersQuality: "The limit will lower the quality",
  capLowered: "The limit lowered this to {}",
  capLoweredQuality: "The limit lowered the quality",
  overCap: "This is too long for the limit",
  fewFrames: "Only {} could be recorded",
  frames: "{} frames",
  dragHint: "Drag it into a chat",
  saveFailed: "Could not save: {}",
  tooManySaves: "Too many saves are waiting",
  shareFailed: "Sharing did not work here. Send the downloaded file instead.",
  actionFailed: "That did not work: {}",
  scrambled:
    "Your browser's fingerprinting protection hides the game's picture. Turn it off for this site to make replays.",
  tainted: "This game cannot be recorded, because it shows a picture from another site.",
  blank: "Nothing has been recorded, because the game's picture has been blank so far.",
  format: "Format",
  gif: "GIF",
  video: "Video",
  saveVideo: "Save video",
  saveStill: "Save still",
  noVideo: "This browser cannot save videos",
  noSound: "This browser saves videos without sound",
  rareCodecs: "This browser saves videos as {}, which some sites refuse",
} as const;

/** Puts a value where the text has `{}`. */
export function fill(text: string, value: string | number): string {
  return text.split("{}").join(String(value));
}

/** At most one decimal. */
export function rounded(value: number): string {
  return String(Math.round(value * 10) / 10);
}

export function rate(fps: number, strings: Strings): string {
  return `${rounded(fps)} ${strings.fps}`;
}

export function fileSize(bytes: number, strings: Strings): string {
  return bytes < 999_000
    ? `${Math.ceil(bytes / 1e3)} ${strings.kilobytes}`
    : `${rounded(bytes / 1e6)} ${strings.megabytes}`;
}

/** The file's own, in which identical frames are one. */
export function rateOf({ frames, seconds }: Summary, strings: Strings): string {
  return rate(frames / seconds, strings);
}

/** Empty if the file is as the player chose it. */
export function whatWasLowered(summary: Summary, strings: Strings): string {
  const { lowered, width, height } = summary;
  const parts = [lowered?.width && `${width}×${height}`, lowered?.fps && rateOf(summary, strings)];
  const text = parts.filter(Boolean).join(", ");
  return text ? fill(strings.capLowered, text) : lowered ? strings.capLoweredQuality : "";
}

/** As 0:07.5. */
export function clock(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
