/** The audio worklet. It runs on the audio thread, and sends its input on in blocks. */

import { CHANNELS, PROCESSOR_NAME, type Block } from "./sound.js";

// TypeScript's libraries for a page lack a worklet's globals.
declare const currentTime: number, sampleRate: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: new () => object): void;

/** About 10 ms, which bounds how late a block is. */
const BLOCK_FRAMES = 512;
/** The frames that a context renders at a time, for when there is no input to say so. */
const QUANTUM_FRAMES = 128;

class Tap extends AudioWorkletProcessor {
  /** Null once the page has stopped listening. */
  private engine: MessagePort | null | undefined;
  private readonly block: Block = { samples: new Float32Array(BLOCK_FRAMES * CHANNELS), time: 0 };
  private filled = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<MessagePort | null>) => (this.engine = data);
  }

  /** While nothing plays, the input has no channels, and that is silence. */
  process([input = []]: Float32Array[][]): boolean {
    const { block } = this;
    const frames = input[0]?.length ?? QUANTUM_FRAMES;
    for (let frame = 0; frame < frames; frame++) {
      for (let channel = 0; channel < CHANNELS; channel++) {
        block.samples[this.filled++] = input[channel]?.[frame] ?? 0;
      }
      if (this.filled < block.samples.length) continue;
      block.time = currentTime + (frame + 1) / sampleRate;
      // A message is a copy, so the block is used again and this thread makes no garbage.
      this.engine?.postMessage(block);
      this.filled = 0;
    }
    return this.engine !== null;
  }
}

try {
  registerProcessor(PROCESSOR_NAME, Tap);
} catch {
  // It was loaded into this context before.
}
