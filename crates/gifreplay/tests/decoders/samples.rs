//! GIFs at the corners of the format, and what each must show.

use std::{sync::LazyLock, time::Duration};

use gifreplay::{Alpha, Encoder, Frame, GifOptions, Loop, Preset};

type Rgb = [u8; 3];
type Rgba = [u8; 4];
/// The colour at an x and a y in a frame.
type Painter = fn(u32, u32, u32) -> Rgb;

pub struct Sample {
    pub name: String,
    width: u32,
    pub gif: Vec<u8>,
    expected: Played,
}

pub struct Played {
    /// Every whole picture, one after another.
    pub rgba: Vec<u8>,
    /// In centiseconds.
    pub delays: Vec<u16>,
}

pub fn samples(max_width: u32) -> impl Iterator<Item = &'static Sample> {
    static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
        let mut samples = exact_samples();
        samples.extend(lossy_samples());
        samples.extend(transparent_samples());
        samples
    });
    SAMPLES.iter().filter(move |sample| sample.width <= max_width)
}

fn exact_samples() -> Vec<Sample> {
    let (plain, uneven) = (GifOptions::default, [1000, 2555, 33, 299]);
    let stripes = |x: u32, y: u32, n: u32| color((x + y + n) % 2 * 255);
    let long = "Zoë ".repeat(20_000);
    let mut samples = vec![
        exact("one-pixel", (1, 1), &[50], plain().looping(Loop::Once), |_, _, _| [1, 2, 3]),
        exact("two-colours", (33, 17), &uneven, plain().looping(Loop::Times(3)), stripes),
        exact("256-colours", (32, 16), &[50; 3], plain(), |x, y, n| color(x + y * 32 + n * 7)),
        exact("a-palette-a-frame", (16, 16), &[40; 5], plain(), |x, y, n| {
            [(x * 16) as u8, (y * 16) as u8, (n * 50) as u8]
        }),
        exact("sprite", (65, 37), &[30; 12], plain(), |x, y, n| {
            let is_sprite = x / 4 == n && (y / 4 == n / 2 || y == 36);
            if is_sprite { [255, 0, 255] } else { color(x + y) }
        }),
        exact("long-comment", (8, 8), &[50; 2], plain().comment(&long), stripes),
        exact("late-comment", (8, 8), &[50; 3], plain().comment(long + "{frames}"), stripes),
        exact("wide", (16_000, 2), &[50; 2], plain(), |x, y, n| color(x / 3 + y + n)),
        exact("widest", (65_535, 1), &[50; 2], plain(), |x, _, n| color(x / 3 + n * (x / 65_000))),
        exact("tall", (1, 16_000), &[50; 2], plain(), |_, y, n| color(y / 3 + n)),
        exact("thousands-of-frames", (4, 2), &[20; 3000], plain(), |x, y, n| color(x * y + n)),
    ];
    // No pair of pixels comes twice, so each pixel adds a code. Codes grow a bit longer after 254,
    // and the dictionary is full after 3838.
    for width in (254..=257).chain(3836..=3841) {
        let name = format!("{width}-codes");
        let unpaired = |x: u32, _, _| color(x * (x / 256 * 2 + 1));
        samples.push(exact(&name, (width, 1), &[50], plain(), unpaired));
    }
    samples
}

fn lossy_samples() -> Vec<Sample> {
    let scene = |x: u32, y: u32, n: u32| {
        let grain = ((x + n * 3) * 7919 + y * 104_729).wrapping_mul(2_654_435_761) >> 27;
        let is_hud = y < 10;
        let cut = if n < 6 { 0 } else { 140 };
        if is_hud { color(x) } else { [(x + grain) as u8, (y * 2) as u8, (cut + grain * 3) as u8] }
    };
    let plain = GifOptions::default;
    let presets = Preset::ALL.iter().map(|&preset| (format!("{preset:?}"), plain().preset(preset)));
    let others = [("rough".into(), plain().quality(5)), ("capped".into(), plain().max_bytes(9000))];
    let mut samples: Vec<_> = (presets.chain(others))
        .map(|(name, options)| encode(&name, (160, 90), &[33; 12], options, scene).0)
        .collect();
    // One delay cannot last this long, so images that change nothing follow it.
    samples.push(encode("held", (16, 16), &[50, 1_200_000, 50], plain(), scene).0);
    samples
}

/// Shapes that move, vanish and come back, on a clear ground that hides a colour.
fn transparent_samples() -> Vec<Sample> {
    let is_shown = |x: u32, y: u32, n: u32| {
        let is_ball = (x as i32 - 20 - 9 * n as i32).pow(2) + (y as i32 - 30).pow(2) < 400;
        let is_post = x > 120 && y > 10;
        n == 9 || n != 5 && (is_ball || is_post && n % 4 != 3)
    };
    let flat: Painter = |x, y, _| color(x / 8 + y / 8);
    let shaded: Painter = |x, y, n| [(x * 2) as u8, (y * 3) as u8, (x + y * n) as u8];
    let keep = || GifOptions::default().alpha(Alpha::Keep);
    let mut cases = vec![("sticker".into(), keep(), flat)];
    cases.push(("capped-sticker".into(), keep().max_bytes(1_000_000), shaded));
    cases.extend(
        Preset::ALL.iter().map(|&it| (format!("{it:?}-sticker"), keep().preset(it), shaded)),
    );
    let sample = |(name, options, color_at): (String, _, Painter)| {
        let (sample, input) = encode_rgba(&name, (128, 64), &[50; 12], options, |x, y, n| {
            let [r, g, b] = color_at(x, y, n);
            [r, g, b, if is_shown(x, y, n) { 255 } else { 0 }]
        });
        let alphas = |rgba: &[u8]| Vec::from_iter(rgba.iter().copied().skip(3).step_by(4));
        assert!(alphas(&sample.expected.rgba) == alphas(&input), "{name} has a trail or a hole");
        sample
    };
    cases.into_iter().map(sample).collect()
}

/// One of 256 colours.
fn color(index: u32) -> Rgb {
    [index as u8, (index * 37) as u8, (index * 101) as u8]
}

fn exact(
    name: &str,
    size: (u32, u32),
    millis: &[u64],
    options: GifOptions,
    color_at: impl Fn(u32, u32, u32) -> Rgb,
) -> Sample {
    let (sample, input) = encode(name, size, millis, options, color_at);
    assert!(sample.expected.rgba == input, "{name} is not exact");
    sample
}

fn encode(
    name: &str,
    size: (u32, u32),
    millis: &[u64],
    options: GifOptions,
    color_at: impl Fn(u32, u32, u32) -> Rgb,
) -> (Sample, Vec<u8>) {
    encode_rgba(name, size, millis, options, |x, y, n| {
        let [r, g, b] = color_at(x, y, n);
        [r, g, b, 255]
    })
}

/// Also returns the pictures that went in.
fn encode_rgba(
    name: &str,
    (width, height): (u32, u32),
    millis: &[u64],
    options: GifOptions,
    color_at: impl Fn(u32, u32, u32) -> Rgba,
) -> (Sample, Vec<u8>) {
    let (mut encoder, mut input) = (Encoder::new(Vec::new(), options).unwrap(), Vec::new());
    for (&millis, number) in millis.iter().zip(0..) {
        let pixels = (0..width * height).flat_map(|i| color_at(i % width, i / width, number));
        let pixels: Vec<_> = pixels.collect();
        let frame = Frame::rgba(&pixels, width, height).unwrap();
        encoder.push(frame, Duration::from_millis(millis)).unwrap();
        input.extend(pixels);
    }
    let gif = encoder.finish().unwrap().0;
    let expected = decode(&gif);
    let total: u64 = expected.delays.iter().map(|&delay| u64::from(delay) * 10).sum();
    assert!(total.abs_diff(millis.iter().sum()) <= 10, "{name} lasts {total} ms");
    // Browsers play a shorter delay as 10, though their decoders report it as it is.
    assert!(expected.delays.iter().all(|&delay| delay >= 2), "{name}");
    (Sample { name: name.into(), width, gif, expected }, input)
}

fn decode(gif: &[u8]) -> Played {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![[0; 4]; width * usize::from(decoder.height())];
    let mut played = Played { rgba: Vec::new(), delays: Vec::new() };
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        let pixels = frame.buffer.as_chunks::<4>().0;
        let places = (0..pixels.len()).map(|at| (top + at / across) * width + left + at % across);
        for (place, &pixel) in places.clone().zip(pixels).filter(|(_, pixel)| pixel[3] > 0) {
            screen[place] = pixel;
        }
        played.rgba.extend(screen.as_flattened());
        played.delays.push(frame.delay);
        if frame.dispose == gif::DisposalMethod::Background {
            places.for_each(|place| screen[place] = [0; 4]);
        }
    }
    played
}

impl Sample {
    pub fn assert_played_as(&self, played: &Played) {
        let Self { name, expected, .. } = self;
        assert_eq!(played.delays, expected.delays, "the delays of {name}");
        assert_eq!(played.rgba.len(), expected.rgba.len(), "the size of {name}");
        // Decoders leave any colour under a clear pixel.
        let differ = |(a, b): (&[u8], &[u8])| a != b && (a[3], b[3]) != (0, 0);
        let wrong = played.rgba.chunks(4).zip(expected.rgba.chunks(4)).position(differ);
        assert_eq!(wrong, None, "the first wrong pixel of {name}");
    }
}
