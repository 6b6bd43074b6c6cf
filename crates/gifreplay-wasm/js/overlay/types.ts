import type { Gif, GifOptions } from "../types.js";

/** Every word that the overlay shows or speaks. One that is left out stays in English. */
export interface OverlayStrings {
  title?: string;
  close?: string;
  preview?: string;
  play?: string;
  pause?: string;
  start?: string;
  end?: string;
  size?: string;
  rate?: string;
  cap?: string;
  noCap?: string;
  settings?: string;
  recording?: string;
  on?: string;
  off?: string;
  captureRate?: string;
  budget?: string;
  estimate?: string;
  save?: string;
  saving?: string;
  cancel?: string;
  saved?: string;
  download?: string;
  share?: string;
  empty?: string;
  disabled?: string;
  seconds?: string;
  fps?: string;
  kilobytes?: string;
  megabytes?: string;
}

/** The options of `createOverlay`. */
export interface OverlayOptions {
  /** The `key` or `code` of the key that opens and closes it, or null for none. Default `"F9"`. */
  key?: string | null | undefined;
  /** Shows a button that opens it: always, or with `"touch"` on touch screens. Default false. */
  button?: boolean | "touch" | undefined;
  /** The seconds that are selected when it opens. Default 10. */
  last?: number | undefined;
  /** Whether recording pauses while it is open, as the game mostly does. Default true. */
  pauseRecording?: boolean | undefined;
  /** Default `"replay.gif"`. */
  fileName?: string | undefined;
  /** How to encode. A function is called each time that the overlay opens. */
  gif?: GifOptions | (() => GifOptions) | undefined;
  /** The `localStorage` key for the player's settings, or null for none. Default `"gifreplay"`. */
  storageKey?: string | null | undefined;
  /** Translations. */
  strings?: OverlayStrings | undefined;
  /** The time to pause the game. */
  onOpen?: (() => void) | undefined;
  onClose?: (() => void) | undefined;
  /** Gets each GIF that the player saves. */
  onSave?: ((gif: Gif) => void) | undefined;
}

/** The trim overlay. */
export interface Overlay {
  readonly isOpen: boolean;
  /** Opens it on a snapshot of the buffer, and resolves once that shows. */
  open(): Promise<void>;
  /** Closes it, and cancels a save that is running. */
  close(): void;
  /** Removes it from the page. The recorder goes on. */
  dispose(): void;
}
