import type { Gif, GifOptions, SizeCap } from "../types.js";

/**
 * Every word that the overlay shows or speaks. One that is left out stays in English. Where a
 * text has `{}`, a value goes there.
 */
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
  length?: string;
  estimate?: string;
  /** In place of `estimate`, once the size is exact. */
  fileSize?: string;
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
  options?: string;
  shape?: string;
  asRecorded?: string;
  crop?: string;
  speed?: string;
  loop?: string;
  asItIs?: string;
  findLoop?: string;
  pingPong?: string;
  findingLoop?: string;
  /** "Loop found: {}% match" */
  loopFound?: string;
  noLoop?: string;
  /** "The limit will lower this to about {}" */
  capLowers?: string;
  capLowersQuality?: string;
  /** "The limit lowered this to {}" */
  capLowered?: string;
  capLoweredQuality?: string;
  overCap?: string;
  /** "Only {} could be recorded" */
  fewFrames?: string;
  /** "{} frames" */
  frames?: string;
  dragHint?: string;
  /** "Could not save: {}" */
  saveFailed?: string;
  tooManySaves?: string;
  shareFailed?: string;
  /** "That did not work: {}" */
  actionFailed?: string;
  scrambled?: string;
  tainted?: string;
  blank?: string;
  format?: string;
  gif?: string;
  video?: string;
  saveVideo?: string;
  saveStill?: string;
  noVideo?: string;
  noSound?: string;
  /** "This browser saves videos as {}, which some sites refuse" */
  rareCodecs?: string;
}

/** A size cap of the game's own, such as its forum's. */
export interface OverlayCap {
  name: string;
  maxBytes: number;
  /** The size that it wants, if any. Give both or neither. */
  width?: number | undefined;
  height?: number | undefined;
}

/** A button of the game's own, such as Upload. It shows once a file is saved. */
export interface OverlayAction {
  label: string;
  /**
   * The button waits for a promise. A string that it gives is shown to the player, and so is the
   * message of an error that it throws.
   */
  run: (gif: Gif & File) => unknown;
}

/** The options of `createOverlay`. */
export interface OverlayOptions {
  /** The `key` or `code` of the key that opens and closes it, or null for none. Default `"F9"`. */
  key?: string | null | undefined;
  /** A key that saves the `last` seconds without opening it. Default none. */
  quickSaveKey?: string | null | undefined;
  /** Shows a button that opens it: always, or with `"touch"` on touch screens. Default false. */
  button?: boolean | "touch" | undefined;
  /** The seconds that are selected when it opens, and that a quick save keeps. Default 8. */
  last?: number | undefined;
  /** Whether recording pauses while it is open, as the game mostly does. Default true. */
  pauseRecording?: boolean | undefined;
  /**
   * It may use `{project_name}`, `{timestamp}` and the names in `gif.variables`. Default
   * `"{project_name}-{timestamp}.gif"`. A video's name ends in `.mp4` instead.
   */
  fileName?: string | undefined;
  /**
   * How to encode, but for `format`, which the player picks. A function is called at each opening
   * and each quick save.
   */
  gif?: GifOptions | (() => GifOptions) | undefined;
  /** Offered ahead of the sites' caps. One that the player picks replaces the cap in `gif`. */
  caps?: readonly OverlayCap[] | undefined;
  /** The built-in sites to offer. Default all. */
  sites?: readonly SizeCap[] | undefined;
  action?: OverlayAction | undefined;
  /** The `localStorage` key for the player's settings, or null for none. Default `"gifreplay"`. */
  storageKey?: string | null | undefined;
  /** Translations. */
  strings?: OverlayStrings | undefined;
  /** The time to pause the game. */
  onOpen?: (() => void) | undefined;
  onClose?: (() => void) | undefined;
  /** Gets each GIF or video that the player saves, even after the overlay has closed. */
  onSave?: ((gif: Gif & File) => void) | undefined;
}

/** The trim overlay. */
export interface Overlay {
  readonly isOpen: boolean;
  /** Opens it on a snapshot of the buffer, and resolves once that shows. */
  open(): Promise<void>;
  /** Closes it. A save that is running goes on, and is downloaded when it ends. */
  close(): void;
  /** Removes it from the page. The recorder goes on. */
  dispose(): void;
}
