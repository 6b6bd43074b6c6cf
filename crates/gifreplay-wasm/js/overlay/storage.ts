/** The player's settings in `localStorage`, which may be blocked, full or written by anyone. */

import type { Recorder, Settings } from "../types.js";

const VERSION = 1;

/** Gives the recorder the stored settings. For one that cannot be used, the game's stays. */
export function restoreSettings(recorder: Recorder, key: string): void {
  const { enabled, fps, budgetMb, seconds } = read(key);
  for (const setting of [{ enabled }, { fps }, { budgetMb }, { seconds }]) {
    try {
      recorder.configure(setting);
    } catch {
      // The player's next change to it mends it.
    }
  }
}

/** Stores only what changed, since another tab may have changed the rest. */
export function storeSetting(changed: Settings, key: string): void {
  try {
    localStorage.setItem(key, JSON.stringify({ ...read(key), version: VERSION, ...changed }));
  } catch {
    // It still holds until the page closes.
  }
}

function read(key: string): Settings {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "{}") as Settings & { version?: number };
    return stored.version === VERSION ? stored : {};
  } catch {
    // A sandboxed frame throws on any use of localStorage.
    return {};
  }
}
