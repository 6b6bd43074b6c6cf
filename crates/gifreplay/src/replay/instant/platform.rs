//! What instant replay needs from the place where it runs: files and threads, or a host.

use std::path::PathBuf;

use super::{Label, SavedReplay};
use crate::{Clip, GifOptions, error::Result};

/// Work that ends later. It is dropped once it has given its result.
pub(crate) type Task<T> = Box<dyn Work<T>>;

pub(crate) trait Work<T>: Send + Sync {
    /// Does a little, unless a thread does it all, and gives the result if that was the end.
    fn poll(&mut self) -> Option<Result<T>>;

    /// Blocks until the end.
    fn wait(&mut self) -> Result<T> {
        loop {
            if let Some(result) = self.poll() {
                return result;
            }
        }
    }

    fn progress(&self) -> f32 {
        0.0
    }

    fn cancel(&mut self) {}
}

pub(crate) trait Platform: Send + Sync {
    fn timestamp(&self) -> String;

    /// Where the settings are, in words for the player.
    fn settings_name(&self) -> String;

    /// `None` if there are none yet.
    fn load_settings(&self) -> std::io::Result<Option<String>>;

    fn store_settings(&self, text: &str) -> Result<(), String>;

    fn save(&self, clip: Clip, name: PathBuf, options: GifOptions) -> Result<Task<SavedReplay>>;

    /// Dropping the task stops it.
    fn estimate(&self, clip: Clip, options: GifOptions) -> Result<Task<u64>>;

    fn reveal(&self, saved: &SavedReplay) -> Result<Task<()>>;

    /// What the button for [`reveal`](Self::reveal) says.
    fn reveal_label(&self) -> Label;

    /// Whether work advances only when it is polled.
    fn needs_polling(&self) -> bool;
}

/// Work that was over from the start.
pub(super) struct Done;

impl Work<()> for Done {
    fn poll(&mut self) -> Option<Result<()>> {
        Some(Ok(()))
    }
}
