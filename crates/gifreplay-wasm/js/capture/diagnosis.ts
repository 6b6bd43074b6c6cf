/** Works out why captures go wrong, and says what to do about it. */

import { Reading } from "#core";
import { GifReplayError, toFailure } from "../errors.js";
import type { Scrambling } from "./scrambling.js";

/** Games start on a black screen more often than on a transparent one, and for longer. */
const BLANKS_BEFORE_WARNING = { transparent: 8, black: 20 };

const BLANK =
  "the canvas keeps reading back blank. Unless the game is showing nothing, capture() runs too " +
  "late: a WebGL or WebGPU canvas is cleared once it is presented. Call capture() right after " +
  "drawing, with no await or timer between, or create the context with preserveDrawingBuffer: true";

const TAINTED =
  "the canvas is tainted, so it cannot be read: it has shown an image or a video from another " +
  'origin. Set crossOrigin = "anonymous" on those before they load, and serve them with an ' +
  "Access-Control-Allow-Origin header";

const SCRAMBLED: Record<Scrambling, string> = {
  noise:
    "this browser's fingerprinting protection adds noise to what is read from a canvas, as Brave " +
    "and Firefox's private windows do. GIFs will be larger, the buffer will hold less, and pixel " +
    "art will not be exact, until the player turns that protection off for this site",
  replaced:
    "this browser's fingerprinting protection replaces what is read from a canvas, as Firefox's " +
    "privacy.resistFingerprinting and Tor Browser do. GIFs will not show the game until the " +
    "player turns that protection off for this site",
};

const blankCanvas = () => new GifReplayError("blank-canvas", BLANK);

export class Diagnosis {
  private blanks = 0;
  private hasRead = false;
  private hasSeenPicture = false;

  constructor(private readonly warn: (warning: GifReplayError) => void) {}

  /** Why nothing is recorded, if every read so far was blank. */
  get blankness(): GifReplayError | undefined {
    return this.hasRead && !this.hasSeenPicture ? blankCanvas() : undefined;
  }

  /** A blank read that cannot be late is a game that shows nothing yet, as while it loads. */
  saw(reading: Reading, mayBeLate: boolean): void {
    this.blanks = reading === Reading.Picture || !mayBeLate ? 0 : this.blanks + 1;
    this.hasRead = true;
    this.hasSeenPicture ||= reading === Reading.Picture;
    // Once a canvas has shown that it can be read, black is what the game drew.
    if (this.hasSeenPicture && reading !== Reading.Transparent) return;
    const { transparent, black } = BLANKS_BEFORE_WARNING;
    if (this.blanks >= (reading === Reading.Black ? black : transparent)) this.warn(blankCanvas());
  }

  found(scrambling: Scrambling | undefined): void {
    if (scrambling) this.warn(new GifReplayError("scrambled-canvas", SCRAMBLED[scrambling]));
  }

  /** Returns the cause of a failed capture, unless it is one that passes, like a lost context. */
  static explain(error: unknown): GifReplayError | undefined {
    if (error instanceof GifReplayError) {
      const isTaint = error.code === "failed" && /taint|insecure/i.test(error.message);
      return isTaint ? new GifReplayError("tainted-canvas", TAINTED) : error;
    }
    const { name } = Object(error) as Partial<Error>;
    // A tainted canvas gives a bitmap, which then refuses to leave the page.
    if (name === "SecurityError" || name === "DataCloneError") {
      return new GifReplayError("tainted-canvas", TAINTED);
    }
    if (name === "InvalidStateError" || name === "AbortError") return undefined;
    return new GifReplayError("failed", `the canvas cannot be read: ${toFailure(error).message}`);
  }
}
