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

type Play = (recorder: Recorder) => Promise<void>;

/** Lets `play` record, and saves. */
export function outcomeOf(play: Play): Promise<Outcome> {
  const warnings: string[] = [];
  const run = async (): Promise<Outcome> => {
    const recorder = await createRecorder({ onWarning: ({ code }) => warnings.push(code) });
    await play(recorder);
    return { gif: await bytesOf(recorder.save()), warnings };
  };
  return run().catch((error: unknown) => ({
    error: error instanceof GifReplayError ? `${error.code}: ${error.message}` : String(error),
    warnings,
  }));
}

export function report(play: Play): void {
  window.outcome = outcomeOf(play);
}
