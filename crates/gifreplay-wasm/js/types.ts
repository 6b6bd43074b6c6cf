/// <reference lib="dom" preserve="true" />

/** RGBA pixels from the top down, four bytes each, with no padding. An `ImageData` is one. */
export interface RawImage {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
}

/** Pixels read back from a clip. `new ImageData(data, width, height)` takes them as they are. */
export interface PreviewFrame extends RawImage {
  readonly data: Uint8ClampedArray<ArrayBuffer>;
}

/** How pictures are scaled. `"nearest"` makes no new colours. */
export type Filter = "smooth" | "nearest";

/** A site that a file is cropped, scaled and limited for. */
export type SizeCap =
  "github" | "discord" | "x" | "mastodon" | "bluesky" | "itch-cover" | "steam" | "shorts";

/** What can be changed while recording. */
export interface Settings {
  /** While false, frames are ignored. Unlike a pause, it empties the buffer. Default true. */
  enabled?: boolean | undefined;
  /** Frames captured a second. Default: a rate near 20 that divides the game's own. */
  fps?: number | undefined;
  /** The buffer's memory budget, in millions of bytes, up to 2000. Default 150. */
  budgetMb?: number | undefined;
  /** How much is kept, if the budget allows. Default 30. */
  seconds?: number | undefined;
}

/** The options of `createRecorder`. */
export interface RecorderOptions extends Settings {
  /**
   * Wider frames are scaled down to this many pixels. By default pixel art is recorded on its own
   * grid, and any other picture with about the pixels of 640x360.
   */
  maxWidth?: number | undefined;
  /** A gap between frames of more than this many seconds counts as one frame. Default 3. */
  maxGap?: number | undefined;
  /** Holds more in the same memory, by giving up precision that a GIF cannot show. */
  compact?: boolean | undefined;
  /** By default pixel art stays exact, and any other picture gets `"smooth"`. */
  filter?: Filter | undefined;
  /**
   * The CSS colour that shows through a transparent canvas. Default: the background colour that
   * the page gives the canvas or what holds it, or else black.
   */
  background?: string | undefined;
  /** `"keep"` records transparency, in place of `background`, for transparent GIFs. Default `"ignore"`. */
  alpha?: "ignore" | "keep" | undefined;
  /**
   * Draws on each captured frame, and not on the screen: a score that the page shows as HTML, say.
   * It works in the pixels of the (first) canvas, whose size it is given.
   */
  hud?:
    | ((context: OffscreenCanvasRenderingContext2D, width: number, height: number) => void)
    | undefined;
  /** Hears once of each problem that no call can throw. Default `console.warn`. */
  onWarning?: ((warning: Error & { readonly code: ErrorCode }) => void) | undefined;
}

/** Which part of a clip to take. Times are seconds. Edits apply in the order listed here. */
export interface Edits {
  /** Keeps only the end. */
  last?: number | undefined;
  /** Cuts off what comes before. */
  start?: number | undefined;
  /** Cuts off what comes after. */
  end?: number | undefined;
  /** Keeps the time around the latest marker of that name. */
  around?: { marker: string; before: number; after: number } | undefined;
  /**
   * Keeps a rectangle, in the pixels of the recording (not of the canvas), or the largest part of
   * a shape such as `"9:16"`.
   */
  crop?:
    { x: number; y: number; width: number; height: number } | `${number}:${number}` | undefined;
  /** Where a shape lies, from 0 (the left or the top) to 1. Default 0.5. */
  cropPosition?: number | undefined;
  /** @internal Crops before trimming, which may change the size of a clip that was resized. */
  cropsFirst?: boolean | undefined;
  /** Scales up or down. Given alone, it keeps the picture's shape. */
  width?: number | undefined;
  /** Scales up or down. Given alone, it keeps the picture's shape. */
  height?: number | undefined;
  /** @internal The size that the player has picked, or else the default one. */
  chosenSize?: { width?: number | undefined; artMultiple?: number | undefined; isVideo?: boolean };
  /** Default: the recorder's. */
  filter?: Filter | undefined;
  /** Makes each pixel a block of this many a side, in place of `width`, `height` and `filter`. */
  enlarge?: number | undefined;
  /** 2 plays twice as fast. */
  speed?: number | undefined;
  /** Lowers the frame rate, and keeps the duration. */
  fps?: number | undefined;
  /** Averages the frames that a lower rate would drop, so that what blinks does not vanish. */
  blend?: boolean | undefined;
  /** Keeps the part that loops best. A number is its shortest length, and `true` is 1. */
  seamless?: boolean | number | undefined;
  /** Hides the seam, by fading the end into the start over this long. */
  crossfade?: number | undefined;
  /** Plays backwards. */
  reverse?: boolean | undefined;
  /** Plays there and back, and shows the frames at the ends once. */
  pingPong?: boolean | undefined;
  /** Shows the last frame for this many seconds longer. */
  hold?: number | undefined;
}

/** The options of `findLoop`: the part of the clip to search. */
export interface LoopOptions extends Pick<Edits, "start" | "end" | "crop" | "cropPosition"> {
  /** @internal As in `Edits`. */
  cropsFirst?: boolean | undefined;
  /** The least that the loop lasts, in seconds. Default 1. */
  shortest?: number | undefined;
  /** Cancels the search, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/** The part of a clip that loops best. Times are seconds. */
export interface FoundLoop {
  readonly start: number;
  readonly end: number;
  /** How well its ends match, from 0 to 1. Under 0.9, a `crossfade` helps. */
  readonly similarity: number;
}

/** A picture laid over every frame. Its alpha is used. */
export interface Watermark {
  /** Raw pixels, or in a browser a loaded image, a bitmap or a canvas. */
  image: RawImage | HTMLImageElement | ImageBitmap | HTMLCanvasElement | OffscreenCanvas;
  /** Without a corner, the picture fills the frame. */
  corner?: "top-left" | "top-right" | "bottom-left" | "bottom-right" | undefined;
  /** From 0 to 1. Default 1 in a corner, and 0.05 when filling the frame. */
  opacity?: number | undefined;
  /** Pixels of this colour are transparent. In Node, write it as `#rrggbb`. */
  colorKey?: string | undefined;
  /** Pixels between a corner watermark and the edges. Default 8. */
  margin?: number | undefined;
  /** Scales a corner watermark to this share of the frame's width. */
  relativeWidth?: number | undefined;
}

/** How a file is encoded. */
export interface GifOptions {
  /** `"mp4"` is a video with sound, and needs a recorder from `gifreplay/video`. Default `"gif"`. */
  format?: "gif" | "mp4" | undefined;
  /** Default `"balanced"`. It does not change a video. */
  preset?: "fast" | "balanced" | "best" | undefined;
  /** From 1 to 100. Lower is smaller, though pixel art may not shrink. Default: the preset's. */
  quality?: number | undefined;
  /** The file is never larger. Quality goes first, then frame rate and resolution. */
  maxBytes?: number | undefined;
  /** A site's shape, size and limits, in place of `maxBytes`. */
  sizeCap?: SizeCap | undefined;
  /** What the cap may not lower. If it cannot then be met, the save rejects. */
  keep?: "size" | "rate" | "both" | undefined;
  /** A number is the plays in all. Default `"forever"`. */
  loop?: "forever" | "once" | number | undefined;
  /**
   * For a recorder made with `alpha: "keep"`, whose GIFs are transparent by default: `"ignore"`, or
   * a colour to lay the frames on. In Node, write it as `#rrggbb`.
   */
  alpha?: "keep" | "ignore" | (string & {}) | undefined;
  /**
   * Text stored in the file. It may use `{project_name}`, `{timestamp}`, `{resolution}`,
   * `{duration}`, `{fps}`, `{frames}` and the names in `variables`.
   */
  comment?: string | undefined;
  /** The game's own values for `comment`. */
  variables?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** Default: the page's title. */
  projectName?: string | undefined;
  /** Default: now, in ISO 8601. */
  timestamp?: string | undefined;
  watermark?: Watermark | undefined;
}

/** The options of `save`. With none, the whole buffer is saved. */
export interface SaveOptions extends Edits, GifOptions {
  /** Cancels the save, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** @internal Keeps the coded segments with the clip, for a save of another trim. */
  keepsSegments?: boolean | undefined;
  /** Hears how far the save is, from 0 up to 1. */
  onProgress?: ((progress: number) => void) | undefined;
}

/** The codecs in a video. One is undefined where that track is missing. */
export interface Codecs {
  readonly video: "h264" | "vp9" | "av1" | undefined;
  readonly sound: "aac" | "opus" | undefined;
}

/** What a file came out as. Under a size cap, this is what was chosen. */
export interface Summary {
  readonly width: number;
  readonly height: number;
  readonly frames: number;
  readonly seconds: number;
  readonly fps: number;
  /** The quality, if it was set or a cap chose one. */
  readonly quality: number | undefined;
  /** What the cap lowered, if anything. */
  readonly lowered?: Omit<Forecast, "bytes">;
  /** Only a video has these. */
  readonly codecs?: Codecs;
  /** What `seamless` found, in the times that the edits before it left. */
  readonly foundLoop?: FoundLoop;
}

/** What a save is expected to come to. Each field but `bytes` is there only if the cap lowers it. */
export interface Forecast {
  /** Over the cap only if nothing is expected to fit. */
  readonly bytes: number;
  readonly width?: number;
  readonly height?: number;
  readonly fps?: number;
  readonly quality?: number;
}

/** A finished file, of type `image/gif` or `video/mp4`. */
export interface Gif extends Blob {
  readonly summary: Summary;
}

/** What the buffer holds. */
export interface Stats {
  /** The packed frames. */
  readonly bytes: number;
  /** What packing needs besides. It counts against the budget too. */
  readonly workingBytes: number;
  /** Frames that have left the buffer, but that a clip or a save still holds. They count too. */
  readonly clipBytes: number;
  /** All of the wasm's memory, which stays at its peak until `dispose`. */
  readonly wasmBytes: number;
  readonly frames: number;
  readonly seconds: number;
  /** Frames that were due but lost: shed, unreadable, or refused while clips held the budget. */
  readonly droppedFrames: number;
  /** Those of the dropped frames that were lost because the worker was behind. */
  readonly shedFrames: number;
}

/** A moment that the game named. */
export interface Marker {
  readonly name: string;
  /** Seconds from the clip's start. */
  readonly time: number;
}

/** A snapshot of the buffer. Its frames count against the budget until it is disposed of. */
export interface Clip {
  readonly width: number;
  readonly height: number;
  readonly seconds: number;
  readonly fps: number;
  /** When each frame starts, in seconds. */
  readonly frameTimes: readonly number[];
  readonly markers: readonly Marker[];
  /**
   * What the overlay's editor needs to offer sizes.
   * @internal
   */
  readonly framing?: readonly number[];
  /** What `seamless` found, in the times that the edits before it left. */
  readonly foundLoop?: FoundLoop;
  /** The picture that shows at a time, for a preview. */
  frameAt(seconds: number, options?: { width?: number | undefined }): Promise<PreviewFrame>;
  /**
   * The pixels of that picture with a crop, a size and a watermark.
   * @internal
   */
  still(seconds: number, options: SaveOptions): Promise<Uint8ClampedArray<ArrayBuffer>>;
  /**
   * The likely size in bytes of `save` with these options, from a sample of its frames. It heeds
   * `signal`, and reports no progress. For a video it encodes two seconds of every twenty.
   */
  estimate(options?: SaveOptions): Promise<number>;
  /** Like `estimate`, and also says what a size cap will lower. */
  forecast(options?: SaveOptions): Promise<Forecast>;
  /** Finds the start and end whose pictures and motion match best, in this clip's times. */
  findLoop(options?: LoopOptions): Promise<FoundLoop>;
  save(options?: SaveOptions): Promise<Gif>;
  dispose(): void;
}

/** A rolling buffer of a game's last seconds. */
export interface Recorder {
  /**
   * Call this every frame, right after drawing. It costs next to nothing unless a frame is due,
   * and never waits: when the worker is behind, the frame is dropped and counted. In a frame with
   * no draw, or while a context is lost, the last picture holds.
   *
   * In a stack, the first canvas is the frame, as sharp as the widest. Each other is drawn where the
   * page shows it, with its CSS opacity and background colour, and is left out while hidden. One that
   * is not on the page covers the frame. A stack or a `hud` costs one more copy of each captured frame.
   *
   * @param canvas The game's canvas, or its stacked canvases from the bottom up.
   * @param timeMs The frame's time on any clock. Default `performance.now()`.
   * @returns Whether a frame was taken.
   */
  capture(
    canvas: HTMLCanvasElement | OffscreenCanvas | readonly (HTMLCanvasElement | OffscreenCanvas)[],
    timeMs?: number,
  ): boolean;
  /**
   * Records raw pixels, ignoring their alpha by default. They are copied before this returns. Await it, and
   * no frame that is due is ever dropped. Otherwise frames are dropped once a budget's worth is queued.
   *
   * @param timeMs The frame's time on any clock. Default `performance.now()`.
   */
  push(image: RawImage, timeMs?: number): Promise<void>;
  /** Encodes what the buffer holds now, while recording goes on. */
  save(options?: SaveOptions): Promise<Gif>;
  /** Takes a snapshot, to preview, estimate and save. */
  clip(edits?: Edits): Promise<Clip>;
  /** Names this moment, for `around` and the overlay's filmstrip. */
  mark(name: string): void;
  /** Ignores frames until `resume`. The pause leaves no gap in the recording. */
  pause(): void;
  resume(): void;
  readonly paused: boolean;
  /** Empties the buffer. */
  clear(): void;
  /** Changes the settings that are given. */
  configure(settings: Settings): void;
  readonly settings: {
    readonly enabled: boolean;
    readonly fps: number;
    readonly budgetMb: number;
    readonly seconds: number;
  };
  /** What this browser can put in a video. Only a recorder from `gifreplay/video` has it. */
  readonly codecs?: Codecs;
  /** @internal Whether the game has given it sound to record. */
  readonly isListening?: boolean;
  /** The buffer's state, once every frame so far is in it. */
  stats(): Promise<Stats>;
  /**
   * Ends the worker, which is the only way to give wasm memory back. Unfinished saves reject, and
   * `capture` does nothing.
   */
  dispose(): Promise<void>;
  /**
   * What the overlay needs to know of the game's screen.
   * @internal
   */
  readonly screen?: {
    /** Whether the browser replaces what is read from a canvas. */
    readonly isScrambled: boolean;
    /** Why nothing is being recorded. */
    readonly problem: { readonly code: ErrorCode } | undefined;
  };
}

/** The kinds of `GifReplayError`. A later release may add some. */
export type ErrorCode =
  /** An option or argument is unknown, mistyped or out of range. */
  | "invalid-option"
  /** This browser, or the page's Content-Security-Policy, cannot run the wasm or make a video. */
  | "unsupported"
  /** Nothing was recorded in that range. */
  | "empty-clip"
  /** The budget cannot hold one frame. */
  | "budget-too-small"
  /** Nothing fits the size cap. `smallestBytes` says what would. */
  | "cannot-fit"
  /** The canvas showed an image from another origin without CORS. */
  | "tainted-canvas"
  /** Reads keep coming back blank: `capture` runs too late. One late layer of a stack goes unnoticed. */
  | "blank-canvas"
  /**
   * The browser changes what is read from a canvas, to foil fingerprinting. Only a warning. Noise in
   * the low bits, as in Brave, makes GIFs larger. Firefox's `resistFingerprinting` replaces the picture.
   */
  | "scrambled-canvas"
  /** No worker could start, so the work runs on the calling thread. Only ever a warning. */
  | "no-worker"
  | "disposed"
  /** The worker stopped, as when memory runs out, or `hud` threw. */
  | "failed";
