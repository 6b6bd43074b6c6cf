//! Writes a GIF from frames that the caller pushes, with no recorder.
//!
//! Without a size cap, each frame goes straight to the stream. A cap may need several passes over
//! the input, so the frames are then collected into a clip, which is exported at the end.

use std::{fmt, io::Write, mem, time::Duration};

use super::{GifOptions, Summary, stream::Stream, timing};
use crate::{
    buffer::Packer,
    clip::{Clip, ClipBuilder},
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
///
/// With a size cap it keeps the frames that it is given, since it may need another pass. It holds their changed
/// pixels uncompressed, up to 32 times the cap or 256 MB, whichever is less. It compresses the rest, up to 2 GB in
/// all, and they count towards [`max_memory`](GifOptions::max_memory).
pub struct Encoder<W> {
    writer: W,
    options: GifOptions,
    state: EncoderState,
}

enum EncoderState {
    /// The first frame's size says how much memory is needed.
    Unstarted,
    Streaming(Box<Stream>),
    Collecting(Box<Collected>),
    Failed,
}

struct Collected {
    clip: ClipBuilder,
    /// The size of the first frame.
    size: (u32, u32),
    durations: Vec<Duration>,
    end: Duration,
}

impl<W: Write> Encoder<W> {
    /// Checks the options. Nothing is written until frames arrive.
    pub fn new(writer: W, options: GifOptions) -> Result<Self> {
        options.validate()?;
        Ok(Self { writer, options, state: EncoderState::Unstarted })
    }

    /// Adds a frame that shows for `duration`.
    ///
    /// The first frame sets the GIF's size, and one of another size is letterboxed. A GIF plays at
    /// most 50 frames a second, so faster ones are thinned out and the total time is kept.
    ///
    /// An error ends the file: later calls give [`Error::Cancelled`].
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        self.state = match mem::replace(&mut self.state, EncoderState::Failed) {
            EncoderState::Unstarted => {
                self.state = self.start(frame)?;
                return self.push(frame, duration);
            }
            EncoderState::Streaming(mut stream) => {
                stream.push(frame, duration, &mut self.writer)?;
                EncoderState::Streaming(stream)
            }
            EncoderState::Collecting(mut collected) => {
                collected.push(frame, duration, &self.options)?;
                EncoderState::Collecting(collected)
            }
            EncoderState::Failed => return Err(Error::Cancelled),
        };
        Ok(())
    }

    /// Writes the rest of the file, and gives the writer back. Without this, the file is incomplete.
    pub fn finish(self) -> Result<(W, Summary)> {
        self.finish_reporting(&mut |_| Ok(()))
    }

    /// The same, with a `report` as for [`Export::finish`](crate::Export::finish).
    pub fn finish_reporting(
        mut self,
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Result<(W, Summary)> {
        let summary = match self.state {
            EncoderState::Unstarted => return Err(Error::EmptyClip),
            EncoderState::Streaming(mut stream) => stream.finish(&mut self.writer)?,
            EncoderState::Collecting(collected) => {
                collected.into_clip()?.export(self.options)?.finish(&mut self.writer, report)?
            }
            EncoderState::Failed => return Err(Error::Cancelled),
        };
        Ok((self.writer, summary))
    }

    /// Gives up the file, and gives back what the encoder was made with.
    pub fn into_parts(self) -> (W, GifOptions) {
        (self.writer, self.options)
    }

    fn start(&self, first: Frame<'_>) -> Result<EncoderState> {
        let options = &self.options;
        let cap = options.max_bytes;
        // A format reads a clip, so its frames are collected too.
        #[cfg(feature = "video")]
        let cap = if options.format.is_some() { Some(0) } else { cap };
        let Some(cap) = cap else {
            options.check_memory(first.width(), first.height())?;
            return Ok(EncoderState::Streaming(Box::new(Stream::new(options, first.size())?)));
        };
        let delta_bytes = cap.saturating_mul(DELTAS_PER_CAP).min(MAX_DELTA_BYTES);
        let delta_bytes = delta_bytes.min(options.max_memory.map_or(u64::MAX, |limit| limit / 4));
        let clip = ClipBuilder::with_packer(Packer::with_deltas(delta_bytes));
        let (size, durations, end) = (first.size(), Vec::new(), Duration::ZERO);
        Ok(EncoderState::Collecting(Box::new(Collected { clip, size, durations, end })))
    }
}

impl Collected {
    fn push(&mut self, frame: Frame<'_>, duration: Duration, options: &GifOptions) -> Result<()> {
        self.end = self.end.saturating_add(duration);
        timing::check(self.end)?;
        self.durations.push(duration);
        // The frames add up, so each one checks again that there will be room to export them.
        let pixels = u64::from(self.size.0) * u64::from(self.size.1);
        let export_bytes = options.clip_bytes(self.size, self.durations.len(), pixels);
        options.require_memory(export_bytes, self.clip.bytes())?;
        self.clip.push(frame.with_alpha(options.style.alpha.unwrap_or(frame.alpha)), duration)
    }

    fn into_clip(mut self) -> Result<Clip> {
        // The clip's rate is that of its action. The mean rate would count a long still against it, and
        // the highest would be that of a first or last frame which a trim has cut short.
        self.durations.sort_unstable();
        let short = self.durations.get(self.durations.len() / 10).ok_or(Error::EmptyClip)?;
        let fps = short.as_secs_f64().max(0.001).recip();
        self.clip.finish(fps)
    }
}

impl<W> fmt::Debug for Encoder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").finish_non_exhaustive()
    }
}
