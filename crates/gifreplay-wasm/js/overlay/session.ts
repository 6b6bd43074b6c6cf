/**
 * One opening of the overlay, with no DOM. The editor holds the state and the rules, and asks for
 * work. A session does that work on the clip, and gives the editor the answers.
 */

import { Control, Key, Phase, Request, type Editor } from "#editor";
import { download } from "../download.js";
import { toFailure } from "../errors.js";
import { numbers } from "../numbers.js";
import type { Clip, Forecast, Gif, GifOptions, SaveOptions } from "../types.js";
import { Draft, MAX_DRAFT_BYTES } from "./draft.js";
import { cropOf, selectionOf } from "./editor.js";
import { nameOf, Save } from "./save.js";
import type { Setup } from "./setup.js";
import { stillOf } from "./still.js";
import { fill } from "./strings.js";

/** How long the outcome of Share or the game's button stays up. */
const MESSAGE_MS = 6000;

export interface Message {
  text: string;
  isProblem: boolean;
}

export class Session {
  /** The save that is running. */
  save: Save | undefined;
  /** The button whose work has not ended yet. */
  busy: Control | undefined;
  private saved: (Gif & File) | undefined;
  private said: (Message & { revision: number; until: number }) | undefined;
  /** An estimate or a loop search, which is of no use once the selection changes. */
  private question: { revision: number; cancelling: AbortController } | undefined;
  /** It lasts as long as its question, unless a save takes it. */
  private draft: Draft | undefined;
  private lastTick = performance.now();

  constructor(
    readonly editor: Editor,
    readonly clip: Clip,
    readonly setup: Setup,
    private readonly gifOptions: GifOptions,
    private readonly canEncodeVideo: boolean,
    private readonly onClose: () => void,
  ) {}

  /** The file of the selection as it stands. */
  get file(): (Gif & File) | undefined {
    return this.editor.phase() === Phase.Saved ? this.saved : undefined;
  }

  /** It clears at the next edit or press, if its time is not up before. */
  get message(): Message | undefined {
    const { said } = this;
    const holds = said?.revision === this.editor.revision() && performance.now() < said.until;
    return holds ? said : undefined;
  }

  /** Whether the player has picked video in a browser that cannot encode it. */
  get lacksEncoder(): boolean {
    return this.editor.isVideo() && !this.canEncodeVideo;
  }

  canPress(control: Control): boolean {
    return !this.isBlocked(control) && this.editor.isReady(control);
  }

  tick(): void {
    const now = performance.now();
    const elapsed = (now - this.lastTick) / 1000;
    this.lastTick = now;
    if (this.question?.revision !== this.editor.revision()) this.question?.cancelling.abort();
    this.perform(this.editor.tick(elapsed));
  }

  click(control: Control): void {
    // Time from before a press must not count towards the editor's guard against a second one.
    this.tick();
    if (!this.isBlocked(control)) this.perform(this.editor.click(control));
  }

  key(focused: Control, key: Key): void {
    this.tick();
    this.perform(this.editor.key(focused, key));
  }

  /** Shows why work that the player did not ask for has failed. */
  report(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.say(toFailure(error).message, true));
  }

  /** A running save has its own hold on the frames that it needs. */
  end(): void {
    this.question?.cancelling.abort();
    this.clip.dispose();
  }

  private get options(): SaveOptions {
    return { ...this.gifOptions, ...selectionOf(this.editor), keepsSegments: true };
  }

  private isBlocked(control: Control): boolean {
    return control === this.busy || (control === Control.Save && this.lacksEncoder);
  }

  private perform(request: Request | undefined): void {
    if (request === Request.Estimate) this.ask(this.estimate);
    else if (request === Request.FindLoop) this.ask(this.findLoop);
    else if (request !== undefined) this.performPress(request);
  }

  private performPress(request: Request): void {
    const { file } = this;
    this.said = undefined;
    if (request === Request.Save) this.startSave();
    else if (request === Request.Cancel) this.cancelSave();
    else if (request === Request.Close) this.onClose();
    else if (request === Request.Still) this.report(this.saveStill());
    else if (!file) return;
    else if (request === Request.Download) download(file, file.name);
    else if (request === Request.Share) void this.whileBusy(Control.Share, this.share(file));
    else void this.whileBusy(Control.Action, this.runAction(file));
  }

  private ask(answer: (revision: number, signal: AbortSignal) => Promise<void>): void {
    this.question?.cancelling.abort();
    const [revision, cancelling] = [this.editor.revision(), new AbortController()];
    this.question = { revision, cancelling };
    const { signal } = cancelling;
    const answering = answer(revision, signal);
    this.report(answering.catch((error: unknown) => signal.aborted || Promise.reject(error)));
  }

  private readonly estimate = async (revision: number, signal: AbortSignal): Promise<void> => {
    if (this.lacksEncoder) return;
    const { options } = this;
    const forecast = await this.clip.forecast({ ...options, signal });
    this.show(revision, forecast, false);
    if (signal.aborted || forecast.bytes > MAX_DRAFT_BYTES) return;
    const draft = (this.draft = new Draft(this.clip, options));
    signal.addEventListener("abort", () => {
      this.draft?.cancel();
      this.draft = undefined;
    });
    // A save will meet any fault too, and tell the player then.
    const file = await draft.file.catch(() => undefined);
    if (file) this.show(revision, { bytes: file.size, ...file.summary.lowered }, true);
  };

  private show(revision: number, forecast: Forecast, isExact: boolean): void {
    const { bytes, width, height, fps, quality } = forecast;
    this.editor.setForecast(revision, bytes, width, height, fps, quality, isExact);
  }

  private readonly findLoop = async (revision: number, signal: AbortSignal): Promise<void> => {
    const [start, end] = numbers(this.editor.times());
    const part = { start, end, crop: cropOf(this.editor), cropsFirst: true };
    // A search fails where the selection is too short to hold a loop.
    const found = await this.clip.findLoop({ ...part, signal }).catch(() => undefined);
    if (signal.aborted) return;
    this.editor.setLoop(revision, found?.start ?? 0, found?.end ?? 0, found?.similarity ?? 0);
  };

  private async saveStill(): Promise<void> {
    const name = nameOf(this.setup.fileName, this.gifOptions, "png");
    download(await stillOf(this.editor, this.clip, this.gifOptions), name);
    this.say(`${this.setup.strings.saved} ${name}`, false, MESSAGE_MS);
  }

  private startSave(): void {
    const source = this.draft ?? this.clip;
    this.draft = undefined;
    this.question?.cancelling.abort();
    void this.follow(new Save(source, this.options, this.setup));
  }

  /** Shows a save's progress, and then its result. */
  async follow(save: Save): Promise<void> {
    this.save = save;
    const [outcome] = await Promise.allSettled([save.done]);
    if (this.save !== save) return;
    this.save = undefined;
    this.tick();
    this.editor.finishSave(outcome.status === "fulfilled");
    const { saved, saveFailed } = this.setup.strings;
    if (outcome.status === "rejected") {
      this.say(fill(saveFailed, toFailure(outcome.reason).message), true);
      return;
    }
    this.saved = outcome.value;
    // It was of other footage.
    if (!this.file) this.say(`${saved} ${this.saved.name}`, false, MESSAGE_MS);
  }

  private cancelSave(): void {
    this.save?.cancel();
    this.save = undefined;
  }

  private async whileBusy(control: Control, work: Promise<void>): Promise<void> {
    this.busy = control;
    await work;
    if (this.busy === control) this.busy = undefined;
  }

  private async share(file: File): Promise<void> {
    try {
      await navigator.share({ files: [file] });
    } catch (error) {
      // An abort is the player closing the system's sheet.
      const isAbort = (error as Error).name === "AbortError";
      if (!isAbort) this.say(this.setup.strings.shareFailed, true, MESSAGE_MS);
    }
  }

  private async runAction(file: Gif & File): Promise<void> {
    const { action, strings } = this.setup;
    try {
      const outcome = await action?.run(file);
      if (typeof outcome === "string") this.say(outcome, false, MESSAGE_MS);
    } catch (error) {
      this.say(fill(strings.actionFailed, toFailure(error).message), true, MESSAGE_MS);
    }
  }

  private say(text: string, isProblem: boolean, forMs = Infinity): void {
    const [revision, until] = [this.editor.revision(), performance.now() + forMs];
    this.said = { text, isProblem, revision, until };
  }
}
