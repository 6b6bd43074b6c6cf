import { createRecorder, GifReplayError, type Recorder } from "gifreplay";
import { bytesOf } from "./scene.js";

export interface Outcome {
  gif?: number[];
  error?: string;
  warnings: string[];
}

declare global {
  interface Window {
    outcome: Promise<Outcome> | undefined;
  }
}

/** Lets `play` record, saves, and leaves what came of it in `window.outcome`. */
export function report(play: (recorder: Recorder) => Promise<void>): void {
  const warnings: string[] = [];
  const run = async (): Promise<Outcome> => {
    const recorder = await createRecorder({ onWarning: ({ code }) => warnings.push(code) });
    await play(recorder);
    return { gif: await bytesOf(recorder.save()), warnings };
  };
  window.outcome = run().catch((error: unknown) => ({
    error: error instanceof GifReplayError ? `${error.code}: ${error.message}` : String(error),
    warnings,
  }));
}
