//! The sunset, the mountains, the forest and the lake that mirrors them.

use super::canvas::{Canvas, Ink, VIEW_WIDTH};
use super::scanline::Scanline;
use crate::Game;
use crate::effects::WHITE;
use crate::math::{Colour, Vec2, hash, jagged, lerp, mix, rgb, unit, vec2, wave};

pub const SHORE: f32 = 272.0;
/// The lake squeezes the reflection, so that the sun fits in it.
pub const SQUEEZE: f32 = 2.0;
const SUN: Vec2 = vec2(452.0, 150.0);
const SUN_RADIUS: f32 = 40.0;
const SKY: [(f32, Colour); 6] = [
    (-40.0, rgb(0x0A0E30)),
    (35.0, rgb(0x1F1D58)),
    (95.0, rgb(0x552E80)),
    (145.0, rgb(0xB04684)),
    (190.0, rgb(0xF7776E)),
    (240.0, rgb(0xFFB877)),
];

/// A row of peaks or pines that scrolls at its own speed.
struct Layer {
    parallax: f32,
    spacing: f32,
    heights: (f32, f32),
    shadow: Colour,
    /// The colour of the slopes that face the sun. Pines have none.
    sunlit: Option<Colour>,
    mist: Colour,
}

const LAYERS: [Layer; 4] = [
    Layer {
        parallax: 0.04,
        spacing: 105.0,
        heights: (78.0, 142.0),
        shadow: rgb(0x6A3A8C),
        sunlit: Some(rgb(0xE9799A)),
        mist: rgb(0xFF9C84),
    },
    Layer {
        parallax: 0.11,
        spacing: 88.0,
        heights: (44.0, 92.0),
        shadow: rgb(0x3E2873),
        sunlit: Some(rgb(0x8A438F)),
        mist: rgb(0xC95C8C),
    },
    Layer {
        parallax: 0.26,
        spacing: 7.0,
        heights: (12.0, 38.0),
        shadow: rgb(0x2E1F60),
        sunlit: None,
        mist: rgb(0x6B3580),
    },
    Layer {
        parallax: 0.5,
        spacing: 13.0,
        heights: (-22.0, 68.0),
        shadow: rgb(0x120F33),
        sunlit: None,
        mist: rgb(0x1D1545),
    },
];

/// One peak or pine.
struct Spire {
    x: f32,
    height: f32,
    salt: u32,
}

pub fn draw(canvas: &mut Canvas<'_>, game: &Game) {
    let layers = LAYERS.each_ref().map(|layer| (layer, layer.spires(game.distance)));
    let mut line = Scanline::new(&canvas.columns);
    let rows = canvas.pixels.chunks_exact_mut(canvas.columns.centres.len());
    for (pixels, &y) in rows.zip(&canvas.rows.centres) {
        let depth = (y - SHORE).max(0.0);
        let phase = (depth + 2.0).sqrt() * 1.9 - game.time * 0.8;
        line.shift = depth.sqrt() * (0.55 * wave(phase) + 0.3 * wave(phase * 2.3 + game.time));
        let seen = y.min(SHORE) - depth * (SQUEEZE + 0.07 * wave(phase * 1.4));
        sky(&mut line, seen);
        clouds(&mut line, seen, game.distance);
        for (layer, spires) in &layers {
            layer.draw(&mut line, spires, SHORE - seen);
        }
        if depth > 0.0 {
            let murk = unit(depth / canvas.rows.pixel) * (0.2 + 0.5 * unit(depth / 110.0));
            line.wash(-99.0, 999.0, rgb(0x1A1A60), |_| murk);
            sun_path(&mut line, depth, wave(phase * 1.7));
        }
        line.write(pixels);
    }
    stars(canvas, game.time);
    glints(canvas, game);
}

fn sky(line: &mut Scanline<'_>, y: f32) {
    line.fill(SKY.windows(2).fold(SKY[0].1, |colour, stops| {
        mix(colour, stops[1].1, unit((y - stops[0].0) / (stops[1].0 - stops[0].0)))
    }));
    let below = y - SUN.y;
    line.wash(-99.0, 999.0, rgb(0xFFB070), |x| {
        let spread = 1.0 + ((x - SUN.x) * (x - SUN.x) * 0.6 + below * below) / 7000.0;
        1.0 / (spread * spread)
    });
    if below.abs() < SUN_RADIUS + 2.0 {
        let colour = mix(rgb(0xFFFBE0), rgb(0xFFD98A), unit(0.5 + below / SUN_RADIUS / 2.0));
        line.wash(SUN.x - 50.0, SUN.x + 50.0, colour, |x| {
            unit(0.5 + (SUN_RADIUS - vec2(x - SUN.x, below).length()) * 0.8)
        });
    }
}

/// The sun's broken path across the water. `swell` runs from -1 to 1 over each ripple.
fn sun_path(line: &mut Scanline<'_>, depth: f32, swell: f32) {
    let reach = (22.0 + depth * 0.55) * (1.0 + 0.35 * swell);
    let strength = unit((depth - 8.0) / 50.0) * (0.6 + 0.3 * swell);
    line.wash(SUN.x - reach, SUN.x + reach, rgb(0xFFBE78), |x| {
        let along = (x - SUN.x) / reach;
        strength * unit((1.0 - along * along) * 1.2)
    });
}

/// Long thin clouds, lit from beneath.
fn clouds(line: &mut Scanline<'_>, y: f32, distance: f32) {
    for cloud in 0..16 {
        let height = 62.0 + cloud as f32 * 6.5;
        let across = (y - height) / (2.5 + 4.5 * hash(cloud, 1));
        if across.abs() < 1.0 {
            let reach = 50.0 + 70.0 * hash(cloud, 2);
            let drift = distance * (0.012 + 0.016 * hash(cloud, 3));
            let centre = (hash(cloud, 4) * 900.0 - drift).rem_euclid(900.0) - 130.0;
            let lit = mix(rgb(0xB0559C), rgb(0xFFB088), cloud as f32 / 15.0);
            let colour = mix(mix(lit, rgb(0x5A3088), 0.5), lit, unit(0.6 + across));
            line.wash(centre - reach, centre + reach, colour, |x| {
                let along = (x - centre) / reach;
                0.62 * unit((1.0 - along * along - across.abs()) * 2.6)
            });
        }
    }
}

impl Layer {
    fn spires(&self, distance: f32) -> Vec<Spire> {
        let scroll = distance * self.parallax;
        let margin = if self.sunlit.is_some() { 260.0 } else { 40.0 };
        let slot = |x: f32| ((scroll + x) / self.spacing).floor() as i32;
        let salt = self.spacing as u32;
        let spires = (slot(-margin)..=slot(VIEW_WIDTH + margin)).map(|index| {
            // Pines of like height stand together, in groves.
            let grove = 0.5 + 0.5 * wave(index as f32 / 23.0 + 0.3 * wave(index as f32 / 61.0));
            let own = hash(index, salt);
            let size = if self.sunlit.is_some() { own } else { lerp(grove, own, 0.42) };
            Spire {
                x: (index as f32 + 0.7 * hash(index, salt + 1)) * self.spacing - scroll,
                height: lerp(self.heights.0, self.heights.1, size),
                salt: (index as u32).wrapping_mul(3).wrapping_add(salt),
            }
        });
        let mut spires: Vec<_> = spires.filter(|spire| spire.height > 9.0).collect();
        spires.sort_by(|a, b| b.height.total_cmp(&a.height));
        spires
    }

    fn draw(&self, line: &mut Scanline<'_>, spires: &[Spire], altitude: f32) {
        let clear = unit(altitude / self.heights.1 * 1.35);
        let misty = |colour| mix(colour, self.mist, (1.0 - clear) * (1.0 - 0.4 * clear));
        let shadow = misty(self.shadow);
        for spire in spires.iter().take_while(|spire| spire.height > altitude) {
            let drop = spire.height - altitude;
            if let Some(sunlit) = self.sunlit {
                let crag = |side: u32| {
                    let salt = spire.salt.wrapping_add(side);
                    (jagged(drop / 17.0, salt) * 8.0 + jagged(drop / 5.0, salt) * 2.2)
                        * unit(drop / 16.0)
                };
                let (left, right) = (drop * 1.15 + crag(0), drop * 1.2 + crag(1));
                line.span(spire.x - left, spire.x + right, shadow);
                let ridge = drop * 0.16 + crag(2) * 1.3;
                line.span(spire.x + ridge, spire.x + right, misty(sunlit));
            } else {
                let tier = drop / (2.0 + spire.height / 11.0);
                let bough = (tier.fract() / 0.8).min((1.0 - tier.fract()) / 0.2);
                let reach = drop * 0.17 + bough * (0.7 + drop * 0.085);
                line.span(spire.x - reach, spire.x + reach, shadow);
            }
        }
        if self.sunlit.is_none() {
            line.wash(-99.0, 999.0, shadow, |_| unit(self.heights.1.recip() * 230.0 - altitude));
        }
    }
}

fn stars(canvas: &mut Canvas<'_>, time: f32) {
    for star in 0..150 {
        let at = vec2(hash(star, 15) * VIEW_WIDTH, hash(star, 6) * 190.0 - 85.0);
        let twinkle = if star % 4 == 0 { 0.65 + 0.35 * wave(time * 0.6 + at.x) } else { 0.7 };
        let strength = unit((110.0 - at.y) / 80.0) * twinkle;
        let size = hash(star, 7) * hash(star, 8);
        canvas.disc(at, 0.35 + 0.7 * size, Ink::Paint(WHITE, strength));
        if size > 0.5 {
            canvas.glow(at, vec2(6.0, 6.0), rgb(0x9DB4FF), 0.4 * strength);
        }
    }
}

/// Streaks of light on the water. The nearer ones pass faster.
fn glints(canvas: &mut Canvas<'_>, game: &Game) {
    for glint in 0..34 {
        let near = glint as f32 / 33.0;
        let travelled = game.distance * (0.55 + 0.9 * near);
        let x = (hash(glint, 9) * 760.0 - travelled).rem_euclid(760.0) - 60.0;
        let at = vec2(x, SHORE + 2.0 + 88.0 * near * (0.4 + 0.6 * near));
        let radii = vec2(22.0 + 36.0 * near, 1.1 + 0.7 * near);
        let in_sunlight = unit(1.0 - (x - SUN.x).abs() / 150.0);
        canvas.glow(at, radii, rgb(0xFFB0A0), 0.16 + 0.5 * in_sunlight);
    }
}
