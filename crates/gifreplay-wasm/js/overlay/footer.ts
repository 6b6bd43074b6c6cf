/** The estimate and Save, then progress and Cancel, then Download and Share. */

import { download } from "../download.js";
import { toFailure } from "../errors.js";
import type { Gif } from "../types.js";
import { button, element, icon, percent, setText } from "./dom.js";
import { fileSize, rounded, type Strings } from "./strings.js";

interface Actions {
  save: () => void;
  cancel: () => void;
}

export class Footer {
  readonly element: HTMLElement;
  private readonly caption = element("span", "caption");
  private readonly figure = element("strong", "figure");
  private readonly detail = element("span", "detail");
  private readonly bar: HTMLElement;
  private readonly problem = element("p", "problem", { role: "alert" });
  private readonly buttons = element("div", "buttons");
  private readonly save: HTMLButtonElement;
  private readonly cancel: HTMLButtonElement;

  constructor(
    private readonly strings: Strings,
    private readonly fileName: string,
    actions: Actions,
  ) {
    this.bar = element("div", "bar", { role: "progressbar", "aria-label": strings.saving });
    this.save = button("action primary", actions.save, strings.save);
    this.cancel = button("action", actions.cancel, strings.cancel);
    const status = element("div", "status", { role: "status" }, this.caption, this.figure);
    status.append(this.detail);
    this.element = element("footer", "", {}, this.bar, this.problem, status, this.buttons);
  }

  focus(): void {
    (this.buttons.lastElementChild as HTMLElement | null)?.focus();
  }

  showEstimate(bytes: number | undefined): void {
    const figure = bytes === undefined ? "…" : `≈ ${fileSize(bytes, this.strings)}`;
    this.show(this.strings.estimate, figure, "", [this.save]);
  }

  showProgress(progress: number): void {
    const whole = Math.floor(progress * 100);
    this.show(this.strings.saving, "", "", [this.cancel]);
    // Drawn by the style sheet, so that a screen reader does not say each figure.
    this.figure.dataset.percent = `${whole}%`;
    this.bar.hidden = false;
    this.bar.setAttribute("aria-valuenow", String(whole));
    this.bar.style.setProperty("--progress", percent(progress));
  }

  showSaved(gif: Gif): void {
    const { strings, fileName } = this;
    const { width, height, fps } = gif.summary;
    const get = () => download(gif, fileName);
    const buttons = [button("action primary", get, icon("download"), strings.download)];
    const files = [new File([gif], fileName, { type: gif.type })];
    if ("canShare" in navigator && navigator.canShare({ files })) {
      const share = (): void => {
        navigator.share({ files }).catch((error: unknown) => {
          // The player closed the system's sheet.
          if ((error as Error).name !== "AbortError") this.showProblem(error);
        });
      };
      buttons.unshift(button("action", share, icon("share"), strings.share));
    }
    const detail = `${width}×${height} · ${rounded(fps)} ${strings.fps}`;
    this.show(strings.saved, fileSize(gif.size, strings), detail, buttons);
  }

  showProblem(error: unknown): void {
    setText(this.problem, toFailure(error).message);
  }

  clearProblem(): void {
    setText(this.problem, "");
  }

  private show(caption: string, figure: string, detail: string, buttons: HTMLElement[]): void {
    setText(this.caption, caption);
    setText(this.figure, figure);
    setText(this.detail, detail);
    delete this.figure.dataset.percent;
    this.bar.hidden = true;
    if (this.buttons.firstChild === buttons[0]) return;
    const hadFocus = this.buttons.matches(":focus-within");
    this.buttons.replaceChildren(...buttons);
    if (hadFocus) this.focus();
  }
}
