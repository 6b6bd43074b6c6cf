//! What the command prints.

use std::{
    collections::BTreeSet,
    io::{self, ErrorKind, Write},
    ops::Range,
    path::PathBuf,
    sync::Mutex,
};

use anyhow::{Context, Result};
use gifreplay::{Stats, Summary};
use indicatif::DecimalBytes;
use serde_json::json;

use crate::progress;

pub struct Report {
    pub saved: Saved,
    pub buffer: Option<Stats>,
    pub found_loop: Option<LoopReport>,
}

/// What `--seamless` found.
pub struct LoopReport {
    /// In the input's time, as `--start` and `--end` take it.
    pub seconds: Range<f64>,
    pub similarity: f32,
    /// Whether the match is poor, and no other edit hides that.
    pub shows_seam: bool,
}

impl LoopReport {
    fn text(&self) -> String {
        let Range { start, end } = self.seconds;
        let percent = (self.similarity * 100.0).floor();
        let advice = if self.shows_seam { "; --crossfade 0.3 would soften the seam" } else { "" };
        format!(". The loop is {start:.2} s to {end:.2} s, and its ends match {percent}%{advice}")
    }
}

/// A finished output, in any format.
pub struct Saved {
    pub path: PathBuf,
    pub summary: Summary,
}

impl Report {
    pub fn print(&self, as_json: bool) -> Result<()> {
        let line = if as_json { self.json() } else { one_line(&self.text()) };
        // Nothing may follow a GIF on standard output.
        let mut stream: Box<dyn Write> = if self.saved.path.as_os_str() == "-" {
            Box::new(io::stderr())
        } else {
            Box::new(io::stdout())
        };
        match writeln!(stream, "{line}") {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            printed => printed.context("the file was saved, but its report cannot be printed"),
        }
    }

    fn json(&self) -> String {
        let saved = &self.saved;
        let mut object = json!({
            "path": saved.path.to_string_lossy(),
            "bytes": saved.summary.bytes(),
            "width": saved.summary.width(),
            "height": saved.summary.height(),
            "frames": saved.summary.frames(),
            "seconds": self.seconds(),
            "fps": saved.summary.fps(),
            "quality": saved.summary.quality(),
        });
        if let Some(buffer) = &self.buffer {
            object["dropped_frames"] = buffer.dropped_frames().into();
            object["buffered_frames"] = buffer.frames().into();
            object["buffer_bytes"] = buffer.bytes().into();
            object["working_bytes"] = buffer.working_bytes().into();
        }
        if let Some(found) = &self.found_loop {
            let rounded = |number: f64| (number * 1e6).round() / 1e6;
            object["loop_start"] = rounded(found.seconds.start).into();
            object["loop_end"] = rounded(found.seconds.end).into();
            object["loop_match"] = rounded(found.similarity.into()).into();
        }
        object.to_string()
    }

    fn text(&self) -> String {
        let saved = &self.saved;
        let quality = saved.summary.quality().map(|quality| format!(", quality {quality}"));
        format!(
            "Saved {}: {}, {}x{}, {} frame{} in {:.2} s ({} fps){}{}",
            saved.path.display(),
            DecimalBytes(saved.summary.bytes()),
            saved.summary.width(),
            saved.summary.height(),
            saved.summary.frames(),
            if saved.summary.frames() == 1 { "" } else { "s" },
            self.seconds(),
            (saved.summary.fps() * 100.0).round() / 100.0,
            quality.unwrap_or_default(),
            self.found_loop.as_ref().map(LoopReport::text).unwrap_or_default(),
        )
    }

    /// One division, so that 2.57 is not printed as 2.5700000000000003.
    fn seconds(&self) -> f64 {
        self.saved.summary.duration().as_nanos() as f64 / 1e9
    }
}

pub fn error(error: &anyhow::Error) {
    let mut text = String::new();
    // The library's messages already end with their cause.
    for cause in error.chain().map(ToString::to_string) {
        if !text.ends_with(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    // There is nowhere left to report a failure to.
    _ = writeln!(io::stderr(), "error{}", one_line(&text));
}

/// Gives each warning once, however often its input is read.
pub fn warning(text: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().is_ok_and(|mut given| !given.insert(text.into())) {
        return;
    }
    progress::hidden_during(|| _ = writeln!(io::stderr(), "warning: {}", one_line(text)));
}

/// A file's name or contents must not break the line or drive the terminal.
fn one_line(text: &str) -> String {
    let escaped = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(escaped).collect()
}
