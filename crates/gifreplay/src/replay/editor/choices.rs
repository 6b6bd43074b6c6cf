//! The rows of options: for the export, and for the recorder.

use super::ClipOutline;
use crate::SizeCap;

const WIDTHS: [u32; 5] = [1280, 960, 640, 480, 320];
const EXPORT_RATES: [f64; 4] = [30.0, 20.0, 15.0, 10.0];
const CAPTURE_RATES: [f64; 4] = [10.0, 15.0, 20.0, 30.0];
const BUDGETS: [u64; 4] = [50_000_000, 100_000_000, 150_000_000, 300_000_000];
/// A clip's own size or rate, and this many lower ones.
const LOWER_OPTIONS: usize = 3;

/// A row of options in the overlay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// The GIF's size in pixels. Its values are [`ChoiceValue::Size`].
    Size,
    /// The GIF's frame rate. Its values are [`ChoiceValue::Fps`].
    Rate,
    /// The most that the file may weigh. Its values are [`ChoiceValue::Cap`].
    Cap,
    /// Whether the game is recorded. Its values are [`ChoiceValue::Switch`].
    Recording,
    /// The recorder's frame rate. Its values are [`ChoiceValue::Fps`].
    CaptureRate,
    /// The recorder's memory budget. Its values are [`ChoiceValue::Bytes`].
    Budget,
}

impl Choice {
    /// The rows that shape the GIF.
    pub const EXPORT: &[Self] = &[Self::Size, Self::Rate, Self::Cap];
    /// The rows that make up the [`PlayerSettings`].
    pub const SETTINGS: &[Self] = &[Self::Recording, Self::CaptureRate, Self::Budget];
}

/// One option in a row. The front end puts it into words.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ChoiceValue {
    /// A width and a height in pixels.
    Size(u32, u32),
    /// Frames a second.
    Fps(f64),
    /// A site's upload limit, or none.
    Cap(Option<SizeCap>),
    /// On or off.
    Switch(bool),
    /// An amount of memory.
    Bytes(u64),
}

/// What a player may change about the recording.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerSettings {
    /// Whether the game is recorded.
    pub enabled: bool,
    /// Frames captured a second.
    pub fps: f64,
    /// The recorder's memory budget.
    pub budget_bytes: u64,
}

impl PlayerSettings {
    /// Settings with these values.
    pub fn new(enabled: bool, fps: f64, budget_bytes: u64) -> Self {
        Self { enabled, fps, budget_bytes }
    }
}

impl Default for PlayerSettings {
    /// The recorder's defaults.
    fn default() -> Self {
        Self::new(true, 20.0, 150_000_000)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub options: Vec<ChoiceValue>,
    pub chosen: usize,
}

impl Row {
    pub fn value(&self) -> ChoiceValue {
        self.options[self.chosen]
    }

    /// The rows of [`Choice::EXPORT`], each on the clip's own value. None goes above that.
    pub fn for_export(outline: &ClipOutline) -> [Self; 3] {
        let (own_width, own_height) = outline.size;
        let size = |width: u32| {
            let height = f64::from(own_height) * f64::from(width) / f64::from(own_width);
            ChoiceValue::Size(width, (height.round() as u32).max(1))
        };
        let sizes = WIDTHS.into_iter().filter(|&width| width < own_width).map(size);
        let rates = EXPORT_RATES.into_iter().filter(|&fps| fps < outline.fps).map(ChoiceValue::Fps);
        let caps = SizeCap::ALL.iter().map(|&cap| ChoiceValue::Cap(Some(cap)));
        [
            Self::led_by(ChoiceValue::Size(own_width, own_height), sizes.take(LOWER_OPTIONS)),
            Self::led_by(ChoiceValue::Fps(outline.fps), rates.take(LOWER_OPTIONS)),
            Self::led_by(ChoiceValue::Cap(None), caps),
        ]
    }

    /// The rows of [`Choice::SETTINGS`].
    pub fn for_settings(settings: PlayerSettings) -> [Self; 3] {
        [
            Self::including(settings.enabled, &[false, true], ChoiceValue::Switch),
            Self::including(settings.fps, &CAPTURE_RATES, ChoiceValue::Fps),
            Self::including(settings.budget_bytes, &BUDGETS, ChoiceValue::Bytes),
        ]
    }

    fn led_by(first: ChoiceValue, rest: impl Iterator<Item = ChoiceValue>) -> Self {
        Self { options: [first].into_iter().chain(rest).collect(), chosen: 0 }
    }

    /// The usual values in order, with the game's own among them.
    fn including<T: Copy + PartialOrd>(own: T, usual: &[T], wrap: fn(T) -> ChoiceValue) -> Self {
        let chosen = usual.partition_point(|&value| value < own);
        let mut options: Vec<_> = usual.iter().map(|&value| wrap(value)).collect();
        if usual.get(chosen) != Some(&own) {
            options.insert(chosen, wrap(own));
        }
        Self { options, chosen }
    }
}
