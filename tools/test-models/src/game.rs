//! A simulated game, whose pictures and sound both say when they happened.
//!
//! A picture's bytes are the real time in milliseconds. The sound's two channels are the sine and cosine
//! of a slow hand that goes round with the real time, so its angle survives resampling and fades. It is
//! also far from zero, so any cut that is not faded is a step.

use std::{f64::consts::TAU, time::Duration};

use gifreplay::{Clip, Frame, Recorder, RecorderBuilder, SoundInput, WhenBusy};

/// The seconds in which the hand goes round.
const TURN: f64 = 61.0;
const VOLUME: f64 = 0.5;

pub struct Device {
    input: SoundInput,
    rate: u32,
    /// The real time of its next sample.
    next: f64,
    /// When its next burst is handed over, once that burst is complete.
    delay: f64,
    /// The last sample that it pushed.
    latest: Option<[f32; 2]>,
    pub is_running: bool,
    /// Its clock's speed, where 1 is true.
    pub speed: f64,
    /// The seconds of sound in each push.
    pub burst: f64,
    /// The most that a push is late by.
    pub jitter: f64,
}

pub struct Game {
    pub recorder: Recorder,
    pub device: Option<Device>,
    /// The real time, in seconds.
    pub now: f64,
    /// What the game's clock reads, less the real time.
    pub clock_offset: f64,
    pub frame_time: f64,
    /// Of this many captures, only one is submitted.
    pub keeps_one_in: u64,
    /// The largest step between two samples that a device pushed, as it makes by stopping for a while.
    largest_step: f64,
    captures: u64,
    random: u64,
}

impl Game {
    pub fn settings() -> RecorderBuilder {
        Recorder::builder().fps(30).when_busy(WhenBusy::Wait)
    }

    /// At 60 frames a second, with no sound yet.
    pub fn silent(settings: RecorderBuilder) -> Self {
        Self {
            recorder: settings.build().unwrap(),
            device: None,
            now: 0.0,
            clock_offset: 1000.0,
            frame_time: 1.0 / 60.0,
            keeps_one_in: 1,
            largest_step: 0.0,
            captures: 0,
            random: 1,
        }
    }

    pub fn new() -> Self {
        let mut game = Self::silent(Self::settings());
        game.open_device(8000);
        game
    }

    pub fn open_device(&mut self, rate: u32) {
        let input = self.recorder.sound_input(rate, 2).unwrap();
        let (next, delay, is_running) = (self.now, 0.0, true);
        self.device = Some(Device {
            input,
            rate,
            next,
            delay,
            latest: None,
            is_running,
            speed: 1.0,
            burst: 0.01,
            jitter: 0.0,
        });
    }

    pub fn device(&mut self) -> &mut Device {
        self.device.as_mut().unwrap()
    }

    /// The steepest click in the game's own sound, as it would be in a [`Playback`] of `clip`.
    pub fn own_click(&self, clip: &Clip) -> f64 {
        self.largest_step / fade_step(clip)
    }

    pub fn play(&mut self, seconds: f64) {
        for _ in 0..(seconds / self.frame_time).round() as u64 {
            self.draw(0.0);
            self.wait(self.frame_time);
        }
    }

    /// Offers a frame, `stall` seconds after its timestamp was taken.
    pub fn draw(&mut self, stall: f64) {
        let picture = ((self.now * 1000.0).round() as u32).to_le_bytes();
        let time = Duration::from_secs_f64(self.now + self.clock_offset);
        self.wait(stall);
        let Some(ticket) = self.recorder.ticket(time) else { return };
        self.captures += 1;
        if self.captures.is_multiple_of(self.keeps_one_in) {
            self.recorder.submit(ticket, Frame::rgb(&picture[..3], 1, 1).unwrap()).unwrap();
            // As in `wait`, or the sound for a long-held frame is overwritten before it is packed.
            if self.keeps_one_in > 1 {
                self.recorder.flush().unwrap();
            }
        }
    }

    /// Lets time pass with no frame drawn.
    pub fn wait(&mut self, seconds: f64) {
        // The packing thread must keep up with the simulated time, as it would with the real one.
        if seconds > 0.5 {
            self.recorder.flush().unwrap();
        }
        self.now += seconds;
        let Some(device) = &mut self.device else { return };
        if !device.is_running {
            device.next = self.now;
        }
        let frames = (device.burst * f64::from(device.rate)).round() as u32;
        let step = (f64::from(device.rate) * device.speed).recip();
        while device.next + f64::from(frames) * step + device.delay <= self.now {
            let angles =
                (0..frames).map(|frame| (device.next + f64::from(frame) * step) / TURN * TAU);
            let burst: Vec<_> = angles
                .map(|angle| [angle.sin(), angle.cos()].map(|x| (x * VOLUME) as f32))
                .collect();
            device.input.push(burst.as_flattened());
            if let Some(before) = std::mem::replace(&mut device.latest, burst.last().copied()) {
                let step = (burst[0][0] - before[0]).hypot(burst[0][1] - before[1]);
                self.largest_step = self.largest_step.max(step.into());
            }
            device.next += f64::from(frames) * step;
            self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            device.delay = device.jitter * (self.random >> 40) as f64 / f64::from(1 << 24);
        }
    }
}

pub fn samples_of(clip: &Clip) -> Vec<f32> {
    let mut reader = clip.sound().expect("the clip has sound");
    let frames = (clip.duration().as_secs_f64() * f64::from(reader.sample_rate())).round();
    let len = frames as usize * usize::from(reader.channels());
    let mut samples = vec![9.0; len + 5];
    assert_eq!(reader.read(&mut samples), len, "the sound lasts as long as the clip");
    assert_eq!(reader.read(&mut [0.0; 4]), 0);
    samples.truncate(len);
    samples
}

/// The most that a 4 ms fade changes the clip's sound from one sample to the next.
fn fade_step(clip: &Clip) -> f64 {
    VOLUME * 1.5 / (0.004 * f64::from(clip.sound().unwrap().sample_rate()))
}

/// A clip of the game, played back.
pub struct Playback {
    /// For each frame, its real time, and by how much the sound in its middle is off, if there is any.
    pub frames: Vec<(f64, Option<f64>)>,
    /// The largest change from one sample to the next, over the most that a 4 ms fade makes.
    pub steepest: f64,
}

impl Playback {
    pub fn of(clip: &Clip) -> Self {
        Self::at_speed(clip, 1.0)
    }

    pub fn at_speed(clip: &Clip, speed: f64) -> Self {
        let (samples, rate) = (samples_of(clip), f64::from(clip.sound().unwrap().sample_rate()));
        let mut reader = clip.reader();
        let frames = (0..clip.frame_count()).map(|index| {
            let &[a, b, c, _] = reader.frame(index).unwrap().rgba() else { unreachable!() };
            let shown = f64::from(u32::from_le_bytes([a, b, c, 0])) / 1000.0;
            let [start, end] =
                [index, index + 1].map(|index| clip.frame_start(index).as_secs_f64());
            let half = (end - start) / 2.0;
            let pair =
                samples.get(((start + half) * rate) as usize * 2..).and_then(<[_]>::first_chunk);
            let [sine, cosine] = pair.unwrap_or(&[0.0; 2]).map(f64::from);
            let heard = sine.atan2(cosine) / TAU * TURN;
            let error = (heard - shown - half * speed + TURN / 2.0).rem_euclid(TURN) - TURN / 2.0;
            (shown, (sine.hypot(cosine) > VOLUME / 4.0).then_some(error))
        });
        let padded = [&[0.0; 2], &samples[..], &[0.0; 2]].concat();
        let steps = padded.windows(3).map(|three| f64::from(three[2] - three[0]).abs());
        let steepest = steps.fold(0.0, f64::max) / fade_step(clip);
        Self { frames: frames.collect(), steepest }
    }

    /// The real times of the frames that have no sound.
    pub fn silent(&self) -> Vec<f64> {
        self.frames.iter().filter(|(_, error)| error.is_none()).map(|&(time, _)| time).collect()
    }

    /// Checks that nothing clicks, and that all the sound is within `seconds` of its picture.
    #[track_caller]
    pub fn assert_within(&self, seconds: f64) {
        // A cut with no fade is about 20 times as steep. Resampling adds up to a quarter.
        assert!(self.steepest < 1.5, "a click {} times as steep as a fade", self.steepest);
        for &(time, error) in &self.frames {
            assert!(
                error.unwrap_or(0.0).abs() <= seconds,
                "the sound at {time} s is {error:?} s off"
            );
        }
    }

    /// Also checks that at most `silent` frames have no sound.
    #[track_caller]
    pub fn assert_in_sync(&self, seconds: f64, silent: usize) {
        self.assert_within(seconds);
        assert!(self.frames.len() > silent && self.silent().len() <= silent, "{:?}", self.silent());
    }
}
