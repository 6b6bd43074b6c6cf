//! Finds out where a file stops playing, which its decoded frames do not tell.
//!
//! ffmpeg gives a decoded frame the usual length, however long the file holds it, and the sound may go
//! on past the last frame. The packets have the true times, and are quick to list.

use anyhow::Result;

use crate::input::ffmpeg::{Probe, Process};

/// In seconds from the first frame.
#[derive(Default)]
pub struct Ending {
    pub video: f64,
    /// That of the sound, or the one that the file states if that is later.
    pub rest: f64,
}

impl Ending {
    /// It skips what comes before `seek`, which is on the file's own clock.
    pub fn find(probe: &Probe, seek: Option<f64>) -> Result<Self> {
        let mut command = probe.command(seek, &[]);
        command.args(probe.copy_all()).args(["-f", "framecrc", "-"]);
        let origin = probe.on_ffmpegs_clock(probe.first_frame_start(), seek);
        let (mut ffmpeg, mut ending) = (Process::start(command, Some(origin))?, Self::default());
        while let Some(packet) = ffmpeg.next_timing()? {
            let end = if packet.stream == 0 { &mut ending.video } else { &mut ending.rest };
            if packet.is_played && packet.length > 0.0 {
                *end = end.max(packet.start + packet.length);
            }
        }
        // A file that was cut off may still state its whole length.
        if let (Ok(None), Some(stated)) = (ffmpeg.wait(), probe.stated_end()) {
            ending.rest = ending.rest.max(stated - probe.first_frame_start());
        }
        Ok(ending)
    }
}
