//! How much of each speaker goes to the left and to the right, when sound is mixed down to stereo.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

pub type Gains = [f32; 2];

const LEFT: Gains = [1.0, 0.0];
const RIGHT: Gains = [0.0, 1.0];
const SURROUND_LEFT: Gains = [HALF_POWER, 0.0];
const SURROUND_RIGHT: Gains = [0.0, HALF_POWER];
const BOTH: Gains = [0.5; 2];

/// With ffmpeg's names. The first 18 are in the order of a WAV file's channel mask. A second
/// subwoofer is not here, since ffmpeg's `pan` reads its name as the first's.
pub const SPEAKERS: [(&str, Gains); 22] = [
    ("FL", LEFT),
    ("FR", RIGHT),
    ("FC", [HALF_POWER; 2]),
    ("LFE", BOTH),
    ("BL", SURROUND_LEFT),
    ("BR", SURROUND_RIGHT),
    ("FLC", LEFT),
    ("FRC", RIGHT),
    ("BC", BOTH),
    ("SL", SURROUND_LEFT),
    ("SR", SURROUND_RIGHT),
    ("TC", BOTH),
    ("TFL", SURROUND_LEFT),
    ("TFC", BOTH),
    ("TFR", SURROUND_RIGHT),
    ("TBL", SURROUND_LEFT),
    ("TBC", BOTH),
    ("TBR", SURROUND_RIGHT),
    ("DL", LEFT),
    ("DR", RIGHT),
    ("WL", SURROUND_LEFT),
    ("WR", SURROUND_RIGHT),
];

/// The gains of each channel. Without a `mask`, up to eight are the usual speakers for their number.
/// Channels that no speaker is named for go left and right in turn.
pub fn gains(channels: usize, mask: Option<u32>) -> Vec<Gains> {
    const USUAL_MASKS: [u32; 9] = [0, 0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F];
    let mask = mask.filter(|&mask| mask != 0).or(USUAL_MASKS.get(channels).copied()).unwrap_or(0);
    let named = (0..18).filter(|bit| mask >> bit & 1 == 1).map(|bit| SPEAKERS[bit].1);
    named.chain([LEFT, RIGHT].into_iter().cycle()).take(channels).collect()
}
