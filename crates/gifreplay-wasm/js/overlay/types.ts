import type { Gif, GifOptions, SizeCap } from "../types.js";
import type { Strings } from "./strings.js";

/**
 * Every word that the overlay shows or speaks. One that is left out stays in English. Where a
 * text has `{}`, a value goes there.
 */
export type OverlayStrings = { [Key in keyof Strings]?: string | undefined };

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
   * `"{project_name}-{timestamp}"`. The format's extension is added, in place of any `.gif` or `.mp4`.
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
