//! A video's own sound, decoded by ffmpeg.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};

use super::probe::ffmpeg;
use crate::sound::Samples;

const RATE: u32 = 48_000;
/// Sound that starts late or has gaps is padded with silence, so that it stays with its frames.
const OUTPUT: &str = "-af aresample=async=1:first_pts=0:min_hard_comp=0.02 -ac 2 -f f32le";

pub struct VideoSound {
    pub path: PathBuf,
    /// Seconds from the file's start to its first frame.
    pub(super) first_frame: f64,
}

impl VideoSound {
    /// `start` counts from the first frame.
    pub fn read(&self, start: Duration, length: Duration) -> Result<Samples> {
        let seek = format!("{:.6}", self.first_frame + start.as_secs_f64());
        let length = format!("{:.6}", length.as_secs_f64());
        let mut command = ffmpeg(&["-v", "error", "-ss", &seek], &self.path, "0:a:0");
        command.args(OUTPUT.split(' ')).args(["-ar", &RATE.to_string(), "-t", &length, "-"]);
        let output = command.output().context("cannot start ffmpeg")?;
        let log = String::from_utf8_lossy(&output.stderr);
        let cause = log.lines().next().unwrap_or_default();
        ensure!(output.status.success(), "ffmpeg failed ({cause}). --audio none leaves it out");
        let interleaved = output.stdout.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        Ok(Samples { interleaved: interleaved.collect(), rate: RATE, channels: 2 })
    }
}
