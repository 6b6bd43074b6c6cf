//! A snapshot of the buffer, and edits to it.

mod builder;
mod canvas;
mod composite;
mod excerpt;
mod framing;
mod geometry;
mod likeness;
mod loop_search;
mod looping;
mod reader;
mod resampler;
#[cfg(feature = "video")]
mod sound;
mod timing;
mod unpacking;

use std::{fmt, time::Duration};

pub(crate) use self::excerpt::{ClipId, Glimpse, rounded_millis};
pub use self::{
    builder::ClipBuilder,
    framing::Framing,
    loop_search::{FoundLoop, LoopFinder},
    looping::LoopEdits,
    reader::{ClipFrames, ClipReader},
    resampler::Resampler,
};
use self::{canvas::Canvas, composite::Composite, geometry::Geometry};
use crate::{
    buffer::{PackedFrame, Ring},
    error::{Error, Result},
    frame::{Filter, Shape, scaled_side},
    ledger::Loan,
};

/// A stretch of recorded frames, taken from a recorder while recording goes on.
///
/// A clip shares its packed frames with the recorder, so taking or editing one copies no pixels.
/// Each edit returns a new clip and applies to the clip as it then is: after
/// [`with_speed`](Self::with_speed), times are in the faster clip, and after
/// [`with_width`](Self::with_width), a crop is in the smaller picture.
///
/// Frames that a clip holds count against the recorder's budget until the clip is dropped.
///
/// A trim can leave a clip empty. Reading, scaling or exporting one gives [`Error::EmptyClip`]. After a resize, a
/// trim chooses the clip's size again, unless it has been cropped or given a height.
#[derive(Clone)]
#[must_use = "an edit gives a new clip, and leaves the old one as it was"]
pub struct Clip {
    /// In order of their starts. The first starts at zero.
    frames: Vec<TimedFrame>,
    duration: Duration,
    fps: f64,
    markers: Vec<Marker>,
    geometry: Geometry,
    /// Whether a lower rate averages frames, rather than dropping them.
    blends: bool,
    #[cfg(feature = "video")]
    sound: Option<crate::sound::Track>,
}

#[derive(Clone)]
struct TimedFrame {
    start: Duration,
    /// Its start before any trim or reordering.
    moment: Duration,
    /// The rate that it was recorded at, or that an edit has given it.
    fps: f64,
    picture: Composite,
}

impl TimedFrame {
    /// The recorded frame behind it, or the first of them if it is a mix.
    fn packed(&self) -> &PackedFrame {
        self.picture.first()
    }
}

/// A moment that the game named, such as a boss's defeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    name: String,
    time: Duration,
}

impl Marker {
    /// The name that the game gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time from the start of the clip.
    pub fn time(&self) -> Duration {
        self.time
    }
}

impl Clip {
    /// A snapshot of a buffer. An empty one has the rate `fps`.
    pub(crate) fn of_buffer(ring: &mut Ring, fps: f64) -> Self {
        let frames = ring.frames().map(|(start, frame)| (start, frame.clone())).collect();
        let markers = ring.markers().map(|(time, name)| (time, name.to_owned())).collect();
        let mut clip = Self::new(frames, ring.end(), fps, markers);
        for (frame, fps) in clip.frames.iter_mut().zip(ring.frame_rates()) {
            frame.fps = fps;
        }
        clip.fps = highest_rate(&clip.frames).unwrap_or(fps);
        #[cfg(feature = "video")]
        {
            ring.push_sound_tail();
            let (start, end) = (ring.end() - clip.duration, ring.end());
            clip.sound = ring.sound();
            clip.sound = clip.sound_between(start, end);
        }
        clip
    }

    /// Times ascend from any origin. Markers outside the frames' time are left out.
    pub(crate) fn new(
        frames: Vec<(Duration, PackedFrame)>,
        end: Duration,
        fps: f64,
        markers: Vec<(Duration, String)>,
    ) -> Self {
        let origin = frames.first().map_or(end, |&(start, _)| start);
        let frames: Vec<_> = frames
            .into_iter()
            .map(|(start, packed)| TimedFrame {
                start: start.saturating_sub(origin),
                moment: start.saturating_sub(origin),
                fps,
                picture: Composite::recorded(packed),
            })
            .collect();
        let markers = markers
            .into_iter()
            .filter(|(time, _)| !frames.is_empty() && (origin..=end).contains(time))
            .map(|(time, name)| Marker { name, time: time - origin })
            .collect();
        let has_alpha = frames.iter().any(|frame| frame.picture.first().has_alpha());
        let geometry = Geometry::new(Canvas::of(&frames).unwrap_or(Canvas::empty()), has_alpha);
        Self { fps, markers, ..Self::of_frames(frames, end.saturating_sub(origin), geometry) }
    }

    fn of_frames(frames: Vec<TimedFrame>, duration: Duration, geometry: Geometry) -> Self {
        Self {
            frames,
            duration,
            fps: 0.0,
            markers: Vec::new(),
            geometry,
            blends: false,
            #[cfg(feature = "video")]
            sound: None,
        }
    }

    /// How long the clip plays, its last frame included.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// The width of every frame that the clip gives. It is 0 if nothing was recorded.
    ///
    /// Pixel art that the game enlarged is at a whole multiple, without its bars. If the window was
    /// resized, other footage takes the size that lasted longest, and the rest is letterboxed.
    pub fn width(&self) -> u32 {
        self.geometry.size().0
    }

    /// The height of every frame that the clip gives. It is 0 if nothing was recorded.
    pub fn height(&self) -> u32 {
        self.geometry.size().1
    }

    /// The rate that the frames were recorded at, after any edits, and the highest if it changed.
    /// Each frame keeps its own time, so there may be fewer.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// Whether its frames were recorded with [`Alpha::Keep`](crate::Alpha::Keep). Its GIF is then
    /// transparent, unless [`GifOptions::alpha`](crate::GifOptions::alpha) says otherwise.
    pub fn has_alpha(&self) -> bool {
        self.geometry.has_alpha
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// Whether there are no frames.
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// The markers within the clip, oldest first.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// When frame `index` starts. Past the last frame, this is the clip's duration.
    pub fn frame_start(&self, index: usize) -> Duration {
        self.frames.get(index).map_or(self.duration, |frame| frame.start)
    }

    /// The index of the frame that shows at `time`. Past the end, this is the last frame.
    pub fn frame_index(&self, time: Duration) -> usize {
        self.frames.partition_point(|frame| frame.start <= time).saturating_sub(1)
    }

    /// Keeps a rectangle of the picture. `x` and `y` count from the top left.
    pub fn crop(&self, x: u32, y: u32, width: u32, height: u32) -> Result<Self> {
        self.reshaped(|geometry| geometry.crop(x, y, width, height))
    }

    /// Keeps the largest rectangle of a shape, such as 9:16.
    pub fn crop_to(&self, shape: Shape) -> Result<Self> {
        let [x, y, width, height] = self.framing().largest(shape);
        let mut clip = self.crop(x, y, width, height)?;
        clip.geometry.is_cropped_to_shape = true;
        Ok(clip)
    }

    /// Its size, whether it is pixel art, and the [default size](Framing::default_size) of its file.
    pub fn framing(&self) -> Framing {
        self.geometry.framing()
    }

    /// The clip at its [default size](Framing::default_size), unless an edit has set one.
    pub fn at_default_size(&self, is_video: bool) -> Self {
        let (width, height) = self.framing().default_size(is_video);
        let sized = (!self.geometry.is_scaled()).then(|| self.with_size(width, height).ok());
        sized.flatten().unwrap_or_else(|| self.clone())
    }

    /// The clip at a size that a player has picked, or else at its default size. The pick was made for
    /// a longer clip, so one that no longer suits is ignored: a multiple if this part is no pixel art,
    /// and a width if the window was smaller during it.
    pub fn with_chosen_size(
        &self,
        width: Option<u32>,
        art_multiple: Option<u32>,
        is_video: bool,
    ) -> Result<Self> {
        let framing = self.framing();
        match (framing.art_size().zip(art_multiple), width) {
            (Some(((width, height), times)), _) => {
                self.with_size(width.saturating_mul(times), height.saturating_mul(times))
            }
            (_, Some(width)) if width <= framing.default_size(true).0 => self.with_width(width),
            _ => Ok(self.at_default_size(is_video)),
        }
    }

    /// The clip as an export takes it. A file has the clip's own size, except where that would spoil
    /// it: a video of pixel art at an odd multiple, or a crop to a narrow shape.
    pub fn for_export(&self, is_video: bool) -> Self {
        let framing = self.framing();
        let is_odd = is_video && framing.art_multiple.is_some_and(|multiple| multiple % 2 == 1);
        let is_narrow = self.geometry.is_cropped_to_shape
            && framing.uncropped.0.max(framing.uncropped.1) >= framing::SHORTEST_ENLARGED
            && framing.default_size(is_video).0 > framing.size.0;
        if is_odd || is_narrow { self.at_default_size(is_video) } else { self.clone() }
    }

    /// Scales the picture up or down to `width`, keeping its shape.
    pub fn with_width(&self, width: u32) -> Result<Self> {
        self.reshaped(|geometry| geometry.scale_to_width(width))
    }

    /// Adds black bars on two sides, up to this size.
    #[cfg(feature = "video")]
    pub(crate) fn letterboxed(&self, width: u32, height: u32) -> Result<Self> {
        self.reshaped(|geometry| geometry.letterbox(width, height))
    }

    /// Scales the picture up or down to `height`, keeping its shape.
    pub fn with_height(&self, height: u32) -> Result<Self> {
        self.with_size(scaled_side(self.width(), height, self.height()), height)
    }

    /// Scales the picture to exactly this size, whatever its shape.
    pub fn with_size(&self, width: u32, height: u32) -> Result<Self> {
        self.reshaped(|geometry| geometry.scale_to(width, height))
    }

    /// Scales the picture to the sides that are given. With only one, it keeps its shape.
    pub fn with_sides(&self, width: Option<u32>, height: Option<u32>) -> Result<Self> {
        match (width, height) {
            (Some(width), Some(height)) => self.with_size(width, height),
            (Some(width), None) => self.with_width(width),
            (None, Some(height)) => self.with_height(height),
            (None, None) => Ok(self.clone()),
        }
    }

    /// Chooses how the clip scales. [`Filter::Nearest`] keeps the exact colours of pixel art.
    pub fn with_filter(&self, filter: Filter) -> Self {
        let mut clip = self.clone();
        clip.geometry.filter = Some(filter);
        clip
    }

    /// Reads frames in any order, for a preview.
    pub fn reader(&self) -> ClipReader {
        ClipReader::new(self.clone())
    }

    /// Reads the frames once, in order, and lets go of each one that it has passed.
    pub fn into_frames(self) -> ClipFrames {
        ClipFrames::new(self)
    }

    /// The recorded frame behind frame `index`, or the first of them if it is a mix.
    pub(crate) fn packed(&self, index: usize) -> &PackedFrame {
        self.frames[index].packed()
    }

    /// Whether frame `index` is known, without reading it, to be the same picture as the one before.
    pub(crate) fn repeats(&self, index: usize) -> bool {
        index > 0 && self.frames[index].picture.is(&self.frames[index - 1].picture)
    }

    /// The same clip, told which of its frames look exactly like the one before.
    pub(crate) fn with_repeats(&self, repeats: &[bool]) -> Self {
        let mut clip = self.clone();
        for index in (1..repeats.len()).filter(|&index| repeats[index]) {
            clip.frames[index].picture = clip.frames[index - 1].picture.clone();
        }
        clip
    }

    /// Lets the recorder leave these frames out of its budget, for as long as the loan lives. An export
    /// does this by itself, so it is for a clip that waits its turn to be saved.
    pub fn lend(&self) -> Loan {
        let parts = self.frames.iter().flat_map(|frame| frame.picture.parts());
        #[cfg(feature = "video")]
        let sound_bytes = self.sound.as_ref().map_or(0, |sound| sound.bytes());
        #[cfg(not(feature = "video"))]
        let sound_bytes = 0;
        PackedFrame::loan(&mut parts.map(|(frame, _)| frame), sound_bytes)
    }

    fn reshaped(&self, edit: impl FnOnce(&mut Geometry) -> Result<()>) -> Result<Self> {
        if self.is_empty() {
            return Err(Error::EmptyClip);
        }
        let mut clip = self.clone();
        edit(&mut clip.geometry)?;
        Ok(clip)
    }
}

fn highest_rate(frames: &[TimedFrame]) -> Option<f64> {
    frames.iter().map(|frame| frame.fps).reduce(f64::max)
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.geometry.size();
        write!(f, "Clip({width}x{height}, {} frames, {:?})", self.frames.len(), self.duration)
    }
}

#[cfg(all(doctest, feature = "native"))]
#[doc = include_str!("../../README.md")]
struct Manual;
