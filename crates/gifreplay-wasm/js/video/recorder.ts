/** The page's end of a recorder for video. */

import type { Link } from "../engine/link.js";
import { toError } from "../errors.js";
import { WorkerRecorder } from "../recorder.js";
import type * as api from "../types.js";
import type { VideoEngine } from "./engine.js";
import { checkNode, Listener } from "./listener.js";
import type { VideoRecorder } from "./types.js";

export class SoundRecorder extends WorkerRecorder implements VideoRecorder {
  codecs: api.Codecs = { video: undefined, sound: undefined };
  isListening = false;
  private listener: Listener | undefined;
  /** Calls to `listen` take turns, so that the last one wins. */
  private listening: Promise<unknown> = Promise.resolve();

  /** Only a worker has the encoders. On the page's thread, the engine is the one for GIFs. */
  private get engine(): Link<VideoEngine> {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- This entry's worker made it.
    return this.link;
  }

  async prepare(sound: AudioNode | undefined): Promise<void> {
    // WebKitGTK crashes if a worker is the first to ask about codecs.
    if (typeof document === "object") document.createElement("video").canPlayType("video/mp4");
    if (this.link.isInWorker) this.codecs = await this.engine.call("codecs");
    if (sound) await this.listen(sound).catch((error: unknown) => this.warn(toError(error)));
  }

  async listen(node: AudioNode | null): Promise<void> {
    if (node !== null) checkNode(node, "node");
    const switching = this.listening.then(() => this.switchTo(node));
    this.listening = switching.catch(() => undefined);
    return switching;
  }

  override save(options: api.SaveOptions = {}): Promise<api.Gif> {
    this.passSound();
    return super.save(options);
  }

  override clip(edits?: api.Edits): Promise<api.Clip> {
    this.passSound();
    return super.clip(edits);
  }

  override dispose(): Promise<void> {
    this.stopListening();
    return super.dispose();
  }

  protected override isDue(timeMs: number, lagMs = 0): boolean {
    const isDue = super.isDue(timeMs, lagMs);
    if (isDue) this.passSound(ageOfFrame(timeMs) + lagMs / 1000);
    return isDue;
  }

  protected override control(action: "pause" | "resume" | "clear"): void {
    this.passSound();
    super.control(action);
  }

  private async switchTo(node: AudioNode | null): Promise<void> {
    if (this.link.ended) throw this.link.ended;
    // With no encoder, sound would only take room from the GIFs' frames.
    const listener = node && this.codecs.video ? await Listener.open(node) : undefined;
    this.passSound();
    this.stopListening();
    if (!listener) return;
    this.listener = listener;
    const { port, sampleRate } = listener;
    try {
      await this.engine.inTurn(port, (_, send) => send("listen", [port, sampleRate], [port]));
    } catch (error) {
      this.stopListening();
      throw error;
    }
    this.isListening = true;
  }

  private stopListening(): void {
    this.listener?.close();
    this.listener = undefined;
  }

  /** Lets the engine record the sound that was played up to `secondsAgo`. */
  private passSound(secondsAgo = 0): void {
    if (this.listener) this.tell(this.engine.call("passSound", this.listener.time - secondsAgo));
  }
}

/**
 * An animation frame's timestamp is from before the game drew, which may have taken a while. Any
 * other time is taken to be now.
 */
function ageOfFrame(timeMs: number): number {
  const frameTime = typeof document === "object" ? Number(document.timeline.currentTime) : NaN;
  return Math.abs(timeMs - frameTime) < 1 ? Math.max(performance.now() - timeMs, 0) / 1000 : 0;
}
