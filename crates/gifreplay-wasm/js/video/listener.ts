/** Takes the sound of an `AudioNode` from the audio thread to the engine, past the page's thread. */

import * as check from "../check.js";
import { urlsOf } from "../engine/urls.js";
import { GifReplayError, toFailure } from "../errors.js";
import { CHANNELS, PROCESSOR_NAME } from "./sound.js";

/** The build puts the text of tap.ts here. */
declare const TAP_SOURCE: string;

export const checkNode: check.Check = (value, name) => {
  const isNode = (given: unknown) => "numberOfOutputs" in Object(given);
  check.expecting("an AudioNode", isNode)(value, name);
  const node = value as AudioNode;
  if (node.numberOfOutputs === 0 || node === node.context.destination) {
    const cure = "connect the game's sounds to a GainNode, and give that";
    throw check.invalid(name, `nothing comes out of this node: ${cure}`);
  }
};

export class Listener {
  /** Where the blocks of sound arrive. */
  readonly port: MessagePort;
  private readonly tap: AudioWorkletNode;

  static async open(node: AudioNode): Promise<Listener> {
    try {
      await loadTap(node.context);
      return new Listener(node);
    } catch (error) {
      const needs = "an AudioWorklet needs an open AudioContext, and blob: or 'self' in script-src";
      const message = `sound cannot be recorded: ${needs} (${toFailure(error).message})`;
      throw new GifReplayError("unsupported", message);
    }
  }

  private constructor(private readonly node: AudioNode) {
    this.tap = new AudioWorkletNode(node.context, PROCESSOR_NAME, {
      numberOfOutputs: 0,
      channelCount: CHANNELS,
      channelCountMode: "explicit",
    });
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.tap.port.postMessage(port2, [port2]);
    node.connect(this.tap);
  }

  get sampleRate(): number {
    return this.node.context.sampleRate;
  }

  /** How much the context has played, in seconds. */
  get time(): number {
    return this.node.context.currentTime;
  }

  close(): void {
    this.tap.port.postMessage(null);
    try {
      this.node.disconnect(this.tap);
    } catch {
      // The game has disconnected the node from everything.
    }
  }
}

/** As with the worker, the text needs no set-up, and a file is for a policy that forbids it. */
async function loadTap({ audioWorklet }: BaseAudioContext): Promise<void> {
  for (const url of urlsOf(TAP_SOURCE)) {
    const [{ status }] = await Promise.allSettled([audioWorklet.addModule(url())]);
    if (status === "fulfilled") return;
  }
  // The query keeps Vite from making it a `data:` URL, which such a policy forbids too.
  await audioWorklet.addModule(new URL("./tap.js?no-inline", import.meta.url));
}
