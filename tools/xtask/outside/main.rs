//! The game that `cargo xtask test-packages` builds outside the checkout.

use std::time::Duration;

use gifreplay::{Frame, GifOptions, Recorder, WhenBusy};

fn main() -> gifreplay::Result<()> {
    let mut recorder = Recorder::builder().when_busy(WhenBusy::Wait).build()?;
    for frame in 0..40 {
        let pixels = [frame * 6; 64 * 36 * 4];
        recorder.push(Frame::rgba(&pixels, 64, 36)?, Duration::from_millis(50) * frame.into())?;
    }
    let clip = recorder.clip().last(Duration::from_secs(1));
    clip.save("replays/boss.gif", GifOptions::default()).wait().map(drop)
}
