/**
 * The script tag, which records a game that knows nothing of it. All that has to come before the
 * game's own code is done at once, with no `await`.
 */

import { toFailure } from "../errors.js";
import { createOverlay, type OverlayOptions } from "../overlay/index.js";
import { reserveKeys } from "../overlay/input.js";
import { setupOf } from "../overlay/setup.js";
import { createRecorder } from "../recorder.js";
import type { GifOptions, Recorder, RecorderOptions } from "../types.js";
import { readAttributes, type Attributes, type LinkedWatermark } from "./attributes.js";
import { Clocks } from "./clocks.js";
import { Finder } from "./finder.js";
import { atEndOfFrames } from "./frames.js";
import { GifReplay, type Running } from "./global.js";
import { loadVideo } from "./loan.js";
import { Sounds } from "./sounds.js";
import { Timers } from "./timers.js";

/** A part of the game that stands still under the overlay. */
interface Holdable {
  hold(): void;
  release(): void;
}

const script = document.currentScript;
const warn = (text: string) => console.warn(`gifreplay: ${text}`);

async function start(global: GifReplay, signal: AbortSignal): Promise<Running> {
  const attributes = readAttributes(script?.dataset ?? {}, warn);
  const { tag, gif } = attributes;
  global.variables = { ...gif.variables };
  reserveKeys(signal);
  // A game that cancels every press keeps its frame from getting the focus, and so the keys.
  window.addEventListener("pointerdown", () => window.focus(), { capture: true, signal });
  const finder = new Finder(signal);
  const sounds = new Sounds(tag.video, signal);
  const clocks = tag.pause && new Clocks(signal);
  const held = clocks ? [clocks, new Timers(clocks, signal), sounds] : [];
  const options = overlayOptions(attributes, global, held);
  const setup = setupOf(options);
  // A wrong combination shows now, and not at the first save.
  setup.gif();
  if (tag.watermark) void addWatermark(gif, tag.watermark);

  const recorder = await startRecorder(attributes, sounds);
  signal.addEventListener("abort", () => void recorder.dispose());
  const overlay = createOverlay(recorder, options);
  atEndOfFrames((timeMs) => {
    const canvases = finder.endFrame(timeMs);
    if (canvases.length > 0) recorder.capture(canvases, timeMs);
  }, signal);
  return { recorder, overlay, setup };
}

async function startRecorder({ recorder, tag }: Attributes, sounds: Sounds): Promise<Recorder> {
  const options: RecorderOptions = {
    ...recorder,
    onWarning({ code, message }) {
      // The tag never reads too late, so a blank picture is what the game drew.
      if (code !== "blank-canvas") warn(message);
    },
  };
  const withoutVideo = (error: unknown) => {
    warn(`${toFailure(error).message}. Only GIFs can be saved`);
    return createRecorder;
  };
  const create = tag.video && (await loadVideo(script?.nonce ?? "").catch(withoutVideo));
  return create ? create(options, sounds) : createRecorder(options);
}

function overlayOptions(given: Attributes, global: GifReplay, held: Holdable[]): OverlayOptions {
  return {
    ...given.overlay,
    gif: () => ({ ...given.gif, variables: global.variables }),
    onOpen() {
      for (const part of held) part.hold();
      global.dispatchEvent(new Event("open"));
    },
    onClose() {
      for (const part of held) part.release();
      global.dispatchEvent(new Event("close"));
    },
    onSave: (detail) => global.dispatchEvent(new CustomEvent("save", { detail })),
  };
}

async function addWatermark(gif: GifOptions, watermark: LinkedWatermark): Promise<void> {
  // Without CORS, a picture from another site would fail every save.
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: watermark.image });
  try {
    await image.decode();
    gif.watermark = { ...watermark, image };
  } catch {
    warn(`the image of data-watermark did not load: ${watermark.image.slice(0, 200)}`);
  }
}

// An element with this id would also be `window.gifreplay`, but not as the window's own.
if (!Object.hasOwn(window, "gifreplay")) {
  const undoing = new AbortController();
  const gifreplay = new GifReplay((global) =>
    start(global, undoing.signal).catch((error: unknown) => {
      undoing.abort();
      warn(`instant replay is off: ${toFailure(error).message}`);
      return undefined;
    }),
  );
  Object.assign(window, { gifreplay });
}
