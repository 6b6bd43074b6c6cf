//! The rows of options: what each offers, and which option the player has picked.
//!
//! A row's options can depend on another row: the sizes follow the shape, and the rates follow the
//! speed. So a pick is kept as an index, which means "the second largest size" for any shape. A GIF
//! and a video each have their own picks for the size, the rate and the cap.

use super::{
    choices::{Choice, ChoiceValue, LoopStyle, PlayerSettings},
    sizes,
};
use crate::{SizeCap, front_end::Framing};

const EXPORT_RATES: [f64; 4] = [30.0, 20.0, 15.0, 10.0];
/// A clip's own rate is offered with this many lower ones.
const LOWER_OPTIONS: usize = 3;
/// Players show no GIF faster than this.
const HIGHEST_RATE: f64 = 50.0;
const SHAPES: [Option<(u32, u32)>; 3] = [None, Some((1, 1)), Some((9, 16))];
const SPEEDS: [f64; 4] = [0.5, 1.0, 1.5, 2.0];
const LOOP_STYLES: [LoopStyle; 3] = [LoopStyle::AsItIs, LoopStyle::Find, LoopStyle::PingPong];
const CAPTURE_RATES: [f64; 4] = [10.0, 15.0, 20.0, 30.0];
const BUDGETS: [u64; 4] = [50_000_000, 100_000_000, 150_000_000, 300_000_000];
const LENGTHS: [f64; 4] = [10.0, 15.0, 30.0, 60.0];
/// The length that the row shows when it is not told the game's own.
const USUAL_LENGTH: f64 = 30.0;
/// The number of variants of [`Choice`].
const ROWS: usize = 11;

/// The player's picks, to carry from one opening of the overlay to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeptChoices {
    /// By row. A row with no pick is on its default, which may differ in the next clip.
    picks: [Option<usize>; ROWS],
    /// The same for the rows that a video has to itself.
    video_picks: [Option<usize>; ROWS],
    /// How far the crop has slid, from 0 to 1.
    pub(super) slide: f64,
}

impl KeptChoices {
    /// Those that a quick save follows. A shape, a speed or a loop was picked for one moment only.
    #[must_use]
    pub fn without_edits(mut self) -> Self {
        Choice::EDITS.iter().for_each(|&choice| self.picks[choice as usize] = None);
        self
    }
}

impl Default for KeptChoices {
    fn default() -> Self {
        Self { picks: [None; ROWS], video_picks: [None; ROWS], slide: 0.5 }
    }
}

#[derive(Clone, Debug, Default)]
struct Row {
    options: Vec<ChoiceValue>,
    default: usize,
}

/// Every row, with the player's picks.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    rows: [Row; ROWS],
    pub kept: KeptChoices,
}

impl Rows {
    /// The sizes and the rates are empty until they are offered.
    pub fn new() -> Self {
        let mut rows = Self { rows: Default::default(), kept: KeptChoices::default() };
        rows.offer(Choice::Shape, SHAPES.map(ChoiceValue::Shape).into(), 0);
        rows.offer(Choice::Speed, SPEEDS.map(ChoiceValue::Speed).into(), 1);
        rows.offer(Choice::Loop, LOOP_STYLES.map(ChoiceValue::Loop).into(), 0);
        rows.offer(Choice::Format, vec![ChoiceValue::Gif], 0);
        rows.offer_caps(&[]);
        rows.offer_settings(PlayerSettings::default());
        rows
    }

    pub fn options(&self, choice: Choice) -> &[ChoiceValue] {
        &self.rows[choice as usize].options
    }

    pub fn chosen(&self, choice: Choice) -> usize {
        let Row { options, default } = &self.rows[choice as usize];
        let picks =
            if self.is_videos_own(choice) { &self.kept.video_picks } else { &self.kept.picks };
        picks[choice as usize].unwrap_or(*default).min(options.len() - 1)
    }

    /// The chosen option, unless it is the row's default.
    pub fn picked(&self, choice: Choice) -> Option<ChoiceValue> {
        (self.chosen(choice) != self.rows[choice as usize].default).then(|| self.value(choice))
    }

    pub fn value(&self, choice: Choice) -> ChoiceValue {
        self.options(choice)[self.chosen(choice)]
    }

    pub fn pick(&mut self, choice: Choice, index: usize) {
        let is_videos_own = self.is_videos_own(choice);
        let picks = if is_videos_own { &mut self.kept.video_picks } else { &mut self.kept.picks };
        picks[choice as usize] = Some(index);
    }

    /// Takes up earlier picks, but for the settings: those are always the recorder's.
    pub fn restore(&mut self, mut kept: KeptChoices) {
        Choice::SETTINGS.iter().for_each(|&choice| kept.picks[choice as usize] = None);
        self.kept = kept;
    }

    pub fn offer_video(&mut self) {
        self.offer(Choice::Format, vec![ChoiceValue::Gif, ChoiceValue::Video], 0);
    }

    pub fn offers_video(&self) -> bool {
        self.options(Choice::Format).len() > 1
    }

    pub fn is_video(&self) -> bool {
        self.offers_video() && self.kept.picks[Choice::Format as usize] == Some(1)
    }

    pub fn offer_sizes(&mut self, framing: Framing, window: (u32, u32)) {
        let (sizes, default) = sizes::options(framing, self.is_video(), window);
        self.offer(Choice::Size, sizes, default);
    }

    pub fn offer_rates(&mut self, own: f64) {
        let own = if self.is_video() { own } else { own.min(HIGHEST_RATE) };
        let lower = EXPORT_RATES.into_iter().filter(|&fps| fps < own).take(LOWER_OPTIONS);
        self.offer(Choice::Rate, [own].into_iter().chain(lower).map(ChoiceValue::Fps).collect(), 0);
    }

    pub fn offer_caps(&mut self, games: &[u64]) {
        let mut caps = vec![ChoiceValue::Cap(None)];
        for (index, &bytes) in games.iter().enumerate() {
            caps.push(ChoiceValue::GameCap { index, bytes });
        }
        caps.extend(SizeCap::ALL.iter().map(|&site| ChoiceValue::Cap(Some(site))));
        self.offer(Choice::Cap, caps, 0);
    }

    pub fn offer_settings(&mut self, settings: PlayerSettings) {
        self.offer_with(Choice::Recording, settings.enabled, &[false, true], ChoiceValue::Switch);
        self.offer_with(Choice::CaptureRate, settings.fps, &CAPTURE_RATES, ChoiceValue::Fps);
        self.offer_with(Choice::Budget, settings.budget_bytes, &BUDGETS, ChoiceValue::Bytes);
        let seconds = settings.seconds.unwrap_or(USUAL_LENGTH);
        self.offer_with(Choice::Length, seconds, &LENGTHS, ChoiceValue::Seconds);
    }

    pub fn settings(&self) -> PlayerSettings {
        let mut settings = PlayerSettings::default();
        for &choice in Choice::SETTINGS {
            match self.value(choice) {
                ChoiceValue::Switch(enabled) => settings.enabled = enabled,
                ChoiceValue::Fps(fps) => settings.fps = fps,
                ChoiceValue::Bytes(bytes) => settings.budget_bytes = bytes,
                ChoiceValue::Seconds(seconds) => settings.seconds = Some(seconds),
                _ => {}
            }
        }
        settings
    }

    fn is_videos_own(&self, choice: Choice) -> bool {
        Choice::EXPORT.contains(&choice) && self.is_video()
    }

    fn offer(&mut self, choice: Choice, options: Vec<ChoiceValue>, default: usize) {
        self.rows[choice as usize] = Row { options, default };
    }

    /// The usual values in order, with the game's own among them and chosen.
    fn offer_with<T: Copy + PartialOrd>(
        &mut self,
        choice: Choice,
        own: T,
        usual: &[T],
        wrap: fn(T) -> ChoiceValue,
    ) {
        let place = usual.partition_point(|&value| value < own);
        let mut options: Vec<_> = usual.iter().map(|&value| wrap(value)).collect();
        if usual.get(place) != Some(&own) {
            options.insert(place, wrap(own));
        }
        self.offer(choice, options, place);
        self.kept.picks[choice as usize] = None;
    }
}
