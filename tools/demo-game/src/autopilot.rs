//! A player for when there is none.

use crate::game::{Game, Input};
use crate::math::{Vec2, wave};

impl Game {
    /// What a good player would do now. The axes move in steps of 1/127, as a gamepad's do.
    pub fn autopilot(&self) -> Input {
        let ahead = |target: &Vec2| target.x > self.ship.x + 12.0;
        let targets = self.sparks().find(ahead).into_iter().chain(self.drones().find(ahead));
        let target = targets.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or(self.ship);
        let station = 190.0 + 30.0 * wave(self.time / 5.0) + 110.0 * self.thrust();
        let stick = |error: f32| (error.clamp(-1.0, 1.0) * 127.0).round() / 127.0;
        Input {
            steer_x: stick((station - self.ship.x) / 90.0),
            steer_y: stick((target.y - self.ship.y) / 27.0),
            fire: self
                .drones()
                .filter(ahead)
                .any(|drone| drone.x < self.ship.x + 300.0 && (drone.y - self.ship.y).abs() < 24.0),
            boost: self.boosting || self.energy > 0.85,
        }
    }
}
