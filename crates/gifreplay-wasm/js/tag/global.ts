/** `window.gifreplay`, for a game that wants to do more. Every call is safe at any time. */

import * as check from "../check.js";
import { GifReplayError } from "../errors.js";
import { Save } from "../overlay/save.js";
import type { Setup } from "../overlay/setup.js";
import { storeSetting } from "../overlay/storage.js";
import type { Overlay } from "../overlay/types.js";
import type { Gif, Recorder, SaveOptions, Settings, Stats } from "../types.js";

export interface Running {
  recorder: Recorder;
  overlay: Overlay;
  setup: Setup;
}

/** It sends the events `open`, `close` and `save`. The last has the file as its `detail`. */
export class GifReplay extends EventTarget {
  /** Whether the tag has started. It never rejects. */
  readonly ready: Promise<boolean>;
  /** The values of names in `data-file-name` and `data-comment`, which the game may change. */
  variables: Record<string, string | number | boolean> = {};
  private running: Running | undefined;

  /** `start` resolves to nothing if the tag cannot start. */
  constructor(start: (global: GifReplay) => Promise<Running | undefined>) {
    super();
    this.ready = start(this).then((running) => (this.running = running) !== undefined);
  }

  get isOpen(): boolean {
    return this.running?.overlay.isOpen ?? false;
  }

  /** The player's settings, once it is ready. */
  get settings(): Recorder["settings"] | undefined {
    return this.running?.recorder.settings;
  }

  open(): void {
    this.use(({ overlay }) => overlay.open());
  }

  close(): void {
    this.use(({ overlay }) => overlay.close());
  }

  mark(name: string): void {
    this.use(({ recorder }) => recorder.mark(name));
  }

  pause(): void {
    this.use(({ recorder }) => recorder.pause());
  }

  resume(): void {
    this.use(({ recorder }) => recorder.resume());
  }

  /** Changes the player's settings, and stores them as the overlay does. */
  configure(settings: Settings): void {
    this.use(({ recorder, setup }) => {
      recorder.configure(settings);
      if (setup.storageKey !== null) storeSetting(settings, setup.storageKey);
    });
  }

  /** Saves and downloads. With no options, that is the last seconds as a GIF. */
  async save(options: SaveOptions = {}): Promise<Gif & File> {
    check.anObject(options, "options");
    const { recorder, setup } = await this.started();
    const { start, end, around, width, height, enlarge, maxBytes, sizeCap, format } = options;
    const defaults: SaveOptions = setup.gif();
    if ((start ?? end ?? around) === undefined) defaults.last = setup.last;
    if (!(width ?? height ?? enlarge)) defaults.chosenSize = { isVideo: format === "mp4" };
    if (maxBytes ?? sizeCap) defaults.maxBytes = defaults.sizeCap = undefined;
    return new Save(recorder, { ...defaults, ...options }, setup).done;
  }

  async stats(): Promise<Stats> {
    return (await this.started()).recorder.stats();
  }

  private async started(): Promise<Running> {
    await this.ready;
    if (!this.running) throw new GifReplayError("unsupported", "instant replay could not start");
    return this.running;
  }

  /** Runs now, or once the tag has started. A failure goes to the console, and not to the game. */
  private use(action: (running: Running) => unknown): void {
    const run = async (): Promise<void> => {
      if (!this.running) await this.ready;
      if (this.running) await action(this.running);
    };
    run().catch(reportError);
  }
}
