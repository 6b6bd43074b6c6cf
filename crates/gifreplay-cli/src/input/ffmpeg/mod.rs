//! Reads files through the `ffmpeg` on the `PATH`: first a `probe`, and then a `process` that decodes.

mod probe;
mod process;

pub use self::{
    probe::{FIRST_VIDEO, Probe, SoundStream},
    process::{Process, Timing, with_timings},
};

fn parse_ratio(text: &str) -> Option<f64> {
    let (above, below) = text.trim().split_once('/')?;
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}
