//! What the caller chooses about a GIF.

#[cfg(feature = "video")]
mod format;

use std::path::{Path, PathBuf};

#[cfg(feature = "video")]
pub use self::format::{Format, FormatOptions, FormatSteps};
use super::{Keep, Preset, Quantizer, SegmentCache, SizeCap, comment::Comment, segment::Style};
use crate::{
    error::{Error, Result},
    frame::Alpha,
    watermark::Watermark,
};

/// How often a GIF plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loop {
    /// It never stops.
    #[default]
    Forever,
    /// It plays once, and rests on its last frame.
    Once,
    /// It plays this many times in all, at least once.
    Times(u16),
}

/// How to encode a GIF. The default is [`Preset::Balanced`], looping forever.
///
/// ```
/// use gifreplay::{GifOptions, Preset, SizeCap};
///
/// let options = GifOptions::default()
///     .preset(Preset::Best)
///     .size_cap(SizeCap::Discord)
///     .comment("{project_name}, level {level}")
///     .project_name("Comet Run")
///     .variable("level", "3");
/// options.validate()?;
/// # Ok::<(), gifreplay::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct GifOptions {
    pub(super) style: Style,
    pub(super) quality: Option<u8>,
    pub(super) max_bytes: Option<u64>,
    /// The site whose other limits apply beside `max_bytes`.
    pub(super) site: Option<SizeCap>,
    pub(super) keeps_size: bool,
    pub(super) keeps_rate: bool,
    pub(super) looping: Loop,
    pub(super) comment: String,
    pub(super) variables: Vec<(String, String)>,
    pub(super) cache: Option<SegmentCache>,
    pub(super) threads: usize,
    pub(super) max_memory: Option<u64>,
    pub(super) scratch_folder: Option<PathBuf>,
    /// Whether to write the first frame as a PNG.
    #[cfg(feature = "instant-replay")]
    pub(crate) is_still: bool,
    /// `None` is GIF.
    #[cfg(feature = "video")]
    pub(super) format: Option<Format>,
}

impl Default for GifOptions {
    fn default() -> Self {
        Self {
            style: Style::default(),
            quality: None,
            max_bytes: None,
            site: None,
            keeps_size: false,
            keeps_rate: false,
            looping: Loop::default(),
            comment: "Made with gifreplay".into(),
            variables: Vec::new(),
            cache: None,
            threads: 0,
            max_memory: None,
            scratch_folder: None,
            #[cfg(feature = "instant-replay")]
            is_still: false,
            #[cfg(feature = "video")]
            format: None,
        }
    }
}

impl GifOptions {
    /// Trades encoding time for size.
    pub fn preset(self, preset: Preset) -> Self {
        Self { style: Style { preset, ..self.style }, ..self }
    }

    /// Trades fidelity for size, from 1 (smallest) to 100.
    ///
    /// When it is not set, frames of at most 256 colours come out exact and the others get 80. Below
    /// 100, it applies to every frame.
    ///
    /// Whether a lower quality pays on pixel art is judged from the opening frames. Where they mislead, it can cost
    /// up to 1% instead.
    pub fn quality(self, quality: u8) -> Self {
        Self { quality: Some(quality), ..self }
    }

    /// Chooses how palettes are made.
    pub fn quantizer(self, quantizer: Quantizer) -> Self {
        Self { style: Style { quantizer, ..self.style }, ..self }
    }

    /// Caps the file's size. The export gives up quality, then frame rate and resolution, but never
    /// duration; its [`Summary`](crate::Summary) says what it chose.
    ///
    /// The file is held in memory until it is known to fit, and so are the clip's frames.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes: Some(max_bytes), site: None, ..self }
    }

    /// Makes a file that a site takes. It is [`max_bytes`](Self::max_bytes) with all of the site's other
    /// limits, and with the crop and the size that it wants.
    pub fn size_cap(self, cap: SizeCap) -> Self {
        Self { max_bytes: Some(cap.bytes().max(1)), site: Some(cap), ..self }
    }

    /// Forbids a size cap to lower the picture's size, the frame rate or both. If the cap cannot then
    /// be met, the export fails. Without a cap, this changes nothing.
    pub fn keep(self, keep: Keep) -> Self {
        Self { keeps_size: keep != Keep::Rate, keeps_rate: keep != Keep::Size, ..self }
    }

    /// Sets how often the GIF plays.
    pub fn looping(self, looping: Loop) -> Self {
        Self { looping, ..self }
    }

    /// Sets the template of the comment stored in the file. An empty one stores none.
    ///
    /// It may use `{project_name}`, `{timestamp}`, `{resolution}`, `{duration}` (in seconds), `{fps}`,
    /// `{frames}` and any [`variable`](Self::variable). `{{` and `}}` are braces.
    pub fn comment(self, template: impl Into<String>) -> Self {
        Self { comment: template.into(), ..self }
    }

    /// Gives the comment a variable, replacing any of that name. The value is text, and is never
    /// expanded again.
    pub fn variable(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        self.variables.retain(|(known, _)| *known != name);
        self.variables.push((name, value.into()));
        self
    }

    /// Sets the comment's `{project_name}`.
    pub fn project_name(self, name: impl Into<String>) -> Self {
        self.variable("project_name", name)
    }

    /// Sets the comment's `{timestamp}`. The crate reads no clock, so the format is the caller's.
    pub fn timestamp(self, timestamp: impl Into<String>) -> Self {
        self.variable("timestamp", timestamp)
    }

    /// Draws a watermark on every frame.
    pub fn watermark(self, watermark: Watermark) -> Self {
        Self { style: Style { watermark: Some(watermark), ..self.style }, ..self }
    }

    /// Makes a transparent GIF, or lays the frames on a colour. When it is not set, each frame's own
    /// [`alpha`](crate::Frame::with_alpha) holds, which by default is ignored.
    ///
    /// A [`Clip`](crate::Clip) has alpha to keep only if it was [recorded so](crate::Clip::has_alpha).
    pub fn alpha(self, alpha: Alpha) -> Self {
        Self { style: Style { alpha: Some(alpha), ..self.style }, ..self }
    }

    /// Sets how many threads encode. One is the caller's own, and zero, the default, leaves a
    /// quarter of the cores to the game. The bytes are the same with any number. Without the `native` feature there
    /// is only the caller's.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Keeps a GIF's coded segments in `cache`, and takes those that it has. After an export of one trim
    /// of a clip, another trim then costs only the second or two at the end that moved. The bytes are the same.
    pub fn cache(self, cache: &SegmentCache) -> Self {
        Self { cache: Some(cache.clone()), ..self }
    }

    /// Refuses an export that would take more than this many bytes of memory, before it starts. The
    /// figure is an upper bound, from the picture's size and the number of threads.
    ///
    /// With or without it, an export is refused if the system will not give it that much.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// The options for a file of this name, whose extension says the format: `.gif`, or that of the
    /// video format. Any other is an error, and a name with none takes the options' own.
    ///
    /// A video's coded frames then wait in the file's folder until its index can be written, and not
    /// in memory. A save does all this by itself.
    pub fn for_file(mut self, path: &Path) -> Result<Self> {
        let ends_in =
            |wanted: &str| path.extension().is_none_or(|it| it.eq_ignore_ascii_case(wanted));
        #[cfg(feature = "video")]
        let video = self.format.take_if(|format| !ends_in(format.extension));
        #[cfg(feature = "video")]
        let or_video = video.map(|format| format!(" or .{}", format.extension)).unwrap_or_default();
        #[cfg(not(feature = "video"))]
        let or_video = "";
        if !ends_in(self.extension()) {
            let reason = format_args!("{} does not end in .gif{or_video}", path.display());
            return Err(Error::invalid("file name", reason));
        }
        self.scratch_folder = path.parent().map(|folder| Path::new(".").join(folder));
        self.validate().map(|()| self)
    }

    /// Saves a video in this format, in place of a GIF. [`looping`](Self::looping) and
    /// [`quantizer`](Self::quantizer) then do not apply, clear pixels are black, and a
    /// [`size_cap`](Self::size_cap) follows the site's limits for video.
    #[cfg(feature = "video")]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The extension of the file's name, without its dot: `gif`, or that of the video format.
    pub fn extension(&self) -> &'static str {
        #[cfg(feature = "instant-replay")]
        if self.is_still {
            return "png";
        }
        #[cfg(feature = "video")]
        if let Some(format) = &self.format {
            return format.extension;
        }
        "gif"
    }

    /// Adds plain text after the comment.
    #[cfg(all(feature = "instant-replay", feature = "native", not(target_family = "wasm")))]
    pub(crate) fn with_postscript(self, text: &str) -> Self {
        let comment = format!("{}\n\n{{postscript}}", self.comment);
        self.comment(comment.trim_start()).variable("postscript", text)
    }

    /// Checks the options now, as every export does before it starts.
    pub fn validate(&self) -> Result<()> {
        if let Some(quality @ (0 | 101..)) = self.quality {
            return Err(Error::invalid("quality", format_args!("{quality} is not from 1 to 100")));
        }
        if self.looping == Loop::Times(0) {
            return Err(Error::invalid("loop", "a GIF plays at least once"));
        }
        if let Some(watermark) = &self.style.watermark {
            watermark.validate()?;
        }
        Comment::new(&self.comment, &self.variables).map(drop)
    }
}
