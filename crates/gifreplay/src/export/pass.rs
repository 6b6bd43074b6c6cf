//! One run through a clip at fixed settings, a frame at a time.

use std::io::Write;

use super::{GifOptions, Step, stream::Stream};
use crate::{
    clip::{Clip, ClipFrames},
    error::{Error, Result},
};

pub struct Pass {
    frames: ClipFrames,
    /// `None` once the file is finished.
    stream: Option<Stream>,
    done: usize,
    total: usize,
}

impl Pass {
    pub fn new(clip: Clip, options: &GifOptions, quality: Option<f32>) -> Result<Self> {
        let total = clip.frame_count();
        Ok(Self {
            frames: clip.into_frames(),
            stream: Some(Stream::new(options, quality)?),
            done: 0,
            total,
        })
    }

    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        let mut stream = self.stream.take().ok_or(Error::Cancelled)?;
        let Some((image, duration)) = self.frames.next_frame()? else {
            return stream.finish(out).map(Step::Done);
        };
        stream.push(image.as_frame(), duration, out)?;
        self.stream = Some(stream);
        self.done += 1;
        Ok(Step::Working(self.done as f32 / (self.total + 1) as f32))
    }
}
