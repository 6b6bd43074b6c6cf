//! Predicts a GIF's size.

use super::GifOptions;
use crate::{clip::Clip, error::Result};

impl Clip {
    /// Predicts the size of the GIF, in bytes.
    pub fn estimate_bytes(&self, options: &GifOptions) -> Result<u64> {
        let plain = GifOptions { max_bytes: None, ..options.clone() };
        let bytes = self.write_gif(std::io::sink(), plain)?.bytes();
        Ok(bytes.min(options.max_bytes.unwrap_or(bytes)))
    }
}
