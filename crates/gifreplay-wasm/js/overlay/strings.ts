import type { OverlayStrings } from "./types.js";

export type Strings = Required<OverlayStrings>;

export const ENGLISH: Strings = {
  title: "Instant replay",
  close: "Close",
  preview: "Preview",
  play: "Play",
  pause: "Pause",
  start: "Start",
  end: "End",
  size: "Size",
  rate: "Frame rate",
  cap: "Size cap",
  noCap: "None",
  settings: "Settings",
  recording: "Recording",
  on: "On",
  off: "Off",
  captureRate: "Capture rate",
  budget: "Memory",
  estimate: "Estimated size",
  save: "Save GIF",
  saving: "Saving",
  cancel: "Cancel",
  saved: "Ready",
  download: "Download",
  share: "Share",
  empty: "Nothing has been recorded yet. Play for a moment, then come back.",
  disabled: "Recording is off. Turn it on to keep your last moments.",
  seconds: "s",
  fps: "fps",
  kilobytes: "KB",
  megabytes: "MB",
};

/** At most one decimal. */
export function rounded(value: number): string {
  return String(Math.round(value * 10) / 10);
}

export function fileSize(bytes: number, strings: Strings): string {
  return bytes < 999_000
    ? `${Math.ceil(bytes / 1e3)} ${strings.kilobytes}`
    : `${rounded(bytes / 1e6)} ${strings.megabytes}`;
}

/** As 0:07.5. */
export function clock(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
