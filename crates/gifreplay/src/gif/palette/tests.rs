//! Each vector routine against a plain one, on this CPU's widest vectors and on none.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::{
    tone::{distance, tone},
    *,
};
use crate::frame::Pixel;

fn levels() -> [Level; 3] {
    [Level::new(), Level::baseline(), Level::fallback()]
}

fn pixels(count: u32) -> Vec<Pixel> {
    let mixed = |n: u32| (n ^ n >> 13).wrapping_mul(0x85EB_CA6B);
    (1..=count)
        .map(|n| (mixed(n.wrapping_mul(0x9E37_79B1)) >> 8 | 0xFF00_0000).to_le_bytes())
        .collect()
}

fn palette(colours: u32) -> Palette {
    Palette::new(pixels(colours).iter().map(|&[r, g, b, _]| [b, r, g]).collect())
}

fn plain_nearest(palette: &Palette, wanted: Tone) -> u8 {
    let indices = 0..palette.tones().len();
    indices.min_by_key(|&index| distance(palette.tones()[index], wanted)).unwrap() as u8
}

fn sample(
    level: Level,
    pixels: &[Pixel],
    counted: &[u8],
    width: usize,
    spacing: usize,
) -> Vec<Sample> {
    let sampling = Sampling { row_step: 1, spacing };
    Histogram::default().sample(level, Area { pixels, counted, width }, sampling, |_| 1.0)
}

#[test]
fn vector_tones_match_plain_ones_and_survive_packing() {
    let corners = (0..16).map(|n| [n & 1, n >> 1 & 1, n >> 2 & 1, 1].map(|bit| bit * 255));
    let pixels: Vec<Pixel> = corners.chain(pixels(16_000)).collect();
    for (level, run) in levels()
        .into_iter()
        .flat_map(|level| pixels.as_chunks::<LANES>().0.iter().map(move |run| (level, run)))
    {
        dispatch!(level, simd => check_tones(simd, run));
    }
}

fn check_tones<S: Simd>(simd: S, run: &[Pixel; LANES]) {
    let tones = run.map(tone);
    for at in vectors::<S>() {
        let packed = S::i32s::from_slice(simd, &tones.map(pack)[at.clone()]);
        assert_eq!(Tones::of(simd, &run[at.clone()]).to_vec(), tones[at.clone()]);
        assert_eq!(Tones::<S>::unpack(packed).to_vec(), tones[at]);
    }
}

#[test]
fn tones_stay_in_their_range_and_greys_are_even() {
    let steps = || (0..=255).step_by(5);
    for pixel in
        steps().flat_map(|r| steps().flat_map(move |g| steps().map(move |b| [r, g, b, 255])))
    {
        let [light, red, blue, _] = tone(pixel);
        assert!(light.abs() <= 511, "{pixel:?}");
        assert!((-180..=240).contains(&red) && (-310..=310).contains(&blue), "{pixel:?}");
        // The search must find every colour hopeless for a still pixel, whose goal is this corner.
        assert!(distance(tone(pixel), [511; 4]) > 300 * 300, "{pixel:?}");
    }
    for grey in 0..=255 {
        let [light, red, blue, _] = tone([grey; 4]);
        assert!((light - (i16::from(grey) * 4 - 510)).abs() <= 1 && (red, blue) == (0, 0));
    }
}

#[test]
fn a_little_blue_shows_in_yellow_too() {
    let step = |[r, g, b]: [u8; 3]| distance(tone([r, g, b, 255]), tone([r, g, b + 20, 255]));
    assert!(step([160, 112, 0]) * 4 > step([112; 3]));
}

#[test]
fn the_nearest_colour_is_the_nearest() {
    for (level, colours) in levels().into_iter().flat_map(|level| [1, 9, 256].map(|n| (level, n))) {
        let palette = palette(colours);
        for wanted in pixels(500).into_iter().map(tone) {
            assert_eq!(
                dispatch!(level, simd => palette.nearest(simd, wanted)),
                plain_nearest(&palette, wanted)
            );
        }
    }
}

#[test]
fn the_table_gives_the_colour_nearest_to_the_middle_of_each_part() {
    // The dark palette has many colours in each cell.
    let dark =
        Palette::new(palette(255).colours().iter().map(|colour| colour.map(|c| c / 8)).collect());
    let mut table = LookupTable::default();
    for (palette, divisor) in [(palette(255), 1), (dark, 8)] {
        for level in levels() {
            table.reset();
            for run in pixels(800).as_chunks::<LANES>().0 {
                let run = run.map(|pixel| pixel.map(|value| value / divisor));
                let indices = table.nearest_to(level, &palette, &run);
                let middle = |pixel| tone(pixel).map(|value| (value & !7) + 4);
                assert_eq!(indices, run.map(|pixel| plain_nearest(&palette, middle(pixel))));
            }
        }
    }
}

#[test]
fn the_histogram_takes_every_nth_counted_pixel_of_each_cell() {
    let pixels: Vec<Pixel> =
        pixels(37 * 50).iter().map(|&[r, g, b, a]| [r / 8, g / 8, b / 8, a]).collect();
    let counted: Vec<u8> = (0..pixels.len()).map(|at| (at / 20 % 3) as u8).collect();
    let (mut seen, mut expected) = (Vec::new(), Vec::new());
    // Of each sixteen in a row, the even pixels go first.
    let mut order: Vec<usize> = (0..pixels.len()).filter(|&at| counted[at] != 0).collect();
    order.sort_by_key(|at| (at / 37, at % 37 / LANES, at % 37 % 2));
    for pixel in order.into_iter().map(|at| pixels[at]) {
        let cell = pixel.map(|value| value >> 3);
        if seen.iter().filter(|&&other| other == cell).count() % 4 == 0 {
            expected.push((pixel, tone(pixel)));
        }
        seen.push(cell);
    }
    for level in levels() {
        let samples = sample(level, &pixels, &counted, 37, 4);
        assert!(
            samples.iter().map(|sample| (sample.pixel, sample.tone)).eq(expected.iter().copied())
        );
    }
}

#[test]
fn median_cut_finds_clusters_however_rare() {
    let centres = [[200, 30, 30], [30, 200, 30], [30, 30, 200], [250, 250, 0]];
    let near = |(n, jitter): (usize, Pixel)| {
        let [r, g, b] = centres[if n < 5 { 3 } else { n % 3 }];
        [r + jitter[0] % 3, g + jitter[1] % 3, b + jitter[2] % 3, 255]
    };
    let pixels: Vec<Pixel> = pixels(5000).into_iter().enumerate().map(near).collect();
    let mut samples = sample(Level::new(), &pixels, &[1; 5000], 100, 8);
    let palette = refine(Level::new(), &MedianCut::new(&mut samples, 0.0, 1.0).cut_to(8), &samples);
    for centre in centres {
        let is_near = |colour: &[u8; 3]| (0..3).all(|n| colour[n].abs_diff(centre[n] + 1) <= 1);
        assert!(palette.colours().iter().any(is_near), "{centre:?} in {:?}", palette.colours());
    }
}

#[test]
fn one_pixel_far_from_the_palette_is_found_wherever_it_is() {
    let greys = Palette::new((0..=255).step_by(4).map(|grey| [grey; 3]).collect());
    for (level, at) in levels().into_iter().flat_map(|level| (0..70).map(move |at| (level, at))) {
        let (mut pixels, mut counted) = (vec![[90, 90, 90, 255]; 70], [1; 70]);
        pixels[at] = [255, 0, 255, 255];
        let found = |counted: &[u8]| {
            let rarity = Rarity { ranks: [0; 2], tolerable: 14 };
            rare_colours(level, Area { pixels: &pixels, counted, width: 35 }, &greys, rarity)
        };
        assert_eq!(found(&counted), [pixels[at]]);
        counted[at] = 0;
        assert!(found(&counted).is_empty());
    }
}

#[test]
fn a_colour_set_holds_256_and_no_more() {
    let pixels = pixels(257);
    assert!(ColourSet::of(&pixels).is_none());
    let set = ColourSet::of(&pixels[..256]).unwrap();
    assert!((0..=255).all(|index| set.index(pixels[usize::from(index)]) == Some(index)));
    assert_eq!(set.index(pixels[256]), None);
}
