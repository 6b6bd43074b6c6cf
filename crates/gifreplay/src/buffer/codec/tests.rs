use std::collections::HashSet;

use proptest::{prelude::*, test_runner::RngSeed};
use test_models::model::COMPACT_MAX_ERROR;

use super::{
    entropy::{read_stream, write_stream},
    window::PADDING,
    *,
};

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pixel(&mut self) -> [u8; 4] {
        [(); 4].map(|()| self.below(256) as u8)
    }
}

const KINDS: usize = 7;

/// A frame of one kind of content, with junk alpha. `before` is the previous frame, if of this size.
fn picture(
    kind: usize,
    width: usize,
    len: usize,
    before: &[[u8; 4]],
    random: &mut Random,
) -> Vec<[u8; 4]> {
    let palette: Vec<_> = (0..1 + random.below(400)).map(|_| random.pixel()).collect();
    let (shift, grain, scale) = (random.below(len), 1 << random.below(7), 1 + random.below(4));
    let pixel = |at: usize| {
        let (x, y) = (at % width, at / width);
        match kind {
            0 => random.pixel(),
            1 => palette[0],
            2 => palette[random.below(palette.len())],
            3 => palette[(x / scale % 13 * 7 + y / scale % 5 * 31) % palette.len()],
            5 | 6 if before.len() == len && random.below(40) > 0 => {
                before[(at + shift * (kind - 5)) % len]
            }
            _ => [x * 2, x + y, y * 3, 0].map(|channel| (channel + random.below(grain)) as u8),
        }
    };
    (0..len).map(pixel).collect()
}

fn frame(pixels: &[[u8; 4]], width: usize) -> Frame<'_> {
    Frame::rgba(pixels.as_flattened(), width as u32, (pixels.len() / width) as u32).unwrap()
}

fn decoded(decoder: &mut FrameDecoder, encoded: &Encoded) -> Image {
    let mut image = Image::empty();
    decoder.decode(encoded.bytes, encoded.width, encoded.height, encoded.has_alpha).unwrap();
    decoder.write_image(&mut image);
    image
}

fn worst_error(a: &Image, b: &Image) -> u8 {
    assert_eq!((a.width, a.height), (b.width, b.height));
    a.rgba().iter().zip(b.rgba()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(5);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn side() -> impl Strategy<Value = usize> {
    prop_oneof![1..10usize, 1..130usize]
}

proptest! {
    #![proptest_config(config(300))]

    /// The plain level has no SIMD, so this also checks each vector loop against it.
    #[test]
    fn any_frames_round_trip_in_the_same_bytes_on_any_cpu(
        sizes in [(side(), side()), (side(), side())],
        steps in prop::collection::vec((0..KINDS, 0..8u8), 1..10),
        compact: bool,
        seed: u64,
    ) {
        let mut random = Random(seed);
        let (mut encoder, mut decoder) = (FrameEncoder::new(compact), FrameDecoder::default());
        let mut plain_encoder = FrameEncoder { level: Level::fallback(), ..FrameEncoder::new(compact) };
        let mut plain_decoder = FrameDecoder { level: Level::fallback(), ..FrameDecoder::default() };
        let mut pixels = Vec::new();
        for (kind, event) in steps {
            let (width, height) = sizes[usize::from(event == 0)];
            pixels = picture(kind, width, width * height, &pixels, &mut random);
            let source = frame(&pixels, width);
            let encoded = encoder.encode(source, event == 1);
            prop_assert!(encoded.bytes == plain_encoder.encode(source, event == 1).bytes);
            prop_assert!(encoded.bytes.len() as u64 <= FrameEncoder::max_packed_bytes(pixels.len() as u64));
            if encoded.is_key {
                plain_decoder = FrameDecoder { level: Level::fallback(), ..FrameDecoder::default() };
            }
            let (image, source) = (decoded(&mut decoder, &encoded), source.to_image());
            prop_assert_eq!(&image, &decoded(&mut plain_decoder, &encoded));
            let is_exact = !compact || source.pixels.iter().collect::<HashSet<_>>().len() <= 256;
            let allowed = if is_exact { 0 } else { COMPACT_MAX_ERROR };
            prop_assert!(worst_error(&image, &source) <= allowed);
        }
    }

    #[test]
    fn any_stream_round_trips(len in 0..20_000usize, skew in 1..6usize, period in 1..9000usize, seed: u64) {
        let mut random = Random(seed);
        let mut byte = || (0..skew).fold(256, |limit, _| 1 + random.below(limit)).wrapping_sub(1) as u8;
        let pattern: Vec<u8> = (0..period).map(|_| byte()).collect();
        let data: Vec<u8> = pattern.into_iter().cycle().take(len).collect();
        prop_assert_eq!(through_a_stream(&data).0, data);
    }

    #[test]
    fn damaged_bytes_never_panic(kind in 0..KINDS, seed: u64) {
        let mut random = Random(seed);
        let pixels = picture(kind, 50, 2000, &[], &mut random);
        let mut bytes = FrameEncoder::new(false).encode(frame(&pixels, 50), true).bytes.to_vec();
        let mut decoder = FrameDecoder::default();
        prop_assert!(matches!(decoder.decode(&bytes[..bytes.len() - 1], 50, 40, false), Err(Error::DamagedFrame)));
        for _ in 0..10 {
            let reach = 1 + random.below(bytes.len());
            bytes[random.below(reach)] = random.below(256) as u8;
            let _ = decoder.decode(&bytes, 50, 40, false);
        }
    }
}

/// What is read back, and how many bytes were written.
fn through_a_stream(data: &[u8]) -> (Vec<u8>, usize) {
    let (mut writer, mut read) = (ByteWriter::default(), vec![0; data.len()]);
    write_stream(&mut writer, data);
    read_stream(&mut ByteReader::new(writer.bytes()), &mut read).unwrap();
    (read, writer.bytes().len())
}

#[test]
fn counts_that_want_very_long_codes_round_trip() {
    let data: Vec<u8> = (0..19).flat_map(|symbol| vec![symbol; 1 << symbol]).collect();
    let (read, len) = through_a_stream(&data);
    assert!(read == data);
    assert!(len < data.len() * 26 / 100, "the entropy is two bits a byte, but it took {len}");
}

#[cfg(feature = "zstd")]
#[test]
fn a_short_repeating_stream_goes_to_zstd() {
    let data: Vec<u8> = (0..=255).cycle().take(8000).collect();
    let (read, len) = through_a_stream(&data);
    assert!(read == data && len < 400, "{len} bytes");
}

#[test]
fn vector_residuals_match_the_textbook_median_predictor() {
    let mut window = PixelWindow::default();
    window.resize(37, 11);
    let mut random = Random(1);
    window.pixels_mut().fill_with(|| u32::from_le_bytes(random.pixel()));
    let sequences =
        Sequences { list: vec![sequences::LzSequence { literals: 37 * 11, len: 0, distance: 1 }] };
    let mut residuals = vec![0; window.len() + PADDING];
    fearless_simd::dispatch!(Level::new(), simd => predictive::subtract(simd, &window, &sequences, &mut residuals));
    for (at, residual) in (window.start()..window.end()).zip(residuals) {
        for channel in 0..4 {
            let [here, left, above, corner] = [0, 1, 37, 38]
                .map(|back| i32::from(window.words[at - back].to_le_bytes()[channel]));
            let mut three = [left, above, left + above - corner];
            three.sort_unstable();
            assert_eq!(residual.to_le_bytes()[channel], (here - three[1]) as u8);
        }
    }
}

#[test]
fn compact_keeps_its_bound_for_every_pair_of_channels_and_keeps_greys_grey() {
    let pixels: Vec<_> =
        (0..=u16::MAX).map(u16::to_le_bytes).map(|[a, g]| [a, g, a, 255]).collect();
    let source = frame(&pixels, 256);
    let image =
        decoded(&mut FrameDecoder::default(), &FrameEncoder::new(true).encode(source, true));
    assert_eq!(worst_error(&image, &source.to_image()), COMPACT_MAX_ERROR);
    assert!(image.pixels.iter().step_by(257).all(|[r, g, b, _]| r == g && g == b));
    assert_eq!([image.pixels[0], image.pixels[65_535]], [[0, 0, 0, 255], [255; 4]]);
}

#[test]
fn compact_is_exact_up_to_256_colours_and_no_further() {
    for (colours, is_exact) in [(256, true), (257, false)] {
        let mut pixels = vec![[1, 1, 0, 255]; 64 * 64];
        for (number, pixel) in pixels.iter_mut().rev().step_by(7).take(colours).enumerate() {
            *pixel = [number as u8, 1 + (number >> 8) as u8, 0, number as u8];
        }
        let source = frame(&pixels, 64);
        let image =
            decoded(&mut FrameDecoder::default(), &FrameEncoder::new(true).encode(source, true));
        assert_eq!(image == source.to_image(), is_exact);
    }
}

#[test]
fn still_and_scrolling_noise_cost_little_more_than_what_is_new() {
    let world = picture(0, 400, 400 * 200, &[], &mut Random(2));
    let mut encoder = FrameEncoder::new(false);
    let mut packed_len = |x, y| {
        encoder.encode(frame(&world, 400).cropped(x, y, 320, 180).unwrap(), false).bytes.len()
    };
    let whole = packed_len(0, 0);
    assert!(packed_len(0, 0) < 32);
    for step in 1..5 {
        assert!(packed_len(step * 7, step * 3) < whole / 10);
    }
}

#[test]
fn a_stream_that_fills_the_rolling_hash_does_not_overflow_it() {
    let data: Vec<u8> = [31; 8].into_iter().chain((0..=255).rev().cycle().take(999)).collect();
    assert_eq!(through_a_stream(&data).0, data);
}
