/** One save, from the clip to the player's downloads. It goes on when the overlay closes. */

import { download } from "../download.js";
import type { Clip, Gif, GifOptions, SaveOptions } from "../types.js";
import type { Setup } from "./setup.js";

/** Leaves room for the time within a file system's 255 bytes, in any script. */
const MAX_VALUE_LENGTH = 50;

export class Save {
  /** From 0 to 1. */
  progress = 0;
  onProgress: (() => void) | undefined;
  /** Settles once the file is delivered, or the save fails or is cancelled. */
  readonly done: Promise<Gif & File>;
  private readonly cancelling = new AbortController();

  constructor(source: Pick<Clip, "save">, options: SaveOptions, { fileName, onSave }: Setup) {
    const name = nameOf(fileName, options, options.format ?? "gif");
    const onProgress = (progress: number): void => {
      this.progress = progress;
      this.onProgress?.();
    };
    const { signal } = this.cancelling;
    this.done = source.save({ ...options, signal, onProgress }).then((gif) => {
      const { type, summary } = gif;
      const file = Object.assign(new File([gif], name, { type }), { summary });
      download(file, name);
      // Apart from the save, so that a fault in the game's code is not shown as a failed one.
      if (onSave) queueMicrotask(() => onSave(file));
      return file;
    });
  }

  get isCancelled(): boolean {
    return this.cancelling.signal.aborted;
  }

  cancel(): void {
    this.cancelling.abort();
  }
}

/** One template serves every format, so the file's own extension replaces any that it has. */
export function nameOf(fileName: string, options: GifOptions, extension: string): string {
  return `${expand(fileName.replace(/\.(gif|mp4)$/i, ""), options)}.${extension}`;
}

/** Braces around anything but a variable's name stay as they are. */
function expand(fileName: string, { projectName, variables }: GifOptions): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const values = new Map(
    Object.entries({
      project_name: asPartOfName(projectName ?? document.title) || "replay",
      timestamp: local.slice(0, 19).replace("T", "_").replaceAll(":", "-"),
      ...variables,
    }),
  );
  return fileName.replace(/\{([^{}]+)\}/g, (whole, name: string) =>
    values.has(name) ? asPartOfName(String(values.get(name))) : whole,
  );
}

/** A share sheet refuses a name with characters that the system does not allow in one. */
function asPartOfName(text: string): string {
  const allowed = text.replace(/[\s\p{C}/\\:*?"<>|~]+/gu, " ");
  return Array.from(allowed)
    .slice(0, MAX_VALUE_LENGTH)
    .join("")
    .replace(/^[ .]+|[ .]+$/g, "");
}
