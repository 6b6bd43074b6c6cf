import * as check from "./check.js";
import { GifReplayError } from "./errors.js";
import { hasTag } from "./pixels.js";

/** The browser reads the URL some time after the click, and does not say when. */
const URL_LIFETIME_MS = 60_000;

/** Hands a file to the browser's downloads, by default as `replay.gif` or `replay.mp4`. */
export function download(gif: Blob, fileName?: string): void {
  check.expecting("a Blob (was save() awaited?)", (value) => hasTag(value, "Blob", "File"))(
    gif,
    "gif",
  );
  fileName ??= gif.type === "video/mp4" ? "replay.mp4" : "replay.gif";
  check.text(fileName, "fileName");
  if (typeof document === "undefined") {
    throw new GifReplayError(
      "unsupported",
      "download needs a page: here, write the Blob to a file",
    );
  }
  const url = URL.createObjectURL(gif);
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
  setTimeout(() => {
    URL.revokeObjectURL(url);
  }, URL_LIFETIME_MS);
}
