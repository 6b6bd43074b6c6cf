//! Finds scanlines, and other patterns that repeat too quickly for a smaller picture to hold.
//!
//! An area average lets some of such a pattern through, as broad bands of moiré. A wider filter for
//! every picture would blur them all, so the scaler widens its own only for a pattern that it finds.
//!
//! In a natural picture, two rows differ more the further apart they are. Under scanlines, rows that
//! are one period apart differ less than nearer ones do.

use super::{Direction, Frame, Lines};

const LINES: u32 = 16;
const LONGEST_PERIOD: usize = 12;
/// A pattern that is fainter than this many levels leaves no bands that show.
const FAINTEST: u64 = 6;

/// The period in pixels of a pattern along `direction` that would leave moiré if that side were
/// shrunk to `to` pixels. It is 1 if there is none.
pub(crate) fn moire_period(frame: Frame, direction: Direction, to: u32) -> u32 {
    let lines = Lines::new(frame, direction, LINES, 0);
    // Two output pixels can hold a longer period. That includes all of enlarged art's own.
    let longest = ((2 * lines.len - 1) / to as usize).min(LONGEST_PERIOD);
    if longest < 2 || lines.len <= to as usize || lines.len < 4 * LONGEST_PERIOD {
        return 1;
    }
    // By distance, less one: the latest sums of brightness, and how much sums that far apart differ.
    let (mut recent, mut differences) = ([0u32; LONGEST_PERIOD], [0u64; LONGEST_PERIOD]);
    for position in 0..lines.len {
        let sum = (0..lines.count).flat_map(|line| lines.at(line, position)).map(u32::from).sum();
        if position >= LONGEST_PERIOD {
            for (difference, earlier) in differences.iter_mut().zip(recent) {
                *difference += u64::from(earlier.abs_diff(sum));
            }
        }
        recent.copy_within(..LONGEST_PERIOD - 1, 1);
        recent[0] = sum;
    }
    let faintest = FAINTEST * (3 * lines.count * lines.len) as u64 / 2;
    let is_period = |&period: &usize| {
        let nearer = differences[..period - 1].iter().copied().max().unwrap_or(0);
        nearer > faintest && differences[period - 1] * 5 < nearer * 3
    };
    // An area of whole periods has no moiré to remove.
    let leaves_moire = |period: &usize| !lines.len.is_multiple_of(period * to as usize);
    (2..=longest).find(is_period).filter(leaves_moire).unwrap_or(1) as u32
}
