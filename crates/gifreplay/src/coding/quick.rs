//! The coder of `fast`: each pixel takes its nearest colour, or stays if that is nearly as good.
//!
//! Errors are diffused only downwards, so the pixels of a row do not depend on each other and go
//! eight at a time.

use fearless_simd::{Simd, dispatch, f32x8, i32x8, prelude::*, u8x32};

use super::lossy::{Plan, RowCoder, eight};
use crate::{
    frame::Pixel,
    gif::{Lzw, Trie},
    palette::{Table, Tones},
    t,
};

pub struct QuickCoder<'a> {
    plan: Plan<'a>,
    table: &'a mut Table,
    lzw: Lzw<'a>,
    /// Each colour's tone, at ten bits an axis, and its pixel with its index in place of alpha.
    entries: [[i32; 2]; 256],
    /// The last row's errors on each axis, with one more at each end.
    errors: [Vec<i32>; 3],
    wanted: Vec<[[i32; 8]; 3]>,
    addresses: Vec<[i32; 8]>,
    nearest: Vec<[[i32; 2]; 8]>,
    indices: Vec<[u8; 8]>,
}

impl<'a> QuickCoder<'a> {
    pub fn new(plan: Plan<'a>, table: &'a mut Table, trie: &'a mut Trie) -> Self {
        let mut entries = [[0; 2]; 256];
        let colours = plan.palette.tones().iter().zip(plan.palette.colours());
        for (index, (tone, &[r, g, b])) in (0..=255).zip(colours) {
            let [light, red, blue, _] = tone.map(|value| i32::from(value) & 0x3FF);
            entries[usize::from(index)] =
                [light | red << 10 | blue << 20, i32::from_le_bytes([r, g, b, index])];
        }
        let runs = plan.frame.rect.width.div_ceil(8);
        Self {
            plan,
            table,
            lzw: Lzw::new(trie, plan.index_bits),
            entries,
            errors: [(); 3].map(|()| vec![0; runs * 8 + 2]),
            wanted: vec![[[0; 8]; 3]; runs],
            addresses: vec![[0; 8]; runs],
            nearest: vec![[[0; 2]; 8]; runs],
            indices: vec![[0; 8]; runs],
        }
    }

    #[inline(always)]
    fn code_row<S: Simd>(&mut self, simd: S, y: usize, screen: &mut [Pixel]) {
        let Plan { level, frame, palette, transparent, .. } = self.plan;
        let rect = frame.rect;
        let start = y * frame.image.width as usize + rect.left;
        let (pixels, lives) =
            (&frame.image.pixels[start..][..rect.width], &frame.lives[start..][..rect.width]);
        let strength = t!(QD, 8.0) as i32;
        let keep_share = t!(QK, 0.3);

        for (run, (wanted, addresses)) in
            self.wanted.iter_mut().zip(&mut self.addresses).enumerate()
        {
            let mut tones = Tones::of(simd, &eight(pixels, run * 8));
            for axis in 0..3 {
                let above = &self.errors[axis][run * 8..][..10];
                let middle = i32x8::from_slice(simd, &above[1..9]);
                let sum = i32x8::from_slice(simd, &above[..8])
                    + middle
                    + middle
                    + i32x8::from_slice(simd, &above[2..]);
                tones.0[axis] += (sum * strength + 32) >> 6;
                tones.0[axis].store_array(&mut wanted[axis]);
            }
            Table::addresses(tones).store_array(addresses);
        }

        for (nearest, &address) in
            self.nearest.as_flattened_mut().iter_mut().zip(self.addresses.as_flattened())
        {
            *nearest = self.entries[usize::from(self.table.index(level, palette, address as u32))];
        }

        for (run, indices) in self.indices.iter_mut().enumerate() {
            let at = run * 8;
            let pairs = self.nearest[run].as_flattened();
            let (tone, pixel) = i32x8::from_slice(simd, &pairs[..8])
                .deinterleave(i32x8::from_slice(simd, &pairs[8..]));
            let near = [tone & 0x3FF, (tone << 12) >> 22, (tone << 2) >> 22];
            let before = eight(screen, at);
            let shown = Tones::of(simd, &before).0;
            let mut misses = [near; 2];
            let mut gain = tone & 0;
            for axis in 0..3 {
                let wanted = i32x8::load_array_ref(simd, &self.wanted[run][axis]);
                let (new, old) = (wanted - near[axis], wanted - shown[axis]);
                (misses[0][axis], misses[1][axis]) = (new, old);
                gain += (old - new) * (old + new);
            }
            let life = eight(lives, at);
            let tolerance = f32x8::from_fn(simd, |lane| {
                frame.tolerances.at(
                    (rect.left + at + lane).min(rect.left + rect.width - 1),
                    y,
                    life[lane],
                )
            });
            let still = i32x8::from_fn(simd, |lane| life[lane].into()).simd_eq(0);
            let keep = (still | gain.to_float::<f32x8<S>>().simd_le(tolerance * keep_share))
                & i32x8::splat(simd, transparent.is_some().into()).simd_eq(1);
            for axis in 0..3 {
                let error = keep.select(misses[1][axis], misses[0][axis]).max(-128).min(128)
                    & !still.to_vector();
                error.store_slice(&mut self.errors[axis][at + 1..][..8]);
            }
            let index =
                keep.select(i32x8::splat(simd, transparent.unwrap_or(0).into()), pixel >> 24);
            *indices = index.to_array().map(|index| index as u8);
            let before: i32x8<S> = u8x32::from_slice(simd, before.as_flattened()).bitcast();
            let after = keep.select(before, pixel).to_bytes();
            match screen[at..].first_chunk_mut::<8>() {
                Some(screen) => after.store_slice(screen.as_flattened_mut()),
                None => screen[at..]
                    .as_flattened_mut()
                    .copy_from_slice(&after.as_slice()[..(rect.width - at) * 4]),
            }
        }
        self.lzw.push(&self.indices.as_flattened()[..rect.width]);
    }
}

impl RowCoder for QuickCoder<'_> {
    fn code(&mut self, top: usize, screen: &mut [Pixel]) {
        let (rect, width) = (self.plan.frame.rect, self.plan.frame.image.width as usize);
        dispatch!(self.plan.level, simd => for (y, row) in (top..).zip(screen.chunks_exact_mut(width)) {
            self.code_row(simd, y, &mut row[rect.left..][..rect.width]);
        });
    }

    fn finish(self) -> Vec<u8> {
        self.lzw.finish()
    }
}
