//! Any valid options.

use arbitrary::Arbitrary;
use gifreplay::{Corner, Frame, GifOptions, Loop, Preset, Quantizer, Watermark};

#[derive(Arbitrary, Debug)]
pub struct Options {
    preset: u8,
    quality: Option<u8>,
    max_bytes: Option<u16>,
    /// NeuQuant is slow, so one value in 256 picks it.
    quantizer: u8,
    plays: u16,
    comment: Option<(u16, bool)>,
    watermark: Option<Mark>,
}

#[derive(Arbitrary, Debug)]
struct Mark {
    pixels: [u8; 24],
    is_corner: bool,
    opacity: u8,
    margin: u8,
    width: Option<u8>,
}

impl Options {
    pub fn cap(&self) -> Option<u64> {
        self.max_bytes.map(|bytes| u64::from(bytes) + 1)
    }

    /// Whether the frames keep their size and their times, with nothing drawn on them.
    pub fn is_untouched(&self) -> bool {
        self.max_bytes.is_none() && self.watermark.is_none()
    }

    /// Whether untouched frames of at most 256 colours must come out as they went in.
    pub fn is_exact(&self) -> bool {
        matches!(self.quality(), None | Some(100))
    }

    pub fn build(&self) -> GifOptions {
        let looping = if self.plays == 0 { Loop::Forever } else { Loop::Times(self.plays) };
        let mut options = GifOptions::default().preset(self.preset()).looping(looping);
        if let Some(quality) = self.quality() {
            options = options.quality(quality);
        }
        if let Some(cap) = self.cap() {
            options = options.max_bytes(cap);
        }
        if self.quantizer == 77 {
            options = options.quantizer(Quantizer::NeuQuant);
        }
        if let Some((length, has_totals)) = self.comment {
            let totals = if has_totals { "{frames} {duration} {fps}" } else { "" };
            options = options.comment("x".repeat(usize::from(length % 600)) + totals);
        }
        if let Some(mark) = &self.watermark {
            options = options.watermark(mark.build());
        }
        options
    }

    fn preset(&self) -> Preset {
        Preset::ALL[(usize::from(self.preset) + 1) % Preset::ALL.len()]
    }

    fn quality(&self) -> Option<u8> {
        self.quality.map(|quality| 100 - quality % 100)
    }
}

impl Mark {
    fn build(&self) -> Watermark {
        let picture = Frame::rgba(&self.pixels, 3, 2).unwrap();
        let mut mark = if self.is_corner {
            Watermark::corner(picture, Corner::BottomRight)
        } else {
            Watermark::fill(picture)
        };
        if let Some(width) = self.width {
            mark = mark.relative_width((f32::from(width) + 1.0) / 256.0);
        }
        mark.use_alpha().opacity(f32::from(self.opacity) / 255.0).margin(self.margin.into())
    }
}
