//! The demo game, with a clock and a player.

use std::time::{Duration, Instant};

use demo_game::{Game, Input, Region};
use gifreplay::InstantReplay;

use crate::test_card::{self, TestCard};

const POINTS_A_MARKER: u32 = 1000;

/// Which of the game's keys are down.
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "each is named after what it does")]
pub struct Keys {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    pub down: bool,
    pub fire: bool,
    pub boost: bool,
}

/// The running game.
pub struct Scene {
    /// The keys that are down.
    pub keys: Keys,
    game: Game,
    has_player: bool,
    test_card: Option<TestCard>,
    last_frame: Instant,
    time: Duration,
    pixels: Vec<u8>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            keys: Keys::default(),
            game: Game::new(1),
            has_player: false,
            test_card: test_card::is_wanted().then(TestCard::start),
            last_frame: Instant::now(),
            time: Duration::ZERO,
            pixels: Vec::new(),
        }
    }
}

impl Scene {
    /// Plays one frame, unless the overlay is open, and returns the real time since the last.
    pub fn advance(&mut self, replay: &mut InstantReplay) -> Duration {
        let elapsed = self.last_frame.elapsed();
        self.last_frame += elapsed;
        if let Some(card) = &mut self.test_card {
            self.time = card.advance();
            return elapsed;
        }
        if replay.is_open() {
            return elapsed;
        }
        self.time += elapsed;
        let milestone = self.game.score() / POINTS_A_MARKER;
        let input = self.input();
        self.game.update(input, elapsed);
        if self.game.score() / POINTS_A_MARKER > milestone {
            replay.recorder_mut().mark(format!("{} points", (milestone + 1) * POINTS_A_MARKER));
        }
        elapsed
    }

    /// The game's clock.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The frame, as top-down RGBA.
    pub fn draw(&mut self, width: u32, height: u32) -> &[u8] {
        if let Some(card) = &mut self.test_card {
            card.draw(&mut self.pixels, width, height);
        } else {
            self.pixels.resize((width * height * 4) as usize, 0);
            self.game.render_into(&mut self.pixels, width, height, Region::FULL);
        }
        &self.pixels
    }

    fn input(&mut self) -> Input {
        self.has_player |= self.keys != Keys::default();
        if !self.has_player {
            return self.game.autopilot();
        }
        let Keys { left, right, up, down, fire, boost } = self.keys;
        let axis = |less, more| f32::from(more) - f32::from(less);
        Input { steer_x: axis(left, right), steer_y: axis(up, down), fire, boost }
    }
}
