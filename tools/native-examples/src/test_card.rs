//! What `--test-card` shows in the game's place, for the window tests.
//!
//! Each line of input is a number of frames to play, 50 ms apart. A grey band across the card's
//! middle counts them, so that a GIF shows which ones it holds.

use std::{
    env, io,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

const STEP: Duration = Duration::from_millis(50);
/// Frames drawn with the clock stopped, so that the last captures arrive.
const SETTLING_FRAMES: u32 = 6;

pub fn is_wanted() -> bool {
    env::args().any(|argument| argument == "--test-card")
}

pub struct TestCard {
    orders: Receiver<u32>,
    frame: u32,
    frames_left: u32,
    size: (u32, u32),
}

impl TestCard {
    pub fn start() -> Self {
        let (sender, orders) = mpsc::channel();
        thread::spawn(move || {
            for line in io::stdin().lines().map_while(Result::ok) {
                _ = sender.send(line.parse().expect("a number of frames"));
            }
        });
        Self { orders, frame: 0, frames_left: 0, size: (0, 0) }
    }

    /// Returns the clock.
    pub fn advance(&mut self) -> Duration {
        if self.frames_left > 0 {
            self.frame += u32::from(self.frames_left > SETTLING_FRAMES);
            self.frames_left -= 1;
            if self.frames_left == 0 {
                println!("played");
            }
        } else if let Ok(frames) = self.orders.try_recv() {
            self.frames_left = frames + SETTLING_FRAMES;
        }
        STEP * self.frame
    }

    pub fn draw(&mut self, pixels: &mut Vec<u8>, width: u32, height: u32) {
        if self.size != (width, height) {
            (*pixels, self.size) = (window_test::test_card(width, height).rgba, (width, height));
        }
        let grey = (self.frame * 2) as u8;
        let band = [grey, grey, grey, 255].repeat(width as usize * 4);
        pixels[((height / 2 - 2) * width * 4) as usize..][..band.len()].copy_from_slice(&band);
    }
}
