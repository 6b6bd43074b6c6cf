//! Writes a GIF from frames that the caller pushes, with no recorder.
//!
//! Without a size cap, each frame goes straight to the stream. A cap may need several passes over
//! the input, so the frames are then collected into a clip, which is exported at the end.

use std::{fmt, io::Write, mem, time::Duration};

use super::{GifOptions, Summary, quality::Quality, stream::Stream, timing};
use crate::{
    buffer::{PackedFrame, Packer},
    clip::Clip,
    error::{Error, Result},
    frame::{Filter, Frame},
};

/// Keeps an endless input from taking all the memory.
const MAX_COLLECTED_BYTES: u64 = 2_000_000_000;

/// Writes a GIF from frames and their durations.
///
/// It streams, holding only a few frames. With a size cap it must be able to try again, so it keeps
/// every frame, compressed (up to 2 GB), and does the work in [`finish`](Self::finish).
///
/// ```
/// use std::time::Duration;
/// use gifreplay::{Encoder, Frame, GifOptions};
///
/// let mut encoder = Encoder::new(Vec::new(), GifOptions::default())?;
/// for grey in [0, 128, 255] {
///     let pixels = vec![grey; 64 * 36 * 3];
///     encoder.push(Frame::rgb(&pixels, 64, 36)?, Duration::from_millis(500))?;
/// }
/// let (gif, summary) = encoder.finish()?;
/// assert!(gif.starts_with(b"GIF89a"));
/// assert_eq!(summary.duration(), Duration::from_millis(1500));
/// # Ok::<(), gifreplay::Error>(())
/// ```
pub struct Encoder<W> {
    writer: W,
    state: EncoderState,
}

enum EncoderState {
    Streaming(Box<Stream>),
    Collecting(Box<Collected>),
    Failed,
}

struct Collected {
    options: GifOptions,
    packer: Packer,
    frames: Vec<(Duration, PackedFrame)>,
    end: Duration,
    bytes: u64,
}

impl<W: Write> Encoder<W> {
    /// Checks the options. Nothing is written until frames arrive.
    pub fn new(writer: W, options: GifOptions) -> Result<Self> {
        options.validate()?;
        let state = if options.max_bytes.is_some() {
            let packer = Packer::new(false);
            EncoderState::Collecting(Box::new(Collected {
                options,
                packer,
                frames: Vec::new(),
                end: Duration::ZERO,
                bytes: 0,
            }))
        } else {
            EncoderState::Streaming(Box::new(Stream::new(&options, Quality::Callers)?))
        };
        Ok(Self { writer, state })
    }

    /// Adds a frame that shows for `duration`.
    ///
    /// The first frame sets the GIF's size, and one of another size is letterboxed. A GIF plays at
    /// most 50 frames a second, so faster ones are thinned out and the total time is kept.
    ///
    /// An error ends the file: later calls give [`Error::Cancelled`].
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        let mut state = mem::replace(&mut self.state, EncoderState::Failed);
        match &mut state {
            EncoderState::Streaming(stream) => stream.push(frame, duration, &mut self.writer)?,
            EncoderState::Collecting(collected) => collected.push(frame, duration)?,
            EncoderState::Failed => return Err(Error::Cancelled),
        }
        self.state = state;
        Ok(())
    }

    /// Writes the rest of the file, and gives the writer back. Without this, the file is incomplete.
    pub fn finish(mut self) -> Result<(W, Summary)> {
        let summary = match self.state {
            EncoderState::Streaming(mut stream) => stream.finish(&mut self.writer)?,
            EncoderState::Collecting(collected) => {
                let Collected { options, frames, end, .. } = *collected;
                let fps = frames.len() as f64 / end.as_secs_f64().max(0.001);
                Clip::new(frames, end, fps, Vec::new()).write_gif(&mut self.writer, options)?
            }
            EncoderState::Failed => return Err(Error::Cancelled),
        };
        Ok((self.writer, summary))
    }
}

impl Collected {
    fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        let end = self.end.saturating_add(duration);
        timing::check(end)?;
        if self.bytes > MAX_COLLECTED_BYTES {
            let reason = "with a size cap, the frames must fit in 2 GB once compressed";
            return Err(Error::invalid("input", reason));
        }
        let first = self.frames.first().map(|(_, first)| (first.width(), first.height()));
        let (width, height) = first.unwrap_or((frame.width(), frame.height()));
        let image = frame.letterboxed(width, height, Filter::Smooth)?;
        let packed = self.packer.pack(&image);
        self.bytes += packed.bytes();
        self.frames.push((mem::replace(&mut self.end, end), packed));
        Ok(())
    }
}

impl<W> fmt::Debug for Encoder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").finish_non_exhaustive()
    }
}
