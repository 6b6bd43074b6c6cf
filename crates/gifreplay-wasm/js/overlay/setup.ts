/** Checks the options of `createOverlay`, and fills in their defaults. */

import * as check from "../check.js";
import { checkGifOptions, SITES } from "../options.js";
import type { GifOptions } from "../types.js";
import { ENGLISH } from "./strings.js";
import type { OverlayAction, OverlayCap, OverlayOptions } from "./types.js";

export type Setup = ReturnType<typeof setupOf>;

const textOrNull = check.expecting("a string or null", (v) => v === null || typeof v === "string");

const CAP: check.Checks<OverlayCap> = {
  name: check.text,
  maxBytes: check.byteCount,
  width: check.side,
  height: check.side,
};

const checkCap: check.Check = (value, name) => {
  const { width, height } = Object(value) as OverlayCap;
  const sides = (width ?? height) === undefined ? [] : (["width", "height"] as const);
  check.object(CAP, ["name", "maxBytes", ...sides])(value, name);
};

const arrayOf =
  (checkEach: check.Check): check.Check =>
  (value, name) => {
    check.expecting("an array", Array.isArray)(value, name);
    for (const [index, each] of (value as unknown[]).entries())
      checkEach(each, `${name}[${index}]`);
  };

export const OVERLAY: check.Checks<OverlayOptions> = {
  key: textOrNull,
  quickSaveKey: textOrNull,
  button: check.oneOf(true, false, "touch"),
  last: check.positive,
  pauseRecording: check.flag,
  fileName: check.text,
  gif: (value, name) => {
    if (typeof value !== "function") checkGifOptions(value, name);
  },
  caps: arrayOf(checkCap),
  sites: arrayOf(check.oneOf(...SITES)),
  action: check.object<OverlayAction>({ label: check.text, run: check.callback }, ["label", "run"]),
  storageKey: textOrNull,
  strings: check.object(Object.fromEntries(Object.keys(ENGLISH).map((key) => [key, check.text]))),
  onOpen: check.callback,
  onClose: check.callback,
  onSave: check.callback,
};

export function setupOf(options: OverlayOptions) {
  check.object(OVERLAY)(options, "options");
  const { key = "F9", quickSaveKey = null, button = false, pauseRecording = true } = options;
  const { last = 8, fileName = "{project_name}-{timestamp}", gif = {}, caps = [] } = options;
  const { storageKey = "gifreplay", sites = SITES, action, onOpen, onClose, onSave } = options;
  if (key !== null && key.toLowerCase() === quickSaveKey?.toLowerCase()) {
    throw check.invalid("quickSaveKey", `${key} already opens the overlay`);
  }
  const translated = Object.entries(options.strings ?? {}).filter(([, text]) => text !== undefined);
  return {
    ...{ key, quickSaveKey, button, pauseRecording, last, fileName, caps, storageKey },
    ...{ sites, action, onOpen, onClose, onSave },
    strings: { ...ENGLISH, ...Object.fromEntries(translated) },
    /** The game's options as they are now. */
    gif(): GifOptions {
      const now = typeof gif === "function" ? gif() : gif;
      checkGifOptions(now, "gif");
      return now;
    },
  };
}
