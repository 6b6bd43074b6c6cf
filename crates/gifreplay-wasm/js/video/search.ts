/**
 * Finds a bitrate whose file fits a size cap and nearly fills it. An encoder only aims at its
 * bitrate: a plain scene stays under it, and a busy one can go far over. So each try is measured.
 */

export interface Trial {
  bitrate: number;
  size: number;
}

export interface Goal {
  /** The sizes that end the search, and the one to aim at. */
  least: number;
  aim: number;
  most: number;
  /** The bitrate of the quality that was asked for. A cap never raises it. */
  highest: number;
  tries: number;
}

export const LOWEST_BITRATE = 2000;

/** Returns the largest trial that is at most `goal.most`, or if there is none the smallest. */
export async function search<T extends Trial>(
  first: T,
  goal: Goal,
  measure: (bitrate: number) => Promise<T>,
): Promise<T> {
  const fits = ({ size }: Trial) => size <= goal.most;
  let [trial, best] = [first, first];
  // Only the numbers are kept of these, since a trial may hold a whole file.
  let under: Trial | undefined, over: Trial | undefined;
  for (let tried = 1; ; tried++) {
    const { bitrate, size } = trial;
    if (fits(best) ? fits(trial) && size > best.size : size < best.size) best = trial;
    const isSettled = fits(trial)
      ? size >= goal.least || bitrate >= goal.highest
      : bitrate <= LOWEST_BITRATE;
    if (isSettled) return fits(trial) ? trial : best;
    if (tried >= goal.tries && fits(best)) return best;

    if (fits(trial)) under = { bitrate, size };
    else over = { bitrate, size };
    // Each miss on the same side lengthens the step, to cross a range where the size hardly moves.
    const next =
      under && over
        ? between(under, over, goal.aim)
        : bitrate * (goal.aim / size) ** (2 ** (tried - 1));
    const isLast = tried >= goal.tries;
    trial = await measure(isLast ? LOWEST_BITRATE : clamp(next, LOWEST_BITRATE, goal.highest));
  }
}

/** Interpolates on logarithmic scales, and keeps off the ends so that the range always narrows. */
function between(under: Trial, over: Trial, aim: number): number {
  const share = Math.log(aim / under.size) / Math.log(over.size / under.size);
  return under.bitrate * (over.bitrate / under.bitrate) ** clamp(share, 0.15, 0.85);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(Math.min(value, most), least);
}
