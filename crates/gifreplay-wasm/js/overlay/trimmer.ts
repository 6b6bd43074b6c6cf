/** The part of the overlay that previews, trims and saves one clip. */

import type { Editor } from "#editor";
import { numbers } from "../numbers.js";
import type { Clip, Edits, Gif, GifOptions } from "../types.js";
import type { Choices } from "./choices.js";
import { element } from "./dom.js";
import { Footer } from "./footer.js";
import type { Strings } from "./strings.js";
import { paint, Timeline } from "./timeline.js";

export interface TrimmerOptions {
  strings: Strings;
  fileName: string;
  gif: GifOptions;
  onSave: ((gif: Gif) => void) | undefined;
}

export class Trimmer {
  readonly preview: HTMLCanvasElement;
  readonly timeline: Timeline;
  readonly rows = element("fieldset", "rows");
  readonly footer: Footer;
  private saving: AbortController | undefined;
  /** The selection that the footer speaks of. */
  private selected = "";
  private estimate: number | undefined;
  private estimating: AbortController | undefined;
  private isSaved = false;
  private paintedFrame = -1;
  private isPainting = false;
  private animation = 0;
  private isStopped = false;

  constructor(
    private readonly editor: Editor,
    private readonly clip: Clip,
    private readonly choices: Choices,
    private readonly options: TrimmerOptions,
  ) {
    const { strings, fileName } = options;
    this.preview = element("canvas", "preview", { role: "img", "aria-label": strings.preview });
    Object.assign(this.preview, { width: clip.width, height: clip.height });
    this.timeline = new Timeline(editor, clip, strings);
    this.footer = new Footer(strings, fileName, {
      save: () => void this.save(),
      cancel: () => this.cancel(),
    });
    for (const row of ["size", "rate", "cap"] as const) {
      this.rows.append(choices.draw(row, () => this.update()));
    }
  }

  /** Call this once the elements are on the page. */
  start(): void {
    let before: number | undefined;
    const onFrame = (now: number): void => {
      this.animation = requestAnimationFrame(onFrame);
      const wantsEstimate = this.editor.tick((now - (before ?? now)) / 1000);
      before = now;
      this.update();
      if (wantsEstimate) this.report(film.then(() => this.askEstimate()));
    };
    this.update();
    // The worker does one thing at a time, and the pictures matter more than the estimate.
    const film = this.timeline.drawFilm();
    this.report(film);
    this.animation = requestAnimationFrame(onFrame);
    this.footer.focus();
  }

  stop(): void {
    this.isStopped = true;
    cancelAnimationFrame(this.animation);
    this.estimating?.abort();
    this.cancel();
  }

  /** Returns whether there was a save to cancel. */
  cancel(): boolean {
    this.saving?.abort();
    return this.saving !== undefined;
  }

  private get selection(): Edits & GifOptions {
    const [start, end] = numbers(this.editor.times());
    const { edits, cap } = this.choices;
    return { start, end, ...edits, ...(cap && { sizeCap: cap, maxBytes: undefined }) };
  }

  private update(): void {
    this.timeline.update();
    const selected = JSON.stringify(this.selection);
    if (selected !== this.selected) {
      [this.selected, this.estimate, this.isSaved] = [selected, undefined, false];
      this.estimating?.abort();
      this.footer.clearProblem();
      this.footer.showEstimate(undefined);
    }
    const [, , , frame] = numbers(this.editor.times());
    // During a save, the worker's time goes to the save.
    if (frame === this.paintedFrame || this.isPainting || this.saving) return;
    [this.paintedFrame, this.isPainting] = [frame, true];
    this.report(paint(this.preview, this.clip, frame).finally(() => (this.isPainting = false)));
  }

  private async askEstimate(): Promise<void> {
    if (this.isStopped) return;
    this.estimating?.abort();
    const { signal } = (this.estimating = new AbortController());
    try {
      this.estimate = await this.clip.estimate({ ...this.options.gif, ...this.selection, signal });
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    }
    if (!this.saving && !this.isSaved) this.footer.showEstimate(this.estimate);
  }

  private async save(): Promise<void> {
    const { footer } = this;
    this.update();
    const { signal } = this.lock(new AbortController());
    footer.clearProblem();
    footer.showProgress(0);
    const onProgress = (progress: number) => footer.showProgress(progress);
    let gif: Gif;
    try {
      gif = await this.clip.save({ ...this.options.gif, ...this.selection, signal, onProgress });
    } catch (error) {
      footer.showEstimate(this.estimate);
      if (!signal.aborted) footer.showProblem(error);
      return;
    } finally {
      this.lock(undefined);
    }
    this.isSaved = true;
    footer.showSaved(gif);
    this.options.onSave?.(gif);
  }

  private lock<T extends AbortController | undefined>(saving: T): T {
    this.saving = saving;
    this.rows.disabled = this.timeline.isLocked = saving !== undefined;
    this.timeline.element.classList.toggle("locked", saving !== undefined);
    return saving;
  }

  private report(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.footer.showProblem(error));
  }
}
