import type { Link } from "./engine/link.js";
import { checkSaveOptions, plainEdits, plainGifOptions } from "./options.js";
import type { Gif, SaveOptions } from "./types.js";

/** Chunks are folded into Blobs of about this size, so that no one task copies a whole file. */
const FOLD_BYTES = 1 << 20;

/** Saves a clip, or with no `clipId` the buffer as it is now. */
export async function save(
  link: Link,
  clipId: number | undefined,
  options: SaveOptions,
): Promise<Gif> {
  checkSaveOptions(options, "options");
  const { onProgress, signal } = options;
  signal?.throwIfAborted();
  const saveId = link.newId();
  const running = link.call("save", saveId, clipId, plainEdits(options), plainGifOptions(options));

  const folded: Blob[] = [];
  let loose: Uint8Array<ArrayBuffer>[] = [];
  let onAbort = (): void => undefined;
  const interrupted = new Promise<never>((_, reject: (reason: unknown) => void) => {
    const stop = (reason: unknown): void => {
      reject(reason);
      link.receivers.delete(saveId);
      link.call("cancel", saveId).catch(() => undefined);
    };
    onAbort = () => {
      stop(signal?.reason);
    };
    link.receivers.set(saveId, ({ bytes, progress }) => {
      if (bytes.length > 0) loose.push(bytes);
      if (loose.reduce((sum, part) => sum + part.length, 0) >= FOLD_BYTES) {
        folded.push(new Blob(loose));
        loose = [];
      }
      try {
        onProgress?.(progress);
      } catch (error) {
        stop(error);
      }
    });
  });
  signal?.addEventListener("abort", onAbort);
  try {
    const summary = await Promise.race([interrupted, running]);
    return Object.assign(new Blob([...folded, ...loose], { type: "image/gif" }), {
      summary,
    }) as Gif;
  } finally {
    signal?.removeEventListener("abort", onAbort);
    link.receivers.delete(saveId);
  }
}
