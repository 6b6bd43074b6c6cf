/** Tells the player what keeps the game from being recorded. */

import type { ErrorCode } from "../types.js";
import type { Strings } from "./strings.js";

/** Undefined for a problem that does not lie in the game's canvas. */
export function obstacleOf(code: ErrorCode | undefined, strings: Strings): string | undefined {
  if (code === "tainted-canvas") return strings.tainted;
  return code === "blank-canvas" ? strings.blank : undefined;
}
