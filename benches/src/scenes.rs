//! Drawn footage of the kinds that games have, so that the benchmarks need no files.

/// The size of every scene.
pub const SIZE: (u32, u32) = (640, 360);

type Colour = [u8; 3];
type Painter = fn(x: i32, y: i32, time: i32) -> Colour;

/// Each scene's name and what paints it.
const SCENES: [(&str, Painter); 6] = [
    ("pixel-art-2x", |x, y, time| tiled_world(x / 2, y / 2, time)),
    ("pixel-art-4x", |x, y, time| tiled_world(x / 4, y / 4, time)),
    ("lit-pixel-art", lit_pixel_art),
    ("parallax", parallax),
    ("still-with-movers", still_with_movers),
    ("3d", corridor),
];

/// Each scene's name and its first `frames` frames, as RGBA.
pub fn scenes(frames: usize) -> impl Iterator<Item = (&'static str, Vec<Vec<u8>>)> {
    SCENES.into_iter().map(move |(name, paint)| {
        (name, (0..frames as i32).map(|time| draw(paint, time)).collect())
    })
}

fn draw(paint: Painter, time: i32) -> Vec<u8> {
    let places = (0..SIZE.1 as i32).flat_map(|y| (0..SIZE.0 as i32).map(move |x| (x, y)));
    places.map(|(x, y)| paint(x, y, time)).flat_map(|[r, g, b]| [r, g, b, 255]).collect()
}

fn random(x: i32, y: i32, seed: i32) -> i32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA6B);
    let mixed = (mixed ^ mixed >> 15).wrapping_add(seed as u32).wrapping_mul(0xC2B2_AE35);
    ((mixed ^ mixed >> 13).wrapping_mul(0x27D4_EB2F) >> 24) as i32
}

/// Random values from 0 to 255 on a grid of `cell` pixels, blended between.
fn noise(x: i32, y: i32, cell: i32, seed: i32) -> i32 {
    let (column, row) = (x.div_euclid(cell), y.div_euclid(cell));
    let blend = |a: i32, b: i32, at: i32| a + (b - a) * at.rem_euclid(cell) / cell;
    let across = |row| blend(random(column, row, seed), random(column + 1, row, seed), x);
    blend(across(row), across(row + 1), y)
}

fn shade(colour: Colour, light: i32) -> Colour {
    colour.map(|channel| (i32::from(channel) * light / 256).clamp(0, 255) as u8)
}

fn material(number: i32) -> Colour {
    [0, 1, 2].map(|channel| 70 + (random(number, channel, 9) * 2 / 3) as u8)
}

/// One of a dozen round sprites, if one covers this place.
fn sprite(x: i32, y: i32, time: i32, radius: i32) -> Option<Colour> {
    (0..12).find_map(|n| {
        let dx = x - (random(n, 0, 1) * 3 + time * (n % 5 - 2)).rem_euclid(radius * 50);
        let dy = y - (random(n, 1, 1) * 2 + time * (n % 3 - 1)).rem_euclid(radius * 28);
        let light = || 140 + random(dx, dy, n + time / 3 % 4) / 64 * 36;
        (dx * dx + dy * dy < radius * radius).then(|| shade(material(n % 4), light()))
    })
}

/// A scrolling tile map in a few dozen colours, before slower hills.
fn tiled_world(x: i32, y: i32, time: i32) -> Colour {
    let (near, far) = (x + time * 3, x + time);
    sprite(x, y, time, 6).unwrap_or_else(|| {
        if noise(near / 16, y / 16, 2, 3) + y / 16 * 12 > 190 {
            let tile = random(near / 16, y / 16, 4) % 6;
            shade(material(tile), 130 + noise(near % 16, y % 16, 2, tile) / 48 * 28)
        } else if y > 20 + noise(far, 0, 24, 5) / 5 {
            shade([60, 110, 120], 200 + noise(far, y, 5, 6) / 100 * 24)
        } else {
            shade([120, 170, 240], 200 + y / 12 * 8)
        }
    })
}

/// Pixel art at 3x under a light that follows the player, which gives it thousands of colours.
fn lit_pixel_art(x: i32, y: i32, time: i32) -> Colour {
    let (x, y) = (x / 3, y / 3);
    shade(tiled_world(x, y, time), 280 - ((x - 106).pow(2) + (y - 60).pow(2)) / 70)
}

fn painted(x: i32, y: i32, layer: i32) -> Colour {
    let light =
        90 + noise(x, y, 40, layer) / 2 + noise(x, y, 4, layer) / 5 + random(x, y, layer) / 40;
    let [r, g, b] = shade(material(layer), light);
    [r.saturating_add((noise(x, y, 17, 7) / 12) as u8), g, b]
}

/// Painted layers that never repeat, each at its own speed.
fn parallax(x: i32, y: i32, time: i32) -> Colour {
    let layer = [(11, 270), (5, 180), (2, 80)].into_iter().find_map(|(speed, top)| {
        let (x, y) = (x + time * speed, y + noise(time, 0, 12, 8) * speed / 100);
        (y > top + noise(x, 0, 50, speed) / 4).then(|| painted(x, y, speed))
    });
    sprite(x, y, time, 13).or(layer).unwrap_or_else(|| shade([130, 170, 230], 180 + y / 2))
}

fn still_with_movers(x: i32, y: i32, time: i32) -> Colour {
    let panel =
        || if random(x / 2, y / 2, 2) > 200 && y % 16 < 9 { [230; 3] } else { [30, 34, 48] };
    sprite(x, y, time, 12).unwrap_or_else(|| if x > 520 { panel() } else { painted(x, y, 1) })
}

/// A textured tunnel in perspective, with fog.
fn corridor(x: i32, y: i32, time: i32) -> Colour {
    let (dx, dy) = (x - 290 - noise(time, 0, 16, 1) / 4, y - 180);
    let (near, side, wall) =
        if dx.abs() * 9 > dy.abs() * 16 { (dx.abs() * 9 / 16, dy, 2) } else { (dy.abs(), dx, 3) };
    let (u, v) = (side * 900 / (near + 8), 400_000 / (near + 8) + time * 130);
    let texture = noise(u, v, 200, wall) / 2 + noise(u, v, 24, wall) / 3;
    shade(material(wall + v / 1500 % 2), (90 + texture) * (near + 60).min(200) / 200)
}
