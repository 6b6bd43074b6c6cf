/**
 * `window.gifreplayGodot`, through which the Godot add-on's `web.gd` reaches the tag. Only text
 * crosses, and every answer is immediate, since GDScript cannot await a promise.
 */

import type { SaveOptions, Settings } from "../types.js";
import type { GifReplay } from "./global.js";

/** How old the statistics may be. */
const STATS_MS = 250;

type Listener = (kind: string, text: string) => void;
type GodotSettings = Omit<Settings, "budgetMb"> & { budget_mb?: number | undefined };

export type Bridge = ReturnType<typeof bridgeTo>;

function bridgeTo(tag: GifReplay) {
  let listener: Listener | undefined;
  let stats = { seconds: 0, frames: 0, bytes: 0, dropped_frames: 0 };
  let saves = 0;

  tag.addEventListener("open", () => listener?.("opened", ""));
  tag.addEventListener("close", () => listener?.("closed", ""));
  tag.addEventListener("save", (event) => {
    listener?.("saved", (event as CustomEvent<File>).detail.name);
  });
  const refresh = async (): Promise<void> => {
    const { seconds, frames, bytes, droppedFrames } = await tag.stats();
    stats = { seconds, frames, bytes, dropped_frames: droppedFrames };
    setTimeout(() => void refresh(), STATS_MS);
  };
  void tag.ready.then((isReady) => (isReady ? refresh() : undefined));

  const methods: Record<string, (argument: never) => unknown> = {
    save(options: SaveOptions) {
      saves++;
      tag
        .save(options)
        .catch((error: unknown) => listener?.("failed", (error as Error).message))
        .finally(() => saves--)
        .catch(reportError);
    },
    mark: (name: string) => tag.mark(name),
    setVariables: (values: object) => void Object.assign(tag.variables, values),
    pause: () => tag.pause(),
    resume: () => tag.resume(),
    open: () => tag.open(),
    close: () => tag.close(),
    isOpen: () => tag.isOpen,
    stats: () => ({ ...stats, is_saving: saves > 0 }),
    settings(): GodotSettings {
      const { enabled = false, fps = 0, seconds = 0, budgetMb = 0 } = tag.settings ?? {};
      return { enabled, fps, seconds, budget_mb: budgetMb };
    },
    /** Only what differs is stored, so that the rest goes on following the game's own values. */
    configure({ budget_mb: budgetMb, ...rest }: GodotSettings) {
      const wanted = Object.entries({ ...rest, budgetMb });
      const changed = wanted.filter(([key, it]) => it !== tag.settings?.[key as keyof Settings]);
      tag.configure(Object.fromEntries(changed));
    },
  };
  return {
    listen(next: Listener): void {
      listener = next;
    },
    /** The argument and the answer are JSON. */
    ask(method: string, argument: string): string {
      return JSON.stringify(methods[method]?.(JSON.parse(argument) as never) ?? null);
    },
  };
}

const { gifreplay } = window as { gifreplay?: GifReplay };
if (gifreplay) Object.assign(window, { gifreplayGodot: bridgeTo(gifreplay) });
