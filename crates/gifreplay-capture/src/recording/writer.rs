//! The sink's thread.

use std::sync::Arc;

use super::{Recorded, queue::Queue};
use crate::{Error, Result, Sink, Take};

/// The queue's far end. However its thread ends, or if that never starts, the game must not wait for it.
pub struct Writer(pub Arc<Queue>);

impl Writer {
    pub fn write_queue(self, mut sink: Box<dyn Sink>, mut take: Take) -> Result<Recorded> {
        while let Some(queued) = self.0.pop() {
            take.show(queued.layout.frame(&queued.bytes)?)?;
            self.0.recycle(queued.bytes);
            take.write(&mut *sink, queued.number, queued.elapsed)?;
            self.0.count_written();
            let (written, waiting) = (take.written(), take.progress.waiting());
            take.progress.report(written as f32 / (written + waiting) as f32)?;
        }
        if take.written() == 0 && !take.is_cancelled() {
            return Err(Error::NoFrames);
        }
        let path = take.finish(sink, None)?;
        Ok(Recorded::new(path, &take, self.0.dropped()))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.0.abandon();
    }
}
