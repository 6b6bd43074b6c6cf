/** The player's settings in `localStorage`, which may be blocked, full or written by anyone. */

import type { Recorder, Settings } from "../types.js";

const VERSION = 1;

/** Gives the recorder the stored settings. If they cannot be read or used, the game's stay. */
export function restoreSettings(recorder: Recorder, key: string): void {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "{}") as Settings & { version?: number };
    const { version, enabled, fps, budgetMb } = stored;
    if (version === VERSION) recorder.configure({ enabled, fps, budgetMb });
  } catch {
    // A sandboxed frame throws on any use of localStorage.
  }
}

export function storeSettings(settings: Settings, key: string): void {
  try {
    localStorage.setItem(key, JSON.stringify({ version: VERSION, ...settings }));
  } catch {
    // They still hold until the page closes.
  }
}
