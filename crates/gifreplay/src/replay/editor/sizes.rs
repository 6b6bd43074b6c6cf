//! The options in the row of sizes, around a save's default size.

use super::choices::ChoiceValue;
use crate::{
    frame::{Size, even_size, scaled_side},
    front_end::Framing,
};

const OPTIONS: usize = 4;
/// What the longer side of the whole picture may be shrunk to.
const LENGTHS: [u32; 5] = [1280, 960, 640, 480, 320];
/// Pixel art is offered up to this long, or as long as the window.
const LONGEST_ART: u32 = 1920;

/// The options, and the index of the default.
pub(super) fn options(framing: Framing, is_video: bool, window: Size) -> (Vec<ChoiceValue>, usize) {
    let default = framing.default_size(is_video);
    if let Some(art) = framing.art_size() {
        let (multiples, place) = multiples(art, default.0 / art.0, is_video, window);
        return (multiples.into_iter().map(ChoiceValue::Scale).collect(), place);
    }
    let (largest, long) = (framing.default_size(true), longer(framing.uncropped));
    let smaller = LENGTHS.into_iter().filter(|&length| length < long).map(|length| {
        let width = scaled_side(largest.0, length, long).next_multiple_of(1 + u32::from(is_video));
        (width, scaled_side(framing.size.1, width, framing.size.0))
    });
    let mut sizes: Vec<_> = [largest].into_iter().chain(smaller).take(OPTIONS).collect();
    let place = (0..sizes.len()).min_by_key(|&at| sizes[at].0.abs_diff(default.0)).unwrap_or(0);
    sizes[place] = default;
    (sizes.into_iter().map(|size| as_saved(size, is_video)).collect(), place)
}

pub(super) fn for_site(
    (width, height): (u32, Option<u32>),
    framing: Framing,
    is_video: bool,
) -> ChoiceValue {
    let height = height.unwrap_or(scaled_side(framing.size.1, width, framing.size.0));
    as_saved((width, height), is_video)
}

/// In its lowest terms.
pub(super) fn ratio(width: u32, height: u32) -> Size {
    let (mut divisor, mut rest) = (width, height);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (width / divisor.max(1), height / divisor.max(1))
}

fn as_saved((width, height): Size, is_video: bool) -> ChoiceValue {
    let (width, height) = if is_video { even_size(width, height) } else { (width, height) };
    ChoiceValue::Size(width, height)
}

/// From the smallest up. A video's are even, as its default is.
fn multiples(art: Size, default: u32, is_video: bool, window: Size) -> (Vec<u32>, usize) {
    let (step, longest) = (1 + u32::from(is_video), longer(window).max(LONGEST_ART));
    let offered = (1..=OPTIONS as u32).map(|nth| nth * step);
    let mut multiples: Vec<_> = offered.filter(|times| times * longer(art) <= longest).collect();
    let place = multiples.partition_point(|&times| times < default).min(OPTIONS - 1);
    if multiples.get(place) != Some(&default) {
        multiples.truncate(OPTIONS - 1);
        multiples.insert(place, default);
    }
    (multiples, place)
}

fn longer((width, height): Size) -> u32 {
    width.max(height)
}
