//! What the handles and the picks come to: the selection, and what is known of its file.

use std::time::Duration;

use super::{
    choices::{Choice, ChoiceValue, LoopStyle},
    selection::{Caveat, Crop, LoopSearch, Selection},
    state::Editor,
};
use crate::{Forecast, front_end::Framing};

/// A recording with less than this share of the chosen rate is worth a warning.
const ENOUGH_FRAMES: f64 = 0.8;

impl Editor {
    /// The part of the picture that the chosen shape keeps, unless that is all of it.
    pub fn crop(&self) -> Option<Crop> {
        let ChoiceValue::Shape(shape) = self.rows.value(Choice::Shape) else { return None };
        let picture = self.trim.outline.framing;
        let crop = Crop::largest(shape?, picture, self.rows.kept.slide)?;
        ((crop.width, crop.height) != picture.size).then_some(crop)
    }

    /// What the player has asked for.
    pub fn selection(&self) -> Selection {
        let lowered = |choice| (self.chosen(choice) > 0).then(|| self.rows.value(choice));
        let size = self.rows.picked(Choice::Size);
        Selection {
            crop: self.crop(),
            range: match &self.loop_search {
                LoopSearch::Found(range, _) => range.clone(),
                _ => self.range(),
            },
            width: match size {
                Some(ChoiceValue::Size(width, _)) => Some(width),
                _ => None,
            },
            art_multiple: match size {
                Some(ChoiceValue::Scale(times)) => Some(times),
                _ => None,
            },
            speed: self.number(Choice::Speed),
            fps: lowered(Choice::Rate).map(|_| self.number(Choice::Rate)),
            ping_pong: self.rows.value(Choice::Loop) == ChoiceValue::Loop(LoopStyle::PingPong),
            cap: lowered(Choice::Cap),
            is_video: self.rows.is_video(),
        }
    }

    /// The width and the height that the player has chosen.
    pub fn output_size(&self) -> (u32, u32) {
        let framing = self.cropped_framing();
        let (width, height) = framing.art_size().unwrap_or(framing.size);
        match self.rows.value(Choice::Size) {
            ChoiceValue::Size(width, height) => (width, height),
            ChoiceValue::Scale(times) => {
                (width.saturating_mul(times), height.saturating_mul(times))
            }
            _ => (width, height),
        }
    }

    /// A still has every recorded pixel of the crop, and pixel art is enlarged as in a GIF.
    pub fn still_size(&self) -> (u32, u32) {
        let framing = self.cropped_framing();
        framing.art_multiple.map_or(framing.size, |_| framing.default_size(false).max(framing.size))
    }

    /// How long the result plays before it repeats.
    pub fn output_duration(&self) -> Duration {
        let Selection { range, speed, ping_pong, .. } = self.selection();
        let mut time = range.end - range.start;
        if ping_pong {
            // The way back leaves out the two end frames.
            let outline = &self.trim.outline;
            let second =
                outline.edges[(outline.frame_at(range.start) + 1).min(outline.frame_count())];
            let last = outline.edges[outline.nearest_edge(range.end).saturating_sub(1)];
            time = time.saturating_add(last.saturating_sub(second));
        }
        Duration::from_nanos((time.as_nanos() as u64 as f64 / speed) as u64)
    }

    /// Where "Find a loop" stands.
    pub fn loop_search(&self) -> &LoopSearch {
        &self.loop_search
    }

    /// The expected file size under the chosen cap, once it is known.
    pub fn estimate(&self) -> Option<u64> {
        self.forecast.map(|(forecast, _)| forecast.bytes)
    }

    /// Whether the [`estimate`](Self::estimate) is the size of a file that is ready.
    pub fn is_size_exact(&self) -> bool {
        self.forecast.is_some_and(|(_, is_exact)| is_exact)
    }

    /// How the result will fall short of what was chosen, the worst first, to be said before it is saved.
    pub fn caveats(&self) -> impl Iterator<Item = Caveat> + use<> {
        let selection = self.selection();
        let (Forecast { bytes, size, fps, quality }, _) = self.forecast.unwrap_or_default();
        let limit = selection.cap.and_then(|cap| cap.max_bytes(selection.is_video));
        let of_cap = if limit.is_some_and(|limit| bytes > limit) {
            Some(Caveat::OverCap)
        } else {
            let lowers = size.is_some() || fps.is_some() || quality.is_some();
            lowers.then_some(Caveat::CapLowers { size, fps })
        };
        let fps = self.trim.outline.fps_within(&selection.range);
        let is_slow = fps * selection.speed < self.number(Choice::Rate) * ENOUGH_FRAMES;
        let of_loop = (self.loop_search == LoopSearch::NotFound).then_some(Caveat::NoLoop);
        [of_cap, is_slow.then_some(Caveat::FewFrames { fps }), of_loop].into_iter().flatten()
    }

    pub(super) fn cropped_framing(&self) -> Framing {
        let whole = self.trim.outline.framing;
        self.crop().map_or(whole, |crop| Framing { size: (crop.width, crop.height), ..whole })
    }

    /// The chosen speed or rate.
    pub(super) fn number(&self, choice: Choice) -> f64 {
        match self.rows.value(choice) {
            ChoiceValue::Speed(number) | ChoiceValue::Fps(number) => number,
            _ => 1.0,
        }
    }
}
