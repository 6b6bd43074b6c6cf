import instantiate from "#editor";
import * as check from "../check.js";
import { GifReplayError } from "../errors.js";
import { checkGifOptions } from "../options.js";
import type { Recorder } from "../types.js";
import { wasmLoader } from "../wasm.js";
import { element } from "./dom.js";
import { containPointer, routeKeys } from "./input.js";
import { addLauncher } from "./launcher.js";
import { Panel } from "./panel.js";
import { restoreSettings, storeSettings } from "./storage.js";
import { ENGLISH, type Strings } from "./strings.js";
import type { Overlay, OverlayOptions } from "./types.js";

export type * from "./types.js";

/** The build puts the text of styles/ here. */
declare const OVERLAY_CSS: string;
declare const EDITOR_WASM: string;

const loadWasm = wasmLoader(EDITOR_WASM, instantiate);

const textOrNull = check.expecting("a string or null", (v) => v === null || typeof v === "string");

const checkOptions = check.object<OverlayOptions>({
  key: textOrNull,
  button: check.oneOf(true, false, "touch"),
  last: check.positive,
  pauseRecording: check.flag,
  fileName: check.text,
  gif: (value, name) => {
    if (typeof value !== "function") checkGifOptions(value, name);
  },
  storageKey: textOrNull,
  strings: check.object(Object.fromEntries(Object.keys(ENGLISH).map((key) => [key, check.text]))),
  onOpen: check.callback,
  onClose: check.callback,
  onSave: check.callback,
});

const checkRecorder = check.expecting(
  "a recorder (was createRecorder() awaited?)",
  (value) => "clip" in Object(value),
);

/**
 * Adds the trim overlay to the page, and gives the recorder the player's stored settings.
 *
 * ```ts
 * createOverlay(recorder, { onOpen: () => game.pause(), onClose: () => game.resume() });
 * ```
 */
export function createOverlay(recorder: Recorder, options: OverlayOptions = {}): Overlay {
  checkRecorder(recorder, "recorder");
  checkOptions(options, "options");
  if (typeof document === "undefined") {
    throw new GifReplayError("unsupported", "the overlay needs a page");
  }
  return new DialogOverlay(recorder, options);
}

/** A modal dialog is in the top layer, so it shows over anything, a fullscreen canvas included. */
class DialogOverlay implements Overlay {
  private readonly host = document.createElement("gifreplay-overlay");
  private readonly root = this.host.attachShadow({ mode: "open" });
  private readonly dialog = element("dialog");
  private readonly disposal = new AbortController();
  private readonly strings: Strings;
  private readonly storageKey: string | null;
  /** What to undo on closing. It is there while the overlay is open. */
  private visit: { panel?: Panel; resumes: boolean; locked: Element | null } | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly options: OverlayOptions,
  ) {
    const { key = "F9", button = false, storageKey = "gifreplay" } = options;
    const { signal } = this.disposal;
    this.strings = { ...ENGLISH, ...options.strings };
    this.storageKey = storageKey;
    if (storageKey !== null) restoreSettings(recorder, storageKey);

    // Unlike a style element, a constructed sheet is allowed by any Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(OVERLAY_CSS);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.dialog);
    this.attach();
    this.dialog.setAttribute("aria-label", this.strings.title);
    // A phone's Back gesture closes the dialog by itself.
    this.dialog.addEventListener("close", () => {
      if (!this.dialog.open) this.close();
    });
    containPointer(this.host);
    routeKeys(this, key, signal);
    if (button) {
      addLauncher(this.root, this.strings.title, button === "touch", () => this.toggle(), signal);
    }
  }

  get isOpen(): boolean {
    return this.visit !== undefined;
  }

  async open(): Promise<void> {
    if (this.visit || this.disposal.signal.aborted) return;
    const { recorder, options } = this;
    const resumes = (options.pauseRecording ?? true) && !recorder.paused;
    const visit = (this.visit = { resumes, locked: document.pointerLockElement });
    try {
      if (resumes) recorder.pause();
      if (visit.locked) document.exitPointerLock();
      this.attach();
      this.dialog.showModal();
      options.onOpen?.();
      await this.fill(visit);
    } catch (error) {
      if (this.visit === visit) this.close();
      throw error;
    }
  }

  close(): void {
    const { visit } = this;
    if (!visit) return;
    this.visit = undefined;
    visit.panel?.stop();
    this.dialog.close();
    this.dialog.replaceChildren();
    if (visit.resumes) this.recorder.resume();
    // A browser may refuse, and then the game's own "click to play" takes over.
    if (visit.locked) Promise.resolve(visit.locked.requestPointerLock()).catch(() => undefined);
    this.options.onClose?.();
  }

  dispose(): void {
    this.close();
    this.disposal.abort();
    this.host.remove();
  }

  toggle(): void {
    if (this.isOpen) this.close();
    else this.open().catch(reportError);
  }

  onKey(event: KeyboardEvent): boolean {
    const trimmer = this.visit?.panel?.trimmer;
    if (event.key === "Escape") {
      if (!event.repeat && !trimmer?.cancel()) this.close();
      return true;
    }
    if (event.key === "Tab") return this.wrapFocus(event.shiftKey);
    // A held Enter would go on from Save to Cancel and back.
    if (event.key === "Enter" && event.repeat) return true;
    return trimmer?.timeline.onKey(event, this.root.activeElement) ?? false;
  }

  private async fill(visit: NonNullable<DialogOverlay["visit"]>): Promise<void> {
    const { recorder, strings, storageKey } = this;
    const { last = 10, fileName = "replay.gif", gif = {}, onSave } = this.options;
    const gifOptions = typeof gif === "function" ? gif() : gif;
    checkGifOptions(gifOptions, "gif");
    await loadWasm();
    const clip = await recorder.clip();
    if (this.visit !== visit) {
      clip.dispose();
      return;
    }
    visit.panel = new Panel(clip, {
      ...{ strings, fileName, last, onSave },
      gif: gifOptions,
      settings: recorder.settings,
      onSettings: (settings) => {
        recorder.configure(settings);
        if (storageKey !== null) storeSettings(settings, storageKey);
      },
      onClose: () => this.close(),
    });
    this.dialog.append(visit.panel.element);
    visit.panel.start();
  }

  /** Keeps Tab from leaving for the browser's own controls, or for the page around an iframe. */
  private wrapFocus(isBackwards: boolean): boolean {
    const selector = "button, input:checked:enabled, [tabindex]";
    const stops = [...this.dialog.querySelectorAll<HTMLElement>(selector)].filter(
      (stop) => stop.offsetParent !== null,
    );
    if (isBackwards) stops.reverse();
    if (this.root.activeElement !== stops.at(-1)) return false;
    stops[0]?.focus();
    return true;
  }

  /** Some games replace the body's children, and a script in the head runs before there is one. */
  private attach(): void {
    if (!this.host.isConnected) document.documentElement.append(this.host);
  }
}
