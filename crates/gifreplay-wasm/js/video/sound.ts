/** What the audio thread sends to the engine, and how the engine holds it until its frame comes. */

export const PROCESSOR_NAME = "gifreplay-tap";
export const CHANNELS = 2;

/** Sound that no frame has come for, as in a pause or a hidden tab, is dropped after this long. */
const LONGEST_WAIT_SECONDS = 4;

export interface Block {
  /** Interleaved. */
  samples: Float32Array;
  /** The context's time at its end. */
  time: number;
}

/**
 * The core takes the newest sample that it has to be as old as the frame that it is given. Sound
 * reaches the worker sooner than a frame does, so it waits here.
 */
export class SoundQueue {
  private readonly blocks: Block[] = [];

  constructor(private readonly port: MessagePort) {
    port.onmessage = ({ data }: MessageEvent<Block>) => {
      this.blocks.push(data);
      this.takeUntil(data.time - LONGEST_WAIT_SECONDS);
    };
  }

  takeUntil(time: number): Block[] {
    const count = this.blocks.findIndex((block) => block.time > time);
    return this.blocks.splice(0, count < 0 ? this.blocks.length : count);
  }

  close(): void {
    this.port.close();
  }
}
