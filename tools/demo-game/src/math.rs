//! Arithmetic that gives the same bits everywhere, which the platform's `sin` does not promise.

use std::ops::{Add, AddAssign, Mul, Sub};

/// A point or a velocity. The view is 640 units wide, and y grows downwards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    pub fn from_turns(turns: f32) -> Self {
        vec2(wave(turns + 0.25), wave(turns))
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// Turns by the angle of the unit vector `heading`.
    pub fn rotated(self, heading: Self) -> Self {
        heading * self.x + vec2(-heading.y, heading.x) * self.y
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        vec2(self.x * factor, self.y * factor)
    }
}

/// Red, green and blue, from 0 to 255.
pub type Colour = [f32; 3];

pub const fn rgb(hex: u32) -> Colour {
    [(hex >> 16) as f32, (hex >> 8 & 255) as f32, (hex & 255) as f32]
}

pub fn mix(from: Colour, to: Colour, amount: f32) -> Colour {
    [lerp(from[0], to[0], amount), lerp(from[1], to[1], amount), lerp(from[2], to[2], amount)]
}

pub fn lerp(from: f32, to: f32, amount: f32) -> f32 {
    from + (to - from) * amount
}

pub fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// A sine with a period of one, good to about a thousandth.
pub fn wave(turns: f32) -> f32 {
    let phase = 0.5 - (turns - turns.floor());
    let parabola = 8.0 * phase * (1.0 - 2.0 * phase.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

/// A number from 0 to 1 that depends only on the arguments.
pub fn hash(index: i32, salt: u32) -> f32 {
    let mut bits = (index as u32).wrapping_add(salt.wrapping_mul(0x9E37_79B9));
    for _ in 0..3 {
        bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Straight lines between random heights from -1 to 1, one for each whole number.
pub fn jagged(at: f32, salt: u32) -> f32 {
    let index = at.floor();
    lerp(hash(index as i32, salt), hash(index as i32 + 1, salt), at - index) * 2.0 - 1.0
}
