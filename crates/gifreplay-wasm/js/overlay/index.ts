import { Control, Row, type Editor } from "#editor";
import * as check from "../check.js";
import { GifReplayError } from "../errors.js";
import type { Recorder, Settings } from "../types.js";
import { element } from "./dom.js";
import { chosenValue, openEditor, quickOptions, withSettings } from "./editor.js";
import {
  containPointer,
  focusedElement,
  routeKeys,
  swallowSecondPress,
  wrapFocus,
} from "./input.js";
import { addLauncher } from "./launcher.js";
import { Panel } from "./panel.js";
import { Save } from "./save.js";
import { Session } from "./session.js";
import { setupOf, type Setup } from "./setup.js";
import { restoreSettings, storeSetting } from "./storage.js";
import { fill } from "./strings.js";
import { Toast } from "./toast.js";
import type { Overlay, OverlayOptions } from "./types.js";

export type * from "./types.js";

/** The build puts the text of styles/ here. */
declare const OVERLAY_CSS: string;

/** Each quick save that waits keeps its frames outside the budget. */
const MAX_QUICK_SAVES = 8;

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
  const setup = setupOf(options);
  if (typeof document === "undefined") {
    throw new GifReplayError("unsupported", "the overlay needs a page");
  }
  return new DialogOverlay(recorder, setup);
}

/** One opening, and what to do or undo when it closes. */
interface Visit {
  panel?: Panel;
  resumes: boolean;
  locked: Element | null;
  focused: HTMLElement | null;
  /** The player's new settings. Some cut the replay short, so they wait in case of second thoughts. */
  settings: Settings;
  hasStaleSettings?: boolean;
}

/** A modal dialog is in the top layer, so it shows over anything, a fullscreen canvas included. */
class DialogOverlay implements Overlay {
  private readonly host = document.createElement("gifreplay-overlay");
  private readonly root = this.host.attachShadow({ mode: "open" });
  private readonly dialog = element("dialog");
  private readonly disposal = new AbortController();
  private readonly toast: Toast;
  private visit: Visit | undefined;
  private quickSaves = 0;
  /** The latest editor, whose choices the next one keeps. */
  private editor: Editor | undefined;
  /** What the buffer held then. While that stays the same, so does the trim. */
  private footage = "";
  /** A save that has outlasted its opening. */
  private running: Save | undefined;
  private readonly gamesSettings: Recorder["settings"];

  constructor(
    private readonly recorder: Recorder,
    private readonly setup: Setup,
  ) {
    const { key, quickSaveKey, button, storageKey, strings } = setup;
    const { signal } = this.disposal;
    this.gamesSettings = { ...recorder.settings };
    if (storageKey !== null) {
      restoreSettings(recorder, storageKey);
      // Another tab has changed one. It must not shorten a replay that the player is looking at.
      const follow = ({ key }: StorageEvent): void => {
        if (key !== storageKey) return;
        if (this.visit) this.visit.hasStaleSettings = true;
        else restoreSettings(recorder, storageKey);
      };
      window.addEventListener("storage", follow, { signal });
    }

    // Unlike a style element, a constructed sheet is allowed by any Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(OVERLAY_CSS);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.dialog);
    this.attach();
    this.toast = new Toast(this.root, strings, signal);
    this.dialog.setAttribute("aria-label", strings.title);
    // A phone's Back gesture closes the dialog by itself.
    this.dialog.addEventListener("close", () => {
      if (!this.dialog.open) this.close();
    });
    this.dialog.addEventListener("click", (click) => {
      if (!this.dialog.open) swallowSecondPress(this.dialog, click);
    });
    containPointer(this.host);
    const toggle = () => this.toggle();
    const quickSave = () => void this.quickSave().catch(reportError);
    const hotkeys = [
      { key, action: toggle },
      { key: quickSaveKey, action: quickSave },
    ];
    routeKeys(this, hotkeys, signal);
    if (button) addLauncher(this.root, strings.title, button === "touch", toggle, signal);
  }

  get isOpen(): boolean {
    return this.visit !== undefined;
  }

  async open(): Promise<void> {
    if (this.visit || this.disposal.signal.aborted) return;
    const { recorder, setup } = this;
    const resumes = setup.pauseRecording && !recorder.paused;
    const visit = {
      resumes,
      locked: document.pointerLockElement,
      focused: focusedElement(),
      settings: {},
    };
    this.visit = visit;
    try {
      if (resumes) recorder.pause();
      if (visit.locked) document.exitPointerLock();
      this.attach();
      this.dialog.showModal();
      setup.onOpen?.();
      await this.fill(visit);
    } catch (error) {
      if (this.visit === visit) this.close();
      throw error;
    }
  }

  close(): void {
    const { visit, recorder } = this;
    if (!visit) return;
    this.visit = undefined;
    visit.panel?.stop();
    const session = visit.panel?.session;
    session?.end();
    this.dialog.close();
    this.dialog.replaceChildren();
    if (session?.save && session.save !== this.running) void this.outlast(session.save);
    recorder.configure(visit.settings);
    const { storageKey } = this.setup;
    if (visit.hasStaleSettings && storageKey !== null) restoreSettings(recorder, storageKey);
    if (visit.resumes) recorder.resume();
    visit.focused?.focus({ preventScroll: true });
    // A browser may refuse, and then the game's own "click to play" takes over.
    if (visit.locked) Promise.resolve(visit.locked.requestPointerLock()).catch(() => undefined);
    this.setup.onClose?.();
  }

  dispose(): void {
    this.close();
    this.disposal.abort();
    this.host.remove();
  }

  onKey(event: KeyboardEvent): boolean {
    const panel = this.visit?.panel;
    // A held key would go on from Save to Cancel and back, or from Cancel to closing.
    if (event.repeat && ["Enter", " ", "Escape"].includes(event.key)) return true;
    if (event.key === "Tab") return wrapFocus(this.dialog, this.root.activeElement, event.shiftKey);
    if (event.key !== "Escape") return panel?.onKey(event, this.root.activeElement) ?? false;
    if (panel) panel.back();
    else this.close();
    return true;
  }

  private async outlast(save: Save): Promise<void> {
    this.running = save;
    await this.toast.follow(save);
    if (this.running === save) this.running = undefined;
  }

  private toggle(): void {
    if (this.isOpen) this.close();
    else this.open().catch(reportError);
  }

  private async quickSave(): Promise<void> {
    if (this.visit) return this.visit.panel?.session.click(Control.Save);
    const { recorder, setup, toast } = this;
    this.attach();
    if (!recorder.settings.enabled) {
      toast.showProblem(setup.strings.disabled);
      return;
    }
    if (this.quickSaves >= MAX_QUICK_SAVES) {
      toast.showProblem(fill(setup.strings.saveFailed, setup.strings.tooManySaves));
      return;
    }
    this.quickSaves++;
    try {
      const options = { ...setup.gif(), ...(await quickOptions(recorder, setup, this.editor)) };
      await toast.follow(new Save(recorder, options, setup));
    } finally {
      this.quickSaves--;
    }
  }

  private async fill(visit: Visit): Promise<void> {
    const { recorder, setup } = this;
    const gif = setup.gif();
    const clip = await recorder.clip();
    try {
      const footage = [(await recorder.stats()).bytes, clip.frameTimes].join();
      let editor = await openEditor(recorder, clip, setup, this.editor);
      if (this.visit !== visit) return;
      const { running } = this;
      const isSame = footage === this.footage;
      editor = withSettings(editor, this.gamesSettings, recorder.settings);
      if (this.editor && isSame) editor = editor.withTrimOf(this.editor);
      if (running) editor = editor.withRunningSave(isSame);
      [this.editor, this.footage] = [editor, footage];
      const canEncodeVideo = recorder.codecs?.video !== undefined;
      const session = new Session(editor, clip, setup, gif, canEncodeVideo, () => this.close());
      if (running) void session.follow(running);
      const onSetting = (row: Row) => this.applySetting(visit, row, chosenValue(editor, row));
      visit.panel = new Panel(session, recorder, onSetting);
      this.dialog.append(visit.panel.element);
      visit.panel.start();
    } finally {
      if (!visit.panel) clip.dispose();
    }
  }

  private applySetting(visit: Visit, row: Row, value: number): void {
    const { storageKey } = this.setup;
    const isSwitch = row === Row.Recording;
    const amount = row === Row.Budget ? "budgetMb" : row === Row.Length ? "seconds" : "fps";
    const changed = isSwitch ? { enabled: value > 0 } : { [amount]: value };
    if (storageKey !== null) storeSetting(changed, storageKey);
    Object.assign(visit.settings, changed);
  }

  /** Some games replace the body's children, and a script in the head runs before there is one. */
  private attach(): void {
    if (!this.host.isConnected) document.documentElement.append(this.host);
  }
}
