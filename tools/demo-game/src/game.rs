//! The rules: fly, collect the sparks, shoot the drones.

use std::time::Duration;

use crate::effects::{Effects, GOLD, ICE, ROSE};
use crate::math::{Vec2, hash, unit, vec2, wave};

/// The distance from one wave of sparks and drones to the next.
const WAVE_LENGTH: f32 = 400.0;
/// Just past the right edge of the view.
const HORIZON: f32 = 700.0;
const CRUISE_SPEED: f32 = 190.0;
const BOOST_SPEED: f32 = 380.0;
const BOLT_SPEED: f32 = 620.0;
/// A longer step would let a bolt pass through a drone.
const LONGEST_STEP: Duration = Duration::from_millis(25);

/// What the player is doing during one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// From -1 (left) to 1 (right).
    pub steer_x: f32,
    /// From -1 (up) to 1 (down).
    pub steer_y: f32,
    /// Shoots while held.
    pub fire: bool,
    /// Flies faster while held, until the meter is empty.
    pub boost: bool,
}

/// Where the ship is: the state that drifts when a run is replayed at another frame rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Across the view, from 0 to 640.
    pub x: f32,
    /// Down the view, from 0 to 360.
    pub y: f32,
    /// How far it has flown.
    pub distance: f32,
}

/// The whole state of a run.
#[derive(Clone, Debug)]
pub struct Game {
    seed: u32,
    waves: i32,
    reload: f32,
    pub(crate) time: f32,
    pub(crate) distance: f32,
    pub(crate) speed: f32,
    pub(crate) ship: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) energy: f32,
    pub(crate) boosting: bool,
    pub(crate) score: u32,
    pub(crate) chain: u32,
    /// Sparks and drones are placed along the course; everything else is placed in the view.
    sparks: Vec<Vec2>,
    drones: Vec<Vec2>,
    pub(crate) bolts: Vec<Vec2>,
    pub(crate) effects: Effects,
}

impl Game {
    /// A new run, on the course that `seed` picks.
    pub fn new(seed: u32) -> Self {
        Self {
            seed,
            waves: 0,
            reload: 0.0,
            time: 0.0,
            distance: 0.0,
            speed: CRUISE_SPEED,
            ship: vec2(170.0, 160.0),
            velocity: Vec2::default(),
            energy: 0.5,
            boosting: false,
            score: 0,
            chain: 0,
            sparks: Vec::new(),
            drones: Vec::new(),
            bolts: Vec::new(),
            effects: Effects::default(),
        }
    }

    /// Moves the game on by `dt`.
    pub fn update(&mut self, input: Input, dt: Duration) {
        for step in steps(dt) {
            self.step(input, step);
        }
    }

    /// Lets the [autopilot](Self::autopilot) play for a while.
    pub fn play_for(&mut self, duration: Duration) {
        for step in steps(duration) {
            self.step(self.autopilot(), step);
        }
    }

    /// The points so far.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// Where the ship is.
    pub fn pose(&self) -> Pose {
        Pose { x: self.ship.x, y: self.ship.y, distance: self.distance }
    }

    /// Puts the ship back on a recorded course.
    pub fn set_pose(&mut self, pose: Pose) {
        (self.ship, self.distance) = (vec2(pose.x, pose.y), pose.distance);
    }

    /// A hash of everything that affects play.
    pub fn checksum(&self) -> u64 {
        let points = [&self.ship, &self.velocity].into_iter();
        let points = points.chain(&self.sparks).chain(&self.drones).chain(&self.bolts);
        [self.time, self.distance, self.speed, self.energy, self.reload]
            .into_iter()
            .chain(points.flat_map(|point| [point.x, point.y]))
            .map(f32::to_bits)
            .chain([self.seed, self.score, self.chain, self.boosting.into()])
            .fold(0xCBF2_9CE4_8422_2325, |sum, word| {
                (sum ^ u64::from(word)).wrapping_mul(0x0100_0000_01B3)
            })
    }

    /// The sparks in the view, nearest first.
    pub(crate) fn sparks(&self) -> impl Iterator<Item = Vec2> {
        self.sparks.iter().map(|&spark| spark - vec2(self.distance, 0.0))
    }

    /// The drones in the view, nearest first.
    pub(crate) fn drones(&self) -> impl Iterator<Item = Vec2> {
        self.drones.iter().map(|drone| {
            vec2(drone.x - self.distance, drone.y + 9.0 * wave(self.time * 0.7 + drone.x / 170.0))
        })
    }

    /// What each point is worth: it grows with every catch, and a crash resets it.
    pub(crate) fn multiplier(&self) -> u32 {
        (1 + self.chain / 8).min(9)
    }

    /// From 0 when cruising to 1 at full boost.
    pub(crate) fn thrust(&self) -> f32 {
        unit((self.speed - CRUISE_SPEED) / (BOOST_SPEED - CRUISE_SPEED))
    }

    fn step(&mut self, input: Input, dt: f32) {
        self.time += dt;
        self.fly(input, dt);
        self.shoot(input.fire, dt);
        while self.wave_start() < self.distance + HORIZON {
            self.add_wave();
        }
        self.collect_sparks();
        self.hit_drones();
        self.effects.update(self.ship, self.speed, dt);
    }

    fn fly(&mut self, input: Input, dt: f32) {
        self.boosting = input.boost && self.energy > if self.boosting { 0.0 } else { 0.2 };
        self.energy = unit(self.energy + if self.boosting { -0.5 } else { 0.04 } * dt);
        let speed = if self.boosting { BOOST_SPEED } else { CRUISE_SPEED };
        self.speed += (speed - self.speed) * 4.0 * dt;
        self.distance += self.speed * dt;

        let steer = vec2(input.steer_x.clamp(-1.0, 1.0), input.steer_y.clamp(-1.0, 1.0));
        self.velocity += (steer * 210.0 - self.velocity) * (11.0 * dt);
        let moved = self.ship + self.velocity * dt;
        self.ship = vec2(moved.x.clamp(40.0, 420.0), moved.y.clamp(50.0, 262.0));
    }

    fn shoot(&mut self, fire: bool, dt: f32) {
        self.reload = (self.reload - dt).max(0.0);
        if fire && self.reload == 0.0 {
            self.reload = 0.15;
            self.bolts.push(self.ship + vec2(26.0, 1.0));
        }
        self.bolts.retain_mut(|bolt| {
            bolt.x += BOLT_SPEED * dt;
            bolt.x < 650.0
        });
    }

    fn wave_start(&self) -> f32 {
        330.0 + self.waves as f32 * WAVE_LENGTH
    }

    /// A string of sparks along a winding line, then drones across it.
    fn add_wave(&mut self) {
        let phase = hash(0, self.seed);
        let on_line = |x: f32| {
            vec2(x, 155.0 + 46.0 * wave(x / 1100.0 + phase) + 20.0 * wave(x / 590.0 + phase * 7.0))
        };
        let start = self.wave_start();
        self.sparks.extend((0..6).map(|index| on_line(start + index as f32 * 34.0)));
        for x in [start + 270.0, start + 330.0] {
            self.drones.push(on_line(x) + vec2(0.0, hash(x as i32, self.seed) * 56.0 - 28.0));
        }
        self.waves += 1;
    }

    fn collect_sparks(&mut self) {
        for (index, spark) in self.sparks().enumerate().collect::<Vec<_>>().into_iter().rev() {
            if (spark - self.ship).length() < 24.0 {
                self.chain += 1;
                self.score += 10 * self.multiplier();
                self.energy = unit(self.energy + 0.035);
                self.effects.sparkle(spark, GOLD);
            } else if spark.x > -30.0 {
                continue;
            }
            self.sparks.remove(index);
        }
    }

    fn hit_drones(&mut self) {
        for (index, drone) in self.drones().enumerate().collect::<Vec<_>>().into_iter().rev() {
            if let Some(bolt) = self.bolts.iter().position(|&bolt| (bolt - drone).length() < 17.0) {
                self.bolts.remove(bolt);
                let points = 50 * self.multiplier();
                self.score += points;
                self.effects.explode(drone, ROSE);
                self.effects.announce(drone, points);
            } else if (drone - self.ship).length() < 18.0 {
                self.chain = 0;
                self.effects.explode(drone, ICE);
            } else if drone.x > -40.0 {
                continue;
            }
            self.drones.remove(index);
        }
    }
}

/// Cuts `duration` into equal steps that are short enough, in seconds.
fn steps(duration: Duration) -> impl Iterator<Item = f32> {
    let count = duration.as_nanos().div_ceil(LONGEST_STEP.as_nanos());
    (0..count).map(move |_| duration.as_secs_f32() / count as f32)
}
