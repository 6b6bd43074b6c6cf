//! The frame packer's round trip in each mode, with and without alpha, in order and out of it.

#![no_main]

use std::collections::HashSet;

use arbitrary::Arbitrary;
use gifreplay::{
    Alpha, Frame, Image,
    internals::{Packer, Unpacker},
};
use libfuzzer_sys::fuzz_target;

/// The most that JPEG's rounding can move a block's channel, as a root mean square, given our tables.
const JPEG_MAX_ERROR: u64 = 48;

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Mode {
    Lossless,
    Compact,
    Lossy,
}

/// A change to the picture. Places and lengths count pixels, and wrap round.
#[derive(Arbitrary, Debug)]
enum Stroke {
    Resize { width: u8, height: u8 },
    Pixels { at: u16, colours: Vec<[u8; 3]> },
    Ramp { at: u16, len: u16, from: [u8; 3], step: [u8; 3] },
    Grain { at: u16, len: u16, mask: [u8; 3] },
    Repeat { at: u16, len: u16, distance: u16 },
    Scroll(u16),
    ToggleAlpha,
    Pack,
}

struct Picture {
    width: u32,
    pixels: Vec<[u8; 3]>,
    has_alpha: bool,
    random: u32,
}

impl Picture {
    fn draw(&mut self, stroke: Stroke) {
        let (count, pixels) = (self.pixels.len(), &mut self.pixels);
        let span =
            |at: u16, len: usize| (0..len.min(count)).map(move |n| (usize::from(at) + n) % count);
        match stroke {
            Stroke::Resize { width, height } => {
                self.width = u32::from(width % 130) + 1;
                pixels.resize(self.width as usize * usize::from(height % 70 + 1), [0; 3]);
            }
            Stroke::Pixels { at, colours } => {
                span(at, colours.len()).zip(colours).for_each(|(at, colour)| pixels[at] = colour);
            }
            Stroke::Ramp { at, len, mut from, step } => {
                for at in span(at, len.into()) {
                    pixels[at] = from;
                    from = [0, 1, 2].map(|channel| from[channel].wrapping_add(step[channel]));
                }
            }
            Stroke::Grain { at, len, mask } => {
                for at in span(at, len.into()) {
                    self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    let grain = self.random.to_be_bytes();
                    (0..3)
                        .for_each(|channel| pixels[at][channel] ^= grain[channel] & mask[channel]);
                }
            }
            Stroke::Repeat { at, len, distance } => {
                let back = count - usize::from(distance) % count;
                span(at, len.into()).for_each(|at| pixels[at] = pixels[(at + back) % count]);
            }
            Stroke::Scroll(by) => pixels.rotate_left(usize::from(by) % count),
            Stroke::ToggleAlpha => self.has_alpha ^= true,
            Stroke::Pack => {}
        }
    }

    fn image(&self) -> Image {
        let height = self.pixels.len() as u32 / self.width;
        let pixels: Vec<_> = self.pixels.iter().map(|&[r, g, b]| [r, g, b, r ^ b]).collect();
        let alpha = if self.has_alpha { Alpha::Keep } else { Alpha::Ignore };
        Frame::rgba(pixels.as_flattened(), self.width, height).unwrap().with_alpha(alpha).to_image()
    }
}

fn check(source: &Image, unpacked: &Image, mode: Mode) {
    assert_eq!((source.width(), source.height()), (unpacked.width(), unpacked.height()));
    if source == unpacked {
        return;
    }
    assert!(source.rgba().chunks(4).all(|pixel| pixel[3] == 255), "a frame with alpha differs");
    assert!(HashSet::<_>::from_iter(source.rgba().chunks(4)).len() > 256);
    let mut errors = source.rgba().iter().zip(unpacked.rgba()).map(|(a, b)| a.abs_diff(*b));
    match mode {
        Mode::Lossless => panic!("a lossless frame differs"),
        Mode::Compact => {
            assert!(errors.all(|error| error <= test_models::model::COMPACT_MAX_ERROR))
        }
        Mode::Lossy => {
            let [width, height] = [source.width(), source.height()].map(|n| n.next_multiple_of(8));
            let squares: u64 = errors.map(|error| u64::from(error).pow(2)).sum();
            assert!(squares <= JPEG_MAX_ERROR.pow(2) * 3 * u64::from(width * height));
        }
    }
}

fuzz_target!(|input: (Mode, Vec<Stroke>)| {
    let (mode, strokes) = input;
    let mut picture =
        Picture { width: 37, pixels: vec![[0; 3]; 37 * 23], has_alpha: false, random: 1 };
    let mut packer = match mode {
        Mode::Lossless => Packer::new(false),
        Mode::Compact => Packer::new(true),
        Mode::Lossy => Packer::lossy(0),
    };
    let mut frames = Vec::new();
    for stroke in strokes.into_iter().take(64).chain([Stroke::Pack]) {
        if matches!(stroke, Stroke::Pack) {
            let source = picture.image();
            frames.push((packer.pack(&source), source));
        }
        picture.draw(stroke);
    }
    let mut unpacker = Unpacker::default();
    for (packed, source) in frames.iter().chain(frames.iter().rev().step_by(3)) {
        check(source, unpacker.unpack(packed).unwrap(), mode);
    }
});
