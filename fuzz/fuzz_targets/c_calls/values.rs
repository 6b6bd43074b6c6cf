//! Arguments that are mostly sensible, so that a script gets far, and now and then anything at all.

use std::{
    ffi::{CStr, c_int},
    ptr,
};

use arbitrary::Arbitrary;
use gifreplay_c::{Frame, SaveOptions, Text};

#[rustfmt::skip]
const WORDS: &[&CStr] = &[
    c"F11", c"F10", c"Left", c"Right", c"Up", c"Down", c"Tab", c"Return", c"Escape", c"Home", c"End",
    c"PageUp", c"PageDown", c"Save", c"Saved", c"x", c"{level}", c"level", c"", c"../{", c"caf\xE9",
];

/// One of [`WORDS`], or a null pointer.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Word(u8);

impl Word {
    pub fn text(self) -> Text<'static> {
        WORDS
            .get(usize::from(self.0) % (WORDS.len() + 1))
            .copied()
            .map_or(Text::default(), Text::from)
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Seconds(u8);

impl Seconds {
    pub fn get(self) -> f64 {
        let odd = [f64::NAN, f64::INFINITY, -1.0, 1e-12, 1e9, 1e19];
        self.0.checked_sub(250).map_or(f64::from(self.0) / 100.0, |index| odd[usize::from(index)])
    }
}

/// A small number, or one at the edge of `int`.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Int(u8);

impl Int {
    pub fn below(self, end: c_int) -> c_int {
        let odd = [c_int::MIN, -1, end, c_int::MAX];
        self.0.checked_sub(252).map_or(c_int::from(self.0) % end, |index| odd[usize::from(index)])
    }
}

#[derive(Arbitrary, Debug)]
pub struct Picture {
    size: (Int, Int),
    format: Int,
    stride: Option<Int>,
    is_short: Int,
    bottom_up: bool,
    keep_alpha: bool,
}

impl Picture {
    /// Lends a frame, whose pixels differ with `seed`.
    pub fn lend<T>(&self, seed: usize, use_it: impl FnOnce(&Frame) -> T) -> T {
        let bytes = if self.is_short.below(16) == 15 { 9 } else { 32 * 250 };
        let pixels: Vec<u8> = (0..bytes).map(|at| (at / 24 * 37 + seed * 11) as u8).collect();
        use_it(&Frame {
            pixels: pixels.as_ptr().cast(),
            bytes,
            width: self.size.0.below(32).saturating_add(1),
            height: self.size.1.below(32).saturating_add(1),
            format: self.format.below(3),
            stride: self.stride.map_or(0, |stride| stride.below(250)),
            bottom_up: self.bottom_up,
            keep_alpha: self.keep_alpha,
        })
    }
}

#[derive(Arbitrary, Debug)]
pub struct Saving {
    comment: Option<Word>,
    site: Option<Word>,
    max_bytes: Option<u16>,
    numbers: [Int; 4],
}

/// Lends save options, or a null pointer.
pub fn lend_options<T>(
    saving: &Option<Saving>,
    use_them: impl FnOnce(*const SaveOptions) -> T,
) -> T {
    let Some(Saving { comment, site, max_bytes, numbers: [preset, quality, plays, threads] }) =
        saving
    else {
        return use_them(ptr::null());
    };
    use_them(&SaveOptions {
        struct_size: size_of::<SaveOptions>(),
        comment: comment.map(Word::text).unwrap_or_default(),
        site: site.map(Word::text).unwrap_or_default(),
        watermark: None,
        max_bytes: max_bytes.unwrap_or(0).into(),
        preset: preset.below(3),
        quality: quality.below(101),
        plays: plays.below(3),
        threads: threads.below(3),
    })
}
