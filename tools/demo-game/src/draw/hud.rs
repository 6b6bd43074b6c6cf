//! The score and the meters, which stay put while the world scrolls.

use super::canvas::{Canvas, Ink, VIEW_WIDTH};
use super::font::{Align, write};
use crate::Game;
use crate::effects::{GOLD, ICE, WHITE};
use crate::math::{Colour, mix, rgb, unit, vec2};

const LABEL: Colour = rgb(0xB9B2F0);
const MARGIN: f32 = 18.5;
const CELLS: u8 = 10;

pub fn draw(canvas: &mut Canvas<'_>, game: &Game) {
    let (top, bottom) = (canvas.view.start + 14.5, canvas.view.end - 20.5);
    let right = VIEW_WIDTH - MARGIN;

    write(canvas, "SCORE", vec2(MARGIN, top), Align::Left, 6.0, LABEL, 1.0);
    let score = format!("{:06}", game.score % 1_000_000);
    write(canvas, &score, vec2(MARGIN, top + 12.0), Align::Left, 15.0, WHITE, 1.0);
    let multiplier = format!("x{}", game.multiplier());
    write(canvas, &multiplier, vec2(MARGIN + 96.0, top + 18.0), Align::Left, 9.0, GOLD, 1.0);

    write(canvas, "BOOST", vec2(right, top), Align::Right, 6.0, LABEL, 1.0);
    for cell in 0..CELLS {
        let corner = vec2(right - f32::from(CELLS - cell) * 11.0, top + 12.5);
        let outline = [(4.0, 0.0), (12.0, 0.0), (8.0, 10.0), (0.0, 10.0)];
        let charge = unit(game.energy * f32::from(CELLS) - f32::from(cell));
        let full = mix(rgb(0x5C8DFF), ICE, f32::from(cell) / f32::from(CELLS));
        let colour = mix(rgb(0x38357A), if game.boosting { WHITE } else { full }, charge);
        canvas.polygon(outline.map(|(x, y)| corner + vec2(x, y)), Ink::Paint(colour, 1.0));
    }

    write(canvas, "DUSK RUNNER", vec2(MARGIN, bottom), Align::Left, 6.0, LABEL, 1.0);
    let distance = format!("{} M", (game.distance / 10.0) as u32);
    write(canvas, &distance, vec2(right, bottom), Align::Right, 6.0, LABEL, 1.0);
}
