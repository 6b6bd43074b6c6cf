//! What the player has asked for, and what is known of the result before it is saved.

use std::{ops::Range, time::Duration};

use super::choices::ChoiceValue;
use crate::{Clip, GifOptions, Keep, Shape, error::Result, front_end::Framing};

/// The part of a clip to save, and how. The edits apply in the order of the fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The part of the picture to keep.
    pub crop: Option<Crop>,
    /// The time to keep: between the handles, or the loop that was found there.
    pub range: Range<Duration>,
    /// A width in place of the default one.
    pub width: Option<u32>,
    /// A multiple of pixel art's own size in place of the default one.
    pub art_multiple: Option<u32>,
    /// How many times as fast to play.
    pub speed: f64,
    /// A lower frame rate for the result.
    pub fps: Option<f64>,
    /// Whether to play there and back.
    pub ping_pong: bool,
    /// A site's cap or one of the game's. It replaces the cap in the game's options.
    pub cap: Option<ChoiceValue>,
    /// Whether to save a video, rather than a GIF.
    pub is_video: bool,
}

impl Selection {
    /// The edited clip, and the game's options with the player's cap: ready to save or estimate.
    pub fn apply(&self, clip: &Clip, options: GifOptions) -> Result<(Clip, GifOptions)> {
        let mut clip = self.part_of(clip)?;
        let picture = self.cap.and_then(ChoiceValue::picture);
        clip = match picture {
            Some(picture) => clip.filling(picture)?,
            None => clip.with_chosen_size(self.width, self.art_multiple, self.is_video)?,
        };
        clip = clip.with_speed(self.speed)?;
        if let Some(fps) = self.fps {
            clip = clip.with_fps(fps)?;
        }
        if self.ping_pong {
            clip = clip.ping_pong();
        }
        let options = match self.cap {
            Some(ChoiceValue::Cap(Some(site))) => options.size_cap(site),
            Some(ChoiceValue::GameCap { bytes, .. }) => options.max_bytes(bytes),
            _ => options,
        };
        Ok((clip, if picture.is_some() { options.keep(Keep::Size) } else { options }))
    }

    /// The cropped and trimmed clip, with its recorded frames and times.
    pub(crate) fn part_of(&self, clip: &Clip) -> Result<Clip> {
        let cropped = self.crop.map(|Crop { x, y, width, height }| clip.crop(x, y, width, height));
        Ok(cropped.transpose()?.as_ref().unwrap_or(clip).range(self.range.clone()))
    }
}

/// A rectangle in recorded pixels, from the picture's top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the type's own comment covers them")]
pub struct Crop {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Crop {
    /// The largest rectangle of this shape in a picture. It has room to slide along one axis only,
    /// and `slide` says how far along it is, from 0 to 1.
    pub(super) fn largest(shape: (u32, u32), picture: Framing, slide: f64) -> Option<Self> {
        let shape = Shape::new(shape.0, shape.1).and_then(|shape| shape.at(slide as f32)).ok()?;
        let [x, y, width, height] = picture.largest(shape);
        Some(Self { x, y, width, height })
    }
}

/// Where "Find a loop" stands.
#[derive(Clone, Debug, PartialEq)]
pub enum LoopSearch {
    /// The player has not asked for one.
    Off,
    /// The answer is not in yet.
    Searching,
    /// The loop, and how well its ends match, from 0 to 1.
    Found(Range<Duration>, f32),
    /// There is no loop between the handles, so all of that time is saved.
    NotFound,
}

/// A way in which the result will fall short of what the player has chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caveat {
    /// A cap will lower these. If it is neither, it lowers only the quality.
    CapLowers {
        /// The smaller width and height.
        size: Option<(u32, u32)>,
        /// The lower frame rate.
        fps: Option<f64>,
    },
    /// Even the lowest size, rate and quality are over the player's cap.
    OverCap,
    /// The machine recorded fewer frames than the chosen rate needs.
    FewFrames {
        /// The rate that was recorded.
        fps: f64,
    },
    /// No loop was found.
    NoLoop,
}
