//! Drawn clips.

use std::time::Duration;

use gifreplay::{Clip, ClipBuilder, Frame, Recorder, WhenBusy};

pub const RATE: u32 = 48_000;

pub fn draw((width, height): (u32, u32), colour: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    (0..width * height).flat_map(|at| colour(at % width, at / width)).collect()
}

pub fn clip(size: (u32, u32), frames: u32, fps: u32, frame: impl Fn(u32) -> Vec<u8>) -> Clip {
    let mut builder = ClipBuilder::default();
    for number in 0..frames {
        let (pixels, time) =
            (frame(number), |number: u32| Duration::from_secs(number.into()) / fps);
        let frame = Frame::rgb(&pixels, size.0, size.1).unwrap();
        builder.push(frame, time(number + 1) - time(number)).unwrap();
    }
    builder.finish(fps.into()).unwrap()
}

/// Coloured waves that drift and change, with a little grain, so that every frame costs bytes.
pub fn waves(size: (u32, u32), number: u32) -> Vec<u8> {
    draw(size, |x, y| {
        let grain = (x * 7919 + y * 104_729 + number * 31).wrapping_mul(0x9E37_79B9) >> 29;
        let (x, y, time) = (x as f32, y as f32, number as f32);
        let ripple =
            ((x + time * 1.3) * 0.31).sin() * ((y - time * 0.7) * 0.23 + x * x * 0.001).cos();
        [0.0, 2.0, 4.0].map(|phase| {
            let hue = (x * 0.03 + y * 0.02 + time * 0.05 + phase).sin();
            (124.0 + 50.0 * ripple + 40.0 * hue) as u8 + grain as u8
        })
    })
}

pub fn busy(size: (u32, u32), frames: u32, fps: u32) -> Clip {
    clip(size, frames, fps, |number| waves(size, number))
}

/// A chord whose loudness swells and falls, with a different note in each channel.
pub fn music(seconds: f64, rate: u32, channels: u16) -> Vec<f32> {
    let frames = 0..(seconds * f64::from(rate)) as u32;
    let samples = frames.flat_map(|frame| {
        let turn = f64::from(frame) / f64::from(rate) * std::f64::consts::TAU;
        (0..channels).map(move |channel| {
            let chord = (turn * 220.0 * f64::from(channel + 2)).sin() + (turn * 1234.0).sin();
            (chord * (0.2 + 0.1 * turn.sin())) as f32
        })
    });
    samples.collect()
}

/// Five seconds of a dark game that flashes and beeps for a tenth of a second at 4 s. It was paused
/// from 1 s to 2.5 s, and its first half second is trimmed, so in the clip that is at 2 s.
pub fn flash_and_beep() -> Clip {
    let mut recorder = Recorder::builder().fps(30.0).when_busy(WhenBusy::Wait).build().unwrap();
    let mut input = recorder.sound_input(RATE, 1).unwrap();
    for number in 0..150 {
        match number {
            30 => recorder.pause(),
            75 => recorder.resume(),
            _ => {}
        }
        let is_on = (120..123).contains(&number);
        let pixels = draw((64, 48), |_, _| [if is_on { 250 } else { 20 }; 3]);
        let time = Duration::from_secs(number) / 30;
        recorder.push(Frame::rgb(&pixels, 64, 48).unwrap(), time).unwrap();
        let beep = (0..RATE / 30).map(|n| if is_on { (n as f32 * 0.13).sin() * 0.5 } else { 0.0 });
        input.push(&beep.collect::<Vec<_>>());
    }
    recorder.flush().unwrap();
    recorder.clip().range(Duration::from_millis(500)..)
}
