/** What the dialog holds, from one opening to its close. */

import { Editor } from "#editor";
import type { Clip, Recorder } from "../types.js";
import { Choices } from "./choices.js";
import { button, element, icon, labelled, setText } from "./dom.js";
import { Trimmer, type TrimmerOptions } from "./trimmer.js";

export interface PanelOptions extends TrimmerOptions {
  last: number;
  settings: Recorder["settings"];
  onSettings: (settings: Recorder["settings"]) => void;
  onClose: () => void;
}

export class Panel {
  readonly element = element("div", "panel");
  readonly trimmer: Trimmer | undefined;
  private readonly close: HTMLElement;

  constructor(
    private readonly clip: Clip,
    options: PanelOptions,
  ) {
    const { strings } = options;
    const editor = openEditor(clip, options);
    const choices = new Choices(editor, strings);

    const notice = element("p", "notice");
    const explain = () =>
      setText(notice, choices.settings.enabled ? strings.empty : strings.disabled);
    const settings = element("fieldset", "rows settings");
    for (const row of ["recording", "captureRate", "budget"] as const) {
      const onChange = (): void => {
        options.onSettings(choices.settings);
        explain();
      };
      settings.append(choices.draw(row, onChange));
    }

    this.close = labelled(button("round", options.onClose, icon("close")), strings.close);
    const title = element("h2", "", {}, icon("replay"), strings.title);
    if (clip.frameTimes.length === 0) {
      explain();
      this.element.classList.add("empty");
      this.element.append(element("header", "", {}, title, this.close), notice, settings);
      return;
    }

    const trimmer = (this.trimmer = new Trimmer(editor, clip, choices, options));
    const showSettings = (isShown: boolean): void => {
      [settings.hidden, trimmer.rows.hidden] = [!isShown, isShown];
      toggle.setAttribute("aria-pressed", String(isShown));
    };
    const toggle = button(
      "round",
      () => showSettings(trimmer.rows.hidden === false),
      icon("settings"),
    );
    showSettings(false);
    this.element.append(
      element("header", "", {}, title, labelled(toggle, strings.settings), this.close),
      element("div", "stage", {}, trimmer.preview),
      ...[trimmer.timeline.element, trimmer.rows, settings, trimmer.footer.element],
    );
  }

  /** Call this once the element is on the page. */
  start(): void {
    if (this.trimmer) this.trimmer.start();
    else this.close.focus();
  }

  /** The editor is left to the garbage collector, since late pointer events may still reach it. */
  stop(): void {
    this.trimmer?.stop();
    this.clip.dispose();
  }
}

function openEditor(clip: Clip, { last, settings }: PanelOptions): Editor {
  const { width, height, fps, frameTimes } = clip;
  const edges = Float64Array.from([...frameTimes, frameTimes.length > 0 ? clip.seconds : 0]);
  const markers = Float64Array.from(clip.markers, ({ time }) => time);
  const editor = new Editor(width, height, fps, edges, markers);
  return editor.opened(last, settings.enabled, settings.fps, settings.budgetMb);
}
