//! The progress bar. It is drawn only if standard error is a terminal.

use std::{sync::LazyLock, time::Duration};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

const FRACTION_STEPS: u64 = 1000;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Takes the bar off the screen while `print` runs, so that its line stands alone.
pub fn hidden_during(print: impl FnOnce()) {
    BARS.suspend(print);
}

/// Clones draw one bar, and dropping any of them clears it.
#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(activity: &'static str) -> Self {
        let progress = Self(BARS.add(ProgressBar::no_length()));
        progress.wait(activity);
        if !progress.0.is_hidden() {
            progress.0.enable_steady_tick(Duration::from_millis(120));
        }
        progress
    }

    /// For work whose length is not known.
    pub fn wait(&self, activity: &'static str) {
        self.0.unset_length();
        self.0.reset_eta();
        self.restyle("{spinner} {msg} ({elapsed})");
        self.0.set_message(activity);
    }

    pub fn count_frames(&self, total: Option<u64>) {
        self.0.set_length(total.unwrap_or_default());
        self.restyle(match total {
            Some(_) => "{msg} {wide_bar} {pos}/{len} frames, {eta} left",
            None => "{spinner} {msg}: {pos} frames ({elapsed})",
        });
    }

    pub fn set(&self, frames: u64) {
        self.0.set_position(frames);
    }

    pub fn set_fraction(&self, done: f32) {
        if self.0.length().is_none() {
            self.0.set_length(FRACTION_STEPS);
            self.restyle("{msg} {wide_bar} {percent}%, {eta} left");
        }
        self.set((done * FRACTION_STEPS as f32) as u64);
    }

    fn restyle(&self, template: &str) {
        self.0.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
