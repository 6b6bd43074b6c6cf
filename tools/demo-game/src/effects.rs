//! What is only for show: the trail, embers, blasts and floating points.

use std::collections::VecDeque;

use crate::math::{Colour, Vec2, hash, mix, rgb, vec2};

pub const GOLD: Colour = rgb(0xFFC857);
pub const ICE: Colour = rgb(0x5CE6FF);
pub const ROSE: Colour = rgb(0xFF4F7B);
pub const WHITE: Colour = rgb(0xFFFFFF);

/// How far behind the ship its trail reaches.
pub const TRAIL_LENGTH: f32 = 190.0;

#[derive(Clone, Copy, Debug)]
pub enum Look {
    Ember,
    Blast { radius: f32 },
    Points(u32),
}

#[derive(Clone, Debug)]
pub struct Particle {
    pub look: Look,
    pub colour: Colour,
    pub position: Vec2,
    pub velocity: Vec2,
    /// From 0 at birth to 1 at death.
    pub age: f32,
    lifetime: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub particles: Vec<Particle>,
    /// Where the ship has been, newest first.
    pub trail: VecDeque<Vec2>,
    rolls: i32,
}

impl Effects {
    pub fn update(&mut self, ship: Vec2, speed: f32, dt: f32) {
        self.trail.iter_mut().for_each(|point| point.x -= speed * dt);
        self.trail.retain(|point| point.x > ship.x - TRAIL_LENGTH);
        self.trail.push_front(ship);
        self.particles.retain_mut(|particle| {
            let gravity = if matches!(particle.look, Look::Ember) { 130.0 } else { 0.0 };
            particle.velocity += (vec2(0.0, gravity) - particle.velocity * 2.6) * dt;
            particle.position += (particle.velocity - vec2(speed * 0.45, 0.0)) * dt;
            particle.age += dt / particle.lifetime;
            particle.age < 1.0
        });
    }

    pub fn sparkle(&mut self, at: Vec2, colour: Colour) {
        self.add(Look::Blast { radius: 17.0 }, colour, at, Vec2::default(), 0.3);
        self.scatter(at, colour, 7, 130.0);
    }

    pub fn explode(&mut self, at: Vec2, colour: Colour) {
        self.add(Look::Blast { radius: 58.0 }, colour, at, Vec2::default(), 0.55);
        self.scatter(at, colour, 26, 300.0);
        self.scatter(at, GOLD, 20, 210.0);
    }

    pub fn announce(&mut self, at: Vec2, points: u32) {
        self.add(Look::Points(points), WHITE, at - vec2(0.0, 16.0), vec2(0.0, -70.0), 0.9);
    }

    fn scatter(&mut self, at: Vec2, colour: Colour, count: u32, speed: f32) {
        for _ in 0..count {
            let velocity = Vec2::from_turns(self.roll()) * (speed * (0.25 + 0.75 * self.roll()));
            let colour = mix(colour, WHITE, self.roll() * 0.5);
            let lifetime = 0.45 + 0.7 * self.roll();
            self.add(Look::Ember, colour, at, velocity, lifetime);
        }
    }

    fn add(&mut self, look: Look, colour: Colour, position: Vec2, velocity: Vec2, lifetime: f32) {
        self.particles.push(Particle { look, colour, position, velocity, age: 0.0, lifetime });
    }

    fn roll(&mut self) -> f32 {
        self.rolls = self.rolls.wrapping_add(1);
        hash(self.rolls, 99)
    }
}
