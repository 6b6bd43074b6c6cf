//! Codes a frame of at most 256 colours without loss.

use super::{Job, Scratch, changes::Changes};
use crate::{
    frame::Pixel,
    gif::{
        blocks::{Picture, Rect, index_bits},
        lzw::{Room, compress, compress_choices},
        palette::ColourSet,
    },
};

/// A frame is sparse if it changes less than one pixel in this many.
const SPARSE: usize = 6;
/// In a frame that is not sparse, the kept pixels in a row from which transparency suits them.
const LONG_RUN: usize = 8;

pub fn code(job: &Job, colours: &ColourSet, scratch: &mut Scratch) -> Picture {
    let image = &job.window.frame.image;
    let screen = job.exact_screen();
    let Changes { leeways, rect } = Changes::plain(scratch.level, &job.window, screen.is_none());

    // Indices into `colours`, for the rectangle, with the changed pixels marked.
    let mut pixels = Vec::with_capacity(rect.width * rect.height);
    let mut needed = [false; 256];
    for (row, leeways) in
        rows(&image.pixels, image.width, rect).zip(rows(&leeways, image.width, rect))
    {
        pixels.extend(row.iter().zip(leeways).map(|(&pixel, &leeway): (&Pixel, _)| {
            let index = colours.index(pixel).unwrap_or_default();
            needed[usize::from(index)] |= leeway != 0;
            [index, leeway]
        }));
    }

    let table =
        Indices::global(job, colours, &needed).unwrap_or_else(|| Indices::local(colours, &needed));
    let transparent = table.spare.filter(|_| screen.is_some());
    let own = table.of_colour.map(|index| index.or(transparent).unwrap_or_default());
    let changed = leeways.iter().filter(|&&leeway| leeway != 0).count();
    let is_sparse = changed * SPARSE < leeways.len();
    let long_run = if is_sparse { 1 } else { LONG_RUN };
    for run_of_pixels in pixels.chunk_by_mut(|a, b| a[1] == b[1]) {
        // Transparency suits a long run of kept pixels. In a short one it only breaks up the pattern.
        let is_long = run_of_pixels.len() >= long_run;
        let kept = transparent.filter(|_| run_of_pixels[0][1] == 0);
        for pixel in run_of_pixels {
            let own = own[usize::from(pixel[0])];
            let other = kept.unwrap_or(own);
            *pixel = if is_long { [other, own] } else { [own, other] };
        }
    }
    let lzw = if job.tuning.beam.is_some() {
        let looks_ahead = is_sparse || job.tuning.always_looks_ahead;
        compress_choices(&mut scratch.tries, table.index_bits, transparent, &pixels, looks_ahead)
    } else {
        let preferred: Vec<u8> = pixels.iter().map(|pixel| pixel[0]).collect();
        compress(&mut scratch.tries, Room::Ample, table.index_bits, transparent, &preferred)
    };
    Picture { rect, table: table.local, transparent, index_bits: table.index_bits, lzw }
}

fn rows<T>(plane: &[T], width: u32, rect: Rect) -> impl Iterator<Item = &[T]> {
    let rows = plane.chunks_exact(width as usize).skip(rect.top).take(rect.height);
    rows.map(move |row| &row[rect.left..][..rect.width])
}

/// Where a frame's colours are in a colour table.
struct Indices {
    of_colour: [Option<u8>; 256],
    /// An index that no changed pixel needs.
    spare: Option<u8>,
    index_bits: u8,
    local: Option<Vec<[u8; 3]>>,
}

impl Indices {
    /// `None` if the global table lacks a needed colour, or has no index to spare.
    fn global(job: &Job, colours: &ColourSet, needed: &[bool; 256]) -> Option<Self> {
        let mut of_colour = [None; 256];
        for (index, &[r, g, b]) in (0..=255).zip(job.global.palette.colours()) {
            if let Some(colour) = colours.index([r, g, b, 255]) {
                of_colour[usize::from(colour)] = Some(index);
            }
        }
        let mut taken = [false; 256];
        for (index, _) in of_colour.iter().zip(needed).filter(|(_, needed)| **needed) {
            taken[usize::from((*index)?)] = true;
        }
        let index_bits = job.global.index_bits;
        let spare =
            taken[..1 << index_bits].iter().rposition(|taken| !taken).map(|index| index as u8);
        let usable = spare.is_some() || needed.iter().all(|&needed| needed);
        usable.then_some(Self { of_colour, spare, index_bits, local: None })
    }

    fn local(colours: &ColourSet, needed: &[bool; 256]) -> Self {
        let count = needed.iter().filter(|&&needed| needed).count();
        let index_bits = index_bits((count + 1).min(256));
        // The table is padded anyway, so the rest holds colours that unchanged pixels could use.
        let room = count.max((1 << index_bits) - 1);
        let all = 0..colours.colours().len();
        let order = all.clone().filter(|&n| needed[n]).chain(all.filter(|&n| !needed[n]));
        let (mut of_colour, mut table) = ([None; 256], Vec::new());
        for colour in order.take(room) {
            of_colour[colour] = Some(table.len() as u8);
            table.push(colours.colours()[colour]);
        }
        Self { of_colour, spare: u8::try_from(table.len()).ok(), index_bits, local: Some(table) }
    }
}
