import * as check from "./check.js";
import type { Outline } from "./engine/engine.js";
import type { Link } from "./engine/link.js";
import { findLoop, forecast, save } from "./jobs.js";
import { checkEdits, plainEdits, plainGifOptions } from "./options.js";
import type { Clip, Edits } from "./types.js";

const checkFrameOptions = check.object({ width: check.side });

export async function openClip(link: Link, edits: Edits): Promise<Clip> {
  checkEdits(edits, "options");
  const id = link.newId();
  // Nothing cancels it, so there is an outline.
  const outline = (await link.call("openClip", id, plainEdits(edits))) as Outline;
  return {
    ...outline,
    async frameAt(seconds, options = {}) {
      check.notNegative(seconds, "seconds");
      checkFrameOptions(options, "options");
      const { width = outline.width } = options;
      return link.call("frameAt", id, seconds, width);
    },
    still: (seconds, options) =>
      link.call("still", id, seconds, { ...plainEdits(options), ...plainGifOptions(options) }),
    estimate: async (options = {}) => (await forecast(link, id, options)).bytes,
    forecast: (options = {}) => forecast(link, id, options),
    findLoop: (options = {}) => findLoop(link, id, options),
    save: (options = {}) => save(link, id, options),
    dispose() {
      // If the recorder has gone, so has the clip.
      link.call("closeClip", id).catch(() => undefined);
    },
  };
}
