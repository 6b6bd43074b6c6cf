//! Writes a GIF from frames that the caller pushes, with no recorder.
//!
//! Without a size cap, each frame goes straight to the stream. A cap may need several passes over
//! the input, so the frames are then collected into a clip, which is exported at the end.

use std::{fmt, io::Write, mem, time::Duration};

use super::{GifOptions, Summary, quality::Quality, stream::Stream, timing};
use crate::{
    buffer::Packer,
    clip::ClipBuilder,
    error::{Error, Result},
    frame::Frame,
};

/// Under a cap, frames are held uncompressed up to this many times the cap. That is enough for all of
/// a clip that nearly fits, which is the kind that takes two whole passes.
const DELTAS_PER_CAP: u64 = 32;
const MAX_DELTA_BYTES: u64 = 256_000_000;

/// Writes a GIF from frames and their durations.
///
/// It streams, holding only a few frames. With a size cap it must be able to try again, so it keeps
/// every frame (up to 2 GB, once compressed), and does the work in [`finish`](Self::finish). It does
/// the same for a video format.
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
    /// The options are kept until the first frame, whose size says how much memory is needed.
    Streaming(Box<Stream>, Option<Box<GifOptions>>),
    Collecting(Box<Collected>),
    Failed,
}

struct Collected {
    options: GifOptions,
    clip: ClipBuilder,
    /// The size of the first frame.
    size: Option<(u32, u32)>,
    durations: Vec<Duration>,
    end: Duration,
}

impl<W: Write> Encoder<W> {
    /// Checks the options. Nothing is written until frames arrive.
    pub fn new(writer: W, options: GifOptions) -> Result<Self> {
        options.validate()?;
        let cap = options.max_bytes;
        // A format reads a clip, so its frames are collected too.
        #[cfg(feature = "video")]
        let cap = if options.format.is_some() { Some(0) } else { cap };
        let state = if let Some(cap) = cap {
            let delta_bytes = cap.saturating_mul(DELTAS_PER_CAP).min(MAX_DELTA_BYTES);
            let delta_bytes =
                delta_bytes.min(options.max_memory.map_or(u64::MAX, |limit| limit / 4));
            let clip = ClipBuilder::with_packer(Packer::with_deltas(delta_bytes));
            let (size, durations, end) = Default::default();
            EncoderState::Collecting(Box::new(Collected { options, clip, size, durations, end }))
        } else {
            EncoderState::Streaming(
                Box::new(Stream::new(&options, Quality::Callers)?),
                Some(Box::new(options)),
            )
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
            EncoderState::Streaming(stream, unchecked) => {
                if let Some(options) = unchecked.take() {
                    options.check_memory(frame.width(), frame.height())?;
                }
                stream.push(frame, duration, &mut self.writer)?;
            }
            EncoderState::Collecting(collected) => collected.push(frame, duration)?,
            EncoderState::Failed => return Err(Error::Cancelled),
        }
        self.state = state;
        Ok(())
    }

    /// Writes the rest of the file, and gives the writer back. Without this, the file is incomplete.
    pub fn finish(mut self) -> Result<(W, Summary)> {
        let summary = match self.state {
            EncoderState::Streaming(mut stream, _) => stream.finish(&mut self.writer)?,
            EncoderState::Collecting(collected) => collected.write(&mut self.writer)?,
            EncoderState::Failed => return Err(Error::Cancelled),
        };
        Ok((self.writer, summary))
    }
}

impl Collected {
    fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        self.end = self.end.saturating_add(duration);
        timing::check(self.end)?;
        self.durations.push(duration);
        // The frames add up, so each one checks again that there will be room to export them.
        let size = *self.size.get_or_insert((frame.width(), frame.height()));
        let pixels = u64::from(size.0) * u64::from(size.1);
        self.options.require_memory(
            self.options.clip_bytes(size, self.durations.len(), pixels),
            self.clip.bytes(),
        )?;
        self.clip.push(frame.with_alpha(self.options.alpha.unwrap_or(frame.alpha)), duration)
    }

    fn write(mut self, writer: &mut dyn Write) -> Result<Summary> {
        // The clip's rate is that of its action. The mean rate would count a long still against it, and
        // the highest would be that of a first or last frame which a trim has cut short.
        self.durations.sort_unstable();
        let short = self.durations.get(self.durations.len() / 10).ok_or(Error::EmptyClip)?;
        let fps = short.as_secs_f64().max(0.001).recip();
        self.clip.finish(fps)?.write_gif(writer, self.options)
    }
}

impl<W> fmt::Debug for Encoder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").finish_non_exhaustive()
    }
}
