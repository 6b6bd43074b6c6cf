//! Writes an MP4 from frames that the caller pushes, with no clip.

use std::{fmt, io::Write, time::Duration};

use gifreplay::{Error, Frame, GifOptions, Result, SoundReader, Summary, format::FormatOptions};

use crate::{
    aac::{SoundBudget, SoundEncoder},
    failed,
    mp4::{Layout, Track},
    video_track::VideoTrack,
};

/// Writes an MP4 from frames and their durations. With options
/// [for a file](GifOptions::for_file), its memory does not grow with their number.
///
/// ```
/// use std::time::Duration;
/// use gifreplay::{Frame, GifOptions};
///
/// let mut writer = gifreplay_video::Mp4Writer::new(&GifOptions::default(), 30.0)?;
/// for grey in [0, 128, 255] {
///     writer.push(Frame::rgb(&vec![grey; 64 * 36 * 3], 64, 36)?, Duration::from_secs(1) / 30)?;
/// }
/// let mut mp4 = Vec::new();
/// assert_eq!(writer.finish(None, &mut mp4)?.frames(), 3);
/// # Ok::<(), gifreplay::Error>(())
/// ```
pub struct Mp4Writer {
    options: FormatOptions,
    fps: f64,
    /// `None` until the first frame gives its size.
    video: Option<VideoTrack>,
    has_failed: bool,
}

impl Mp4Writer {
    /// `fps` is about the highest rate of the frames. A size cap is refused, since it needs a
    /// [`Clip`](gifreplay::Clip) that can be read again.
    pub fn new(options: &GifOptions, fps: f64) -> Result<Self> {
        let options = options.for_format()?;
        if options.max_bytes().is_some() {
            return Err(failed("a size cap needs a clip, since it may read the frames twice"));
        }
        Ok(Self { options, fps, video: None, has_failed: false })
    }

    /// Adds a frame that shows for `duration`. One of another size than the first is letterboxed.
    ///
    /// An error ends the file: later calls give [`Error::Cancelled`].
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        if std::mem::replace(&mut self.has_failed, true) {
            return Err(Error::Cancelled);
        }
        let mut video = match self.video.take() {
            Some(video) => video,
            None => VideoTrack::new(frame.width(), frame.height(), self.fps, &self.options)?,
        };
        video.push(frame, duration, self.options.qp() as u8)?;
        (self.video, self.has_failed) = (Some(video), false);
        Ok(())
    }

    /// Adds any sound, which starts with the first frame, and writes the whole file.
    pub fn finish(self, sound: Option<SoundReader>, writer: impl Write) -> Result<Summary> {
        self.finish_reporting(sound, writer, &mut |_| Ok(()))
    }

    /// The same, with a `report` as for [`Export::finish`](gifreplay::Export::finish).
    pub fn finish_reporting(
        self,
        sound: Option<SoundReader>,
        mut writer: impl Write,
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Result<Summary> {
        let no_video = if self.has_failed { Error::Cancelled } else { Error::EmptyClip };
        let mut video = self.video.ok_or(no_video)?;
        let mut sound_track = None;
        if let Some(sound) = sound {
            let bitrate = SoundBudget::new(&sound, video.duration, None).reserved;
            let mut encoder = SoundEncoder::new(sound, bitrate, &self.options)?;
            while !encoder.step()? {
                report(0.0)?;
            }
            sound_track = Some(encoder.track);
        }
        while video.collect()? {
            report(0.5)?;
        }
        let quality = self.options.quality();
        let mut file = CodedFile::new(video, sound_track.as_mut(), quality, &self.options)?;
        while !file.write_some(sound_track.as_mut(), &mut writer)? {
            report(0.9)?;
        }
        Ok(file.summary)
    }
}

impl fmt::Debug for Mp4Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mp4Writer").finish_non_exhaustive()
    }
}

/// A file that is ready to be written. Its sound is kept apart, since a cap's files all share it.
pub struct CodedFile {
    video: Track,
    layout: Layout,
    pub summary: Summary,
}

impl CodedFile {
    pub fn new(
        VideoTrack { track: mut video, size, duration, .. }: VideoTrack,
        sound: Option<&mut Track>,
        quality: Option<u8>,
        options: &FormatOptions,
    ) -> Result<Self> {
        let frames = video.sample_count();
        let summary = |bytes| Summary::new(bytes, size, frames, duration, quality);
        let layout = Layout::new(&mut tracks(&mut video, sound), &options.comment(&summary(0)))?;
        Ok(Self { summary: summary(layout.bytes), video, layout })
    }

    /// Lays the file out again, for another sound track.
    pub fn replace_sound(&mut self, sound: &mut Track, options: &FormatOptions) -> Result<()> {
        let comment = options.comment(&self.summary);
        self.layout = Layout::new(&mut [&mut self.video, sound], &comment)?;
        self.summary = self.summary.clone().with_bytes(self.layout.bytes);
        Ok(())
    }

    /// Returns whether the file is whole.
    pub fn write_some(&mut self, sound: Option<&mut Track>, out: &mut dyn Write) -> Result<bool> {
        self.layout.write_some(&mut tracks(&mut self.video, sound), out)
    }
}

fn tracks<'a>(video: &'a mut Track, sound: Option<&'a mut Track>) -> Vec<&'a mut Track> {
    [video].into_iter().chain(sound).collect()
}
