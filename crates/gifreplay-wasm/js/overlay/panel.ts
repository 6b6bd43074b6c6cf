/** What the dialog holds, from one opening to its close. It draws a session on every frame. */

import { Control, Key, Phase, Row } from "#editor";
import type { Recorder } from "../types.js";
import { Choices, type RowName } from "./choices.js";
import { button, element, icon, labelled, setText, toggle } from "./dom.js";
import { chosenValue } from "./editor.js";
import { Footer } from "./footer.js";
import { obstacleOf } from "./obstacle.js";
import type { Session } from "./session.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

/** What a key means on a handle or the crop: alone, and with Shift. */
const KEYS: Partial<Record<string, [Key, Key?]>> = {
  ArrowLeft: [Key.Left, Key.SecondBack],
  ArrowDown: [Key.Left, Key.SecondBack],
  ArrowRight: [Key.Right, Key.SecondForward],
  ArrowUp: [Key.Right, Key.SecondForward],
  PageUp: [Key.PreviousMarker],
  PageDown: [Key.NextMarker],
  Home: [Key.First],
  End: [Key.Last],
};

/** On the crop, an arrow points the way that it moves. */
const CROP_KEYS: typeof KEYS = { ...KEYS, ArrowUp: [Key.Left], ArrowDown: [Key.Right] };

/** Each row by its name in a theme. */
const OPTIONS = {
  shape: "shape",
  speed: "speed",
  loop: "loop",
  size: "size",
  rate: "rate",
  site: "cap",
} as const;
const SETTINGS = {
  recording: "recording",
  "capture-rate": "captureRate",
  memory: "budget",
  length: "length",
} as const;

function offered(rows: Record<string, RowName>): RowName[] {
  const hidden = getComputedStyle(document.documentElement).getPropertyValue(
    "--gifreplay-hidden-rows",
  );
  return Object.entries(rows).flatMap(([name, row]) =>
    hidden.split(/[\s"']+/).includes(name) ? [] : [row],
  );
}

export class Panel {
  readonly element = element("div", "panel");
  private readonly close: HTMLElement;
  private readonly notice = element("p", "notice");
  /** The rows of options, each with the button that shows it. */
  private readonly drawers = new Map<Choices, HTMLButtonElement>();
  /** An empty clip has none of these, and shows only the settings. */
  private readonly trimmer: { stage: Stage; timeline: Timeline; footer: Footer } | undefined;
  /** GIF or Video, in a game that has enabled video. */
  private readonly format: Choices | undefined;
  private animation = 0;
  private phase = Phase.Editing;

  constructor(
    readonly session: Session,
    private readonly recorder: Recorder,
    onSetting: (row: Row) => void,
  ) {
    const { clip, setup } = session;
    const { strings } = setup;
    const onClose = () => session.click(Control.Close);
    this.close = labelled(button("round", onClose, icon("close")), strings.close);
    const title = element("h2", "", {}, icon("replay"), element("span", "", {}, strings.title));
    const settings = new Choices(session, offered(SETTINGS), onSetting);
    const settingsButton = this.addDrawer(settings, "round", icon("settings"));
    if (clip.frameTimes.length === 0) {
      this.element.classList.add("empty");
      const header = element("header", "", {}, title, this.close);
      this.element.append(header, this.notice, settings.element);
      return;
    }

    const options = new Choices(session, offered(OPTIONS));
    options.element.append(button("pill", () => session.click(Control.Still), strings.saveStill));
    const optionsButton = this.addDrawer(options, "pill", icon("options"), strings.options);
    const buttons: HTMLElement[] = [
      optionsButton,
      labelled(settingsButton, strings.settings),
      this.close,
    ];
    if (recorder.codecs) {
      this.format = new Choices(session, ["format"]);
      this.format.element.className = "switch";
      buttons.unshift(this.format.element);
    }
    const [stage, timeline] = [new Stage(session), new Timeline(session)];
    const footer = new Footer(session, recorder);
    this.trimmer = { stage, timeline, footer };
    this.element.style.setProperty("--shape", String(clip.width / clip.height));
    this.element.append(
      element("header", "", {}, title, element("div", "tools", {}, ...buttons)),
      ...[stage, timeline, options, settings, footer].map((part) => part.element),
      footer.notes,
    );
    this.openDrawer(undefined);
  }

  /** Call this once the element is on the page. */
  start(): void {
    const onFrame = (): void => {
      this.animation = requestAnimationFrame(onFrame);
      this.session.tick();
      this.update();
    };
    this.update();
    this.trimmer?.timeline.start();
    (this.trimmer?.footer ?? this.close).focus();
    this.animation = requestAnimationFrame(onFrame);
  }

  stop(): void {
    cancelAnimationFrame(this.animation);
    this.trimmer?.timeline.stop();
    this.trimmer?.stage.stop();
  }

  /** Returns whether it used the key. */
  onKey({ key, shiftKey }: KeyboardEvent, focused: Element | null): boolean {
    const { session, trimmer } = this;
    if (key === " " && focused instanceof HTMLElement && focused.matches(".action")) {
      // A button acts when Space comes up, by when the editor's guard may have ended.
      focused.click();
      return true;
    }
    if (key.startsWith("Arrow") && focused instanceof HTMLInputElement) {
      // The browser would go round from a row's last option to its first.
      const isBack = key === "ArrowLeft" || key === "ArrowUp";
      return !focused.parentElement?.[isBack ? "previousElementSibling" : "nextElementSibling"];
    }
    const sliders = [...(trimmer?.timeline.handles ?? []), trimmer?.stage.crop];
    const control = [Control.Start, Control.End, Control.Crop][sliders.indexOf(focused as never)];
    if (control === undefined) return false;
    const [alone, shifted = alone] = (control === Control.Crop ? CROP_KEYS : KEYS)[key] ?? [];
    const meaning = shiftKey ? shifted : alone;
    if (meaning !== undefined) session.key(control, meaning);
    else if (key === " ") session.click(Control.Play);
    else return false;
    return true;
  }

  /** Cancels a save, or else leaves a page of rows, or else closes. */
  back(): void {
    const open = [...this.drawers].find(([drawer]) => this.trimmer && !drawer.element.hidden);
    if (open) {
      this.openDrawer(undefined);
      open[1].focus();
    } else {
      this.session.key(Control.Close, Key.Back);
    }
  }

  private update(): void {
    const { editor, setup } = this.session;
    const isSaving = this.session.save !== undefined;
    // The options cannot change during a save, and its result needs their room. A file that was
    // ready is saved between two frames.
    const phase = editor.phase();
    if (phase !== this.phase && phase !== Phase.Editing) this.openDrawer(undefined);
    this.phase = phase;
    for (const [drawer, opener] of this.drawers) {
      drawer.update();
      opener.disabled = isSaving;
    }
    this.format?.update();
    this.format?.element.toggleAttribute("inert", isSaving);
    if (this.trimmer) {
      const { stage, timeline, footer } = this.trimmer;
      stage.update(timeline.pointers.size > 0);
      timeline.update();
      footer.update();
    } else {
      const isRecording = chosenValue(editor, Row.Recording) > 0;
      const { strings } = setup;
      const why = obstacleOf(this.recorder.screen?.problem?.code, strings) ?? strings.empty;
      setText(this.notice, isRecording ? why : strings.disabled);
    }
  }

  /** Returns the button that opens and shuts it. */
  private addDrawer(drawer: Choices, className: string, ...content: (Node | string)[]) {
    const onClick = () => this.openDrawer(drawer.element.hidden ? drawer : undefined);
    const opener = toggle(className, onClick, ...content);
    this.drawers.set(drawer, opener);
    return opener;
  }

  private openDrawer(opened: Choices | undefined): void {
    for (const [drawer, opener] of this.drawers) {
      drawer.element.hidden = drawer !== opened;
      opener.setAttribute("aria-pressed", String(drawer === opened));
    }
    this.element.classList.toggle("with-drawer", opened !== undefined);
  }
}
