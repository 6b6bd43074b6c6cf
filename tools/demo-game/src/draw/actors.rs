//! The ship, what it chases, and the light that they give off.

use super::canvas::{Canvas, Ink};
use super::font::{self, Align};
use super::landscape::{SHORE, SQUEEZE};
use crate::Game;
use crate::effects::{GOLD, ICE, Look, Particle, ROSE, TRAIL_LENGTH, WHITE};
use crate::math::{Colour, Vec2, lerp, mix, rgb, unit, vec2, wave};

pub fn draw(canvas: &mut Canvas<'_>, game: &Game) {
    trail(canvas, game);
    game.sparks().for_each(|at| spark(canvas, at, game));
    game.drones().for_each(|at| drone(canvas, at, game.time));
    for &bolt in &game.bolts {
        canvas.glow(bolt, vec2(30.0, 9.0), ICE, 0.9);
        canvas.stroke(&[bolt - vec2(11.0, 0.0), bolt + vec2(7.0, 0.0)], 1.2, solid(WHITE));
    }
    ship(canvas, game);
    game.effects.particles.iter().for_each(|each| particle(canvas, each));
}

fn solid(colour: Colour) -> Ink {
    Ink::Paint(colour, 1.0)
}

/// A round glow, and its reflection in the lake.
fn lamp(canvas: &mut Canvas<'_>, at: Vec2, radius: f32, colour: Colour, strength: f32) {
    canvas.glow(at, vec2(radius, radius), colour, strength);
    let mirrored = vec2(at.x, SHORE + (SHORE - at.y) / SQUEEZE);
    canvas.glow(mirrored, vec2(radius * 0.8, radius * 0.3), colour, strength * 0.4);
}

fn spark(canvas: &mut Canvas<'_>, at: Vec2, game: &Game) {
    let spin = wave(game.time * 0.9 + (at.x + game.distance) / 300.0);
    let [top, bottom] = [at - vec2(0.0, 7.5), at + vec2(0.0, 7.5)];
    let [left, edge, right] = [-5.2, 4.0 * spin, 5.2].map(|x| at + vec2(x, 0.0));
    lamp(canvas, at, 20.0, rgb(0xFFA030), 0.7);
    canvas.stroke(&[top, right, bottom, left, top], 0.9, Ink::Paint(rgb(0x8A3A30), 0.7));
    canvas.polygon([top, right, bottom, left], solid(rgb(0xFFB32E)));
    canvas.polygon([top, right, edge], solid(rgb(0xFFFBE0)));
    canvas.polygon([top, edge, left], solid(rgb(0xFFE27A)));
    canvas.polygon([edge, right, bottom], solid(GOLD));
}

fn drone(canvas: &mut Canvas<'_>, at: Vec2, time: f32) {
    lamp(canvas, at, 34.0, ROSE, 0.6);
    for blade in 0..6 {
        let heading = Vec2::from_turns(blade as f32 / 6.0 - time * 0.45);
        let corners = [vec2(7.0, -4.5), vec2(17.0, 0.0), vec2(7.0, 4.5)];
        canvas.polygon(corners.map(|corner| at + corner.rotated(heading)), solid(rgb(0x1A1038)));
    }
    canvas.disc(at, 10.0, solid(rgb(0x1A1038)));
    canvas.ring(at, 7.4, 1.2, solid(ROSE));
    let eye = at - vec2(1.2, 0.0);
    canvas.glow(eye, vec2(11.0, 11.0), ROSE, 1.1 + 0.4 * wave(time * 2.0));
    canvas.disc(eye, 2.4, solid(rgb(0xFFE6EC)));
}

fn trail(canvas: &mut Canvas<'_>, game: &Game) {
    let points = &game.effects.trail;
    let width = 6.0 + 5.0 * game.thrust();
    for (&front, &back) in points.iter().zip(points.iter().skip(1)) {
        let behind = game.ship.x - front.x;
        let fresh = unit(1.0 - behind / TRAIL_LENGTH);
        let colour = mix(rgb(0x7A5CFF), ICE, fresh);
        let min = vec2(back.x, front.y.min(back.y) - width);
        let max = vec2(front.x, front.y.max(back.y) + width);
        canvas.shade(min, max, Ink::Light(colour, fresh * unit(behind / 14.0)), |point| {
            let middle = lerp(back.y, front.y, (point.x - back.x) / (front.x - back.x));
            let near = unit(1.0 - (point.y - middle).abs() / (width * (0.4 + 0.6 * fresh)));
            near * near * 1.2
        });
    }
}

fn ship(canvas: &mut Canvas<'_>, game: &Game) {
    let heading = Vec2::from_turns(game.velocity.y / (game.speed + 120.0) * 0.13);
    let at = |x: f32, y: f32| game.ship + vec2(x, y).rotated(heading) * 1.15;
    let flame = 13.0 + 20.0 * game.thrust() + 3.0 * wave(game.time * 7.3);
    lamp(canvas, at(-18.0, 0.0), 30.0 + 22.0 * game.thrust(), rgb(0x30B8FF), 0.9);
    canvas.polygon([at(-16.0 - flame, 0.0), at(-15.0, -3.4), at(-15.0, 3.4)], solid(rgb(0xD8FAFF)));

    let fin = [at(-20.0, -14.0), at(-15.0, -14.0), at(-3.0, -3.0), at(-14.0, -2.0)];
    let hull = [at(-16.0, -4.0), at(0.0, -5.5), at(25.0, 1.0), at(2.0, 5.5), at(-16.0, 4.0)];
    let wing = [at(-11.0, 1.0), at(6.0, 1.5), at(-13.0, 14.0), at(-20.0, 14.0)];
    for part in [&fin[..], &hull, &wing] {
        canvas.stroke(&[part, &part[..1]].concat(), 1.0, Ink::Paint(rgb(0x160F38), 0.85));
    }
    canvas.polygon(fin, solid(rgb(0xFF6A4D)));
    canvas.polygon(hull, solid(rgb(0xF8F6FF)));
    canvas.polygon([at(-16.0, 1.0), hull[2], hull[3], hull[4]], solid(rgb(0x9FA3DC)));
    canvas.polygon(
        [at(-2.0, -5.0), at(4.0, -7.0), at(14.0, -1.8), at(2.0, -1.8)],
        solid(rgb(0x1789D6)),
    );
    canvas.stroke(&[at(4.0, -5.6), at(9.0, -3.3)], 0.5, solid(rgb(0xC8F4FF)));
    canvas.polygon(wing, solid(rgb(0xFF6A4D)));
    canvas.stroke(&[wing[1], wing[2]], 0.7, solid(rgb(0xFFD9B0)));
}

fn particle(canvas: &mut Canvas<'_>, particle: &Particle) {
    let Particle { position, colour, age, .. } = *particle;
    let life = 1.0 - age;
    match particle.look {
        Look::Ember => {
            canvas.glow(position, vec2(6.5, 6.5), colour, 0.6 * life);
            let streak = [position - particle.velocity * 0.045, position];
            let ink = Ink::Paint(mix(colour, WHITE, 0.6 * life), unit(life * 2.0));
            canvas.stroke(&streak, 0.4 + 0.8 * life, ink);
        }
        Look::Blast { radius } => {
            let grown = radius * (1.0 - life * life * life * 0.85);
            lamp(canvas, position, radius * 1.3, mix(colour, GOLD, life * 0.7), 2.0 * life * life);
            let ink = Ink::Light(mix(colour, WHITE, 0.5), life * 0.9);
            canvas.ring(position, grown, 0.5 + radius * 0.06 * life, ink);
        }
        Look::Points(points) => {
            let text = format!("+{points}");
            font::write(canvas, &text, position, Align::Centre, 9.0, colour, unit(life * 2.5));
        }
    }
}
