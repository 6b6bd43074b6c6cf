//! Counts the memory that reading takes against `--max-memory`, before any of it is taken.

use std::{cell::Cell, rc::Rc};

use anyhow::{Result, ensure};
use gifreplay::{Error, GifOptions};

/// Clones share one account.
#[derive(Clone)]
pub struct Memory {
    limit: Option<u64>,
    /// What the largest frame so far takes to read.
    reading: Rc<Cell<u64>>,
}

impl Memory {
    pub fn new(limit: Option<u64>) -> Self {
        Self { limit, reading: Rc::default() }
    }

    /// The most pixels that a frame may have, if there is a limit.
    pub fn max_pixels(&self, bytes_per_pixel: u64) -> Option<u64> {
        Some(self.limit? / bytes_per_pixel)
    }

    /// Refuses frames of this size if they are past the limits, or the system has no room for them.
    pub fn reserve(&self, width: u32, height: u32, bytes_per_pixel: u64) -> Result<()> {
        gifreplay::check_size(width, height)?;
        let bytes = u64::from(width) * u64::from(height) * bytes_per_pixel;
        if bytes <= self.reading.get() {
            return Ok(());
        }
        let work = format!("reading frames of {width}x{height}");
        self.check(&work, bytes)?;
        // A decoder that cannot allocate ends the process. These pages are never touched.
        let mut trial = Vec::<u8>::new();
        let has_room = usize::try_from(bytes).is_ok_and(|it| trial.try_reserve_exact(it).is_ok());
        std::hint::black_box(&trial);
        ensure!(has_room, "{}, which the system will not give", shortage(&work, bytes));
        self.reading.set(bytes);
        Ok(())
    }

    /// Refuses an export of this size that does not fit beside the reading.
    pub fn check_export(&self, options: &GifOptions, width: u32, height: u32) -> Result<()> {
        options.check_memory(width, height)?;
        // The export's figure has one frame of the reader's in it.
        let reading = self.reading.get().saturating_sub(u64::from(width) * u64::from(height) * 4);
        let Some(left) = self.limit.map(|limit| limit.saturating_sub(reading)) else {
            return Ok(());
        };
        match options.clone().max_memory(left).check_memory(width, height) {
            Err(Error::NotEnoughMemory { needed, .. }) => {
                self.check("reading and exporting", needed + reading)
            }
            checked => Ok(checked?),
        }
    }

    /// Refuses to go on once the frames that an edit or a cap holds have used up the limit.
    pub fn check_held(&self, bytes: u64) -> Result<()> {
        self.check("holding the frames for a loop flag or a size cap", self.reading.get() + bytes)
    }

    fn check(&self, work: &str, bytes: u64) -> Result<()> {
        let limit = self.limit.unwrap_or(u64::MAX);
        ensure!(
            bytes <= limit,
            "{}, and its limit is {} MB",
            shortage(work, bytes),
            limit / 1_000_000
        );
        Ok(())
    }
}

fn shortage(work: &str, bytes: u64) -> String {
    format!("there is not enough memory: {work} needs {} MB", bytes.div_ceil(1_000_000))
}
