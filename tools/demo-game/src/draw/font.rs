//! A stroked font, sharp at any size.

use super::canvas::{Canvas, Ink};
use crate::math::{Colour, Vec2, rgb, vec2};

const GLYPH_WIDTH: f32 = 4.0;
const GLYPH_HEIGHT: f32 = 6.0;
const ADVANCE: f32 = 6.0;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// Writes `text` with a shadow, hanging from `at`.
pub fn write(
    canvas: &mut Canvas<'_>,
    text: &str,
    at: Vec2,
    align: Align,
    height: f32,
    colour: Colour,
    opacity: f32,
) {
    let scale = height / GLYPH_HEIGHT;
    let width = ((text.len() as f32 - 1.0) * ADVANCE + GLYPH_WIDTH) * scale;
    let left = match align {
        Align::Left => at.x,
        Align::Centre => at.x - width / 2.0,
        Align::Right => at.x - width,
    };
    for (drop, ink) in
        [(1.2, Ink::Paint(rgb(0x120C30), opacity * 0.6)), (0.0, Ink::Paint(colour, opacity))]
    {
        for (index, letter) in text.chars().enumerate() {
            let corner = vec2(left + index as f32 * ADVANCE * scale, at.y + drop);
            let place =
                |&[x, y]: &[u8; 2]| corner + vec2(f32::from(x - b'0'), f32::from(y - b'0')) * scale;
            for line in glyph(letter).split_whitespace() {
                let points: Vec<_> = line.as_bytes().as_chunks().0.iter().map(place).collect();
                canvas.stroke(&points, 0.2 + 0.42 * scale, ink);
            }
        }
    }
}

/// Lines through points on a grid, each point an x digit and a y digit. It has only the letters
/// that the game uses.
fn glyph(letter: char) -> &'static str {
    match letter {
        '0' | 'O' => "103041453616050110",
        '1' => "112026 1636",
        '2' => "0110304142050646",
        '3' => "01103041423323 334445361605",
        '4' => "3630030444",
        '5' => "4000023243453606",
        '6' => "301001051636454433 3303",
        '7' => "00404116",
        '8' => "13020110304142331304051636454433",
        '9' => "163645413010010213 1343",
        'B' => "033342413000063645443303",
        'C' => "4130100105163645",
        'D' => "00304145360600",
        'E' => "40000646 0333",
        'K' => "0006 40130313 1346",
        'M' => "0600234046",
        'N' => "06004640",
        'R' => "06003041423303 2346",
        'S' => "413010010213334445361605",
        'T' => "0040 2026",
        'U' => "000516364540",
        'x' => "0246 4206",
        '+' => "0343 2125",
        _ => "",
    }
}
