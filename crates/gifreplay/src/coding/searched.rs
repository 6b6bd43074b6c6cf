//! The coder of `balanced` and `best`: sets each pixel's goal for the dictionary search.

use fearless_simd::{Simd, dispatch};

use super::lossy::{Plan, RowCoder, eight};
use crate::{
    frame::Pixel,
    gif::{Dictionary, Goal, Search, SearchLzw},
    palette::{Table, Tones},
    t,
};

/// No colour is here, so only the transparent index can meet a goal that is.
const OFF_THE_MAP: [i16; 4] = [-2000, 0, 0, 0];

pub struct SearchCoder<'a> {
    plan: Plan<'a>,
    table: &'a mut Table,
    lzw: SearchLzw<'a>,
    goals: Vec<Goal>,
    chosen: Vec<u8>,
}

impl<'a> SearchCoder<'a> {
    pub fn new(
        plan: Plan<'a>,
        beam: usize,
        table: &'a mut Table,
        dictionary: &'a mut Dictionary,
    ) -> Self {
        let search = Search {
            level: plan.level,
            colours: plan.palette.tones(),
            neighbours: plan.palette.neighbours(plan.level),
            transparent: plan.transparent,
            index_bits: plan.index_bits,
            width: plan.frame.rect.width,
            beam,
            diffusion: [t!(DR, 24.0), t!(DBL, 10.0), t!(DB, 17.0), t!(DBR, 3.0)].map(|v| v as i16),
        };
        Self {
            plan,
            table,
            lzw: SearchLzw::new(dictionary, search),
            goals: Vec::new(),
            chosen: Vec::new(),
        }
    }

    #[inline(always)]
    fn add_goals<S: Simd>(&mut self, simd: S, y: usize, screen: &[Pixel]) {
        let frame = self.plan.frame;
        let rect = frame.rect;
        let start = y * frame.image.width as usize + rect.left;
        let (pixels, lives) =
            (&frame.image.pixels[start..][..rect.width], &frame.lives[start..][..rect.width]);
        let lim = t!(LIM, 3.0);
        for at in (0..rect.width).step_by(8) {
            let wanted = Tones::of(simd, &eight(pixels, at)).to_array();
            let shown = Tones::of(simd, &eight(screen, at)).to_array();
            self.goals.extend((0..8.min(rect.width - at)).map(|lane| {
                let life = lives[at + lane];
                let tolerance = frame.tolerances.at(rect.left + at + lane, y, life);
                let reward = tolerance as i32;
                if life == 0 {
                    Goal { wanted: OFF_THE_MAP, screen: OFF_THE_MAP, reward, limit: 0 }
                } else {
                    Goal {
                        wanted: wanted[lane],
                        screen: shown[lane],
                        reward,
                        limit: (tolerance * lim) as i32 + 1,
                    }
                }
            }));
        }
    }
}

impl RowCoder for SearchCoder<'_> {
    fn code(&mut self, top: usize, screen: &mut [Pixel]) {
        let Plan { level, frame, palette, transparent, .. } = self.plan;
        let (rect, width) = (frame.rect, frame.image.width as usize);
        self.goals.clear();
        dispatch!(level, simd => for (y, row) in (top..).zip(screen.chunks_exact(width)) {
            self.add_goals(simd, y, &row[rect.left..][..rect.width]);
        });
        self.chosen.resize(self.goals.len(), 0);
        let table = &mut *self.table;
        self.lzw.push(&self.goals, &mut self.chosen, |tone| {
            table.index(level, palette, Table::address(tone))
        });
        for (row, chosen) in
            screen.chunks_exact_mut(width).zip(self.chosen.chunks_exact(rect.width))
        {
            for (pixel, &index) in row[rect.left..].iter_mut().zip(chosen) {
                if Some(index) != transparent {
                    let [r, g, b] = palette.colours()[usize::from(index)];
                    *pixel = [r, g, b, 255];
                }
            }
        }
    }

    fn finish(self) -> Vec<u8> {
        self.lzw.finish()
    }
}
