//! The plugin in a real window, as a player and a game use it.
//!
//! Linking Bevy is slow, so the game under test is this same program: see [`fixture`].

#![cfg(target_os = "linux")]

mod cameras;
mod capture;
mod fixture;
mod off;
mod playing;

use std::{env, ops::Deref, path::PathBuf, process::Command};

use window_test::{App, Gif, Picture, Screen, assert_test_card, is_near, is_test_card};

const WHITE: [u8; 3] = [255; 3];

/// The fixture, running.
struct Game<'a>(App<'a>, &'a Screen);

impl<'a> Deref for Game<'a> {
    type Target = App<'a>;

    fn deref(&self) -> &App<'a> {
        &self.0
    }
}

impl<'a> Game<'a> {
    /// Returns once the window shows the test card.
    fn launch(screen: &'a Screen, options: &str) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "fixture::run", "--ignored", "--nocapture", "--quiet"]);
        // A test may put a file manager of its own there.
        let programs = format!("{}:{}", screen.home().display(), env::var("PATH").unwrap());
        command.env("PATH", programs);
        let game = Self(screen.launch(command.env(fixture::OPTIONS, options)), screen);
        game.wait_for_picture("the test card", is_test_card);
        game
    }

    fn tell(&self, commands: &str) {
        commands.split(", ").for_each(|command| self.send_line(command));
    }

    /// Records this many frames of 50 ms, and says whether a toast was showing at their end.
    fn play(&self, frames: u32) -> bool {
        self.tell(&format!("play {frames}"));
        self.wait_for_line("played") == "under a toast"
    }

    fn ask(&self, question: &str) -> String {
        self.tell(question);
        self.wait_for_line(question)
    }

    fn saved_path(&self) -> PathBuf {
        self.1.home().join(self.wait_for_line("saved"))
    }

    fn saved_gif(&self) -> Gif {
        Gif::open(self.saved_path())
    }
}

/// The render thread runs a frame behind the game, so each end of a recording may be a frame off.
#[track_caller]
fn assert_lasts(gif: &Gif, milliseconds: u128) {
    assert!(gif.duration.as_millis().abs_diff(milliseconds) <= 100, "it lasts {:?}", gif.duration);
}

#[track_caller]
fn assert_shows_only_the_card(gif: &Gif) {
    gif.frames.iter().for_each(assert_test_card);
}

/// Colours on a grid that avoids the scene's edges.
fn samples(picture: &Picture) -> Vec<[u8; 3]> {
    let along = |side: u32| (0..16).map(move |step| side * (2 * step + 1) / 32);
    let row = |y| along(picture.width).map(move |x| picture.pixel(x, y));
    along(picture.height).flat_map(row).collect()
}

fn looks_like(picture: &Picture, other: &Picture) -> bool {
    samples(picture).into_iter().zip(samples(other)).all(|(a, b)| is_near(a, b))
}
