//! Plays the demo game without a window, then saves its last seconds as `replay.gif`.

use std::time::Duration;

use demo_game::{Game, Region};
use gifreplay::{Destination, Frame, GifOptions, PendingFile, Recorder, WhenBusy};

const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;
const STEP: Duration = Duration::from_millis(10);
const PLAY_TIME: Duration = Duration::from_secs(12);

fn main() -> gifreplay::Result<()> {
    // With no window the game outruns real time, so it waits for the recorder. A real game
    // keeps the default, which never waits.
    let mut recorder = Recorder::builder().fps(25.0).when_busy(WhenBusy::Wait).build()?;
    let mut game = Game::new(1);
    let mut pixels = game.render(WIDTH, HEIGHT);

    let mut time = Duration::ZERO;
    while time < PLAY_TIME {
        game.update(game.autopilot(), STEP);
        if recorder.is_due(time) {
            game.render_into(&mut pixels, WIDTH, HEIGHT, Region::FULL);
            recorder.push(Frame::rgba(&pixels, WIDTH, HEIGHT)?, time)?;
        }
        time += STEP;
    }

    let clip = recorder.clip().last(Duration::from_secs(5));
    let mut file = PendingFile::create(Destination::from("replay.gif").overwrite(true))?;
    let gif = clip.write_gif(&mut file, GifOptions::default())?;
    println!(
        "Saved {}: {}x{}, {} frames, {:.1} s, {} KB",
        file.commit()?.display(),
        gif.width(),
        gif.height(),
        gif.frames(),
        gif.duration().as_secs_f64(),
        gif.bytes() / 1000,
    );
    Ok(())
}
