//! The rows of options: what each offers, and which option the player has picked.
//!
//! A row's options can depend on another row: the sizes follow the shape, and the rates follow the
//! speed. So a pick is kept as an index, which means "the second largest size" for any shape, except
//! that a rate is kept by its value. A GIF and a video each have their own picks for the size, the rate and the cap.

use super::{
    choices::{Choice, ChoiceValue, LoopStyle, PlayerSettings},
    sizes,
};
use crate::{MAX_GIF_FPS, SizeCap, front_end::Framing};

const EXPORT_RATES: [f64; 4] = [30.0, 20.0, 15.0, 10.0];
/// A clip's own rate is offered with this many lower ones.
const LOWER_OPTIONS: usize = 3;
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

/// A cap of the game's own: its bytes, and the width and the height that it wants, if any.
pub type GameCap = (u64, Option<(u32, u32)>);

/// The player's picks, to carry from one opening of the overlay to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeptChoices {
    /// By row. A row with no pick is on its default, which may differ in the next clip.
    picks: [Option<usize>; ROWS],
    /// The same for the rows that a video has to itself.
    video_picks: [Option<usize>; ROWS],
    /// A GIF's and a video's rate, if it is lower than the clip's own.
    rates: [Option<f64>; 2],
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
        Self { picks: [None; ROWS], video_picks: [None; ROWS], rates: [None; 2], slide: 0.5 }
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
    /// The game's own settings, which stay on offer whatever the player has picked.
    pub games: PlayerSettings,
}

impl Rows {
    /// The shapes, the sizes and the rates are empty until they are offered.
    pub fn new() -> Self {
        let mut rows = Self {
            rows: Default::default(),
            kept: KeptChoices::default(),
            games: PlayerSettings::default(),
        };
        rows.offer(Choice::Speed, SPEEDS.map(ChoiceValue::Speed).into(), 1);
        rows.offer(Choice::Loop, LOOP_STYLES.map(ChoiceValue::Loop).into(), 0);
        rows.offer(Choice::Format, vec![ChoiceValue::Gif], 0);
        rows.offer_caps(&[], SizeCap::ALL);
        rows.offer_settings(PlayerSettings::default());
        rows
    }

    pub fn options(&self, choice: Choice) -> &[ChoiceValue] {
        &self.rows[choice as usize].options
    }

    pub fn chosen(&self, choice: Choice) -> usize {
        let Row { options, default } = &self.rows[choice as usize];
        if choice == Choice::Rate {
            let picked = self.kept.rates[usize::from(self.is_video())].map(ChoiceValue::Fps);
            return options.iter().position(|&rate| Some(rate) == picked).unwrap_or(0);
        }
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
        match (choice, self.options(choice)[index]) {
            (Choice::Rate, ChoiceValue::Fps(fps)) => {
                self.kept.rates[usize::from(self.is_video())] = (index > 0).then_some(fps);
            }
            (_, ChoiceValue::Cap(Some(site))) if !site.takes(self.is_video()) => {
                self.pick(Choice::Format, usize::from(!self.is_video()));
            }
            _ => {}
        }
        let is_videos_own = self.is_videos_own(choice);
        let picks = if is_videos_own { &mut self.kept.video_picks } else { &mut self.kept.picks };
        picks[choice as usize] = Some(index);
    }

    /// Takes up earlier picks, but for the settings: those are always the recorder's.
    pub fn restore(&mut self, mut kept: KeptChoices) {
        Choice::SETTINGS.iter().for_each(|&choice| kept.picks[choice as usize] = None);
        self.kept = kept;
    }

    /// Before the caps, since some sites take only video.
    pub fn offer_video(&mut self) {
        self.offer(Choice::Format, vec![ChoiceValue::Gif, ChoiceValue::Video], 0);
    }

    pub fn offers_video(&self) -> bool {
        self.options(Choice::Format).len() > 1
    }

    pub fn is_video(&self) -> bool {
        self.offers_video() && self.kept.picks[Choice::Format as usize] == Some(1)
    }

    /// A site that wants a shape leaves no other.
    pub fn offer_shapes(&mut self) {
        let shapes = match self.value(Choice::Cap).picture() {
            Some((width, Some(height))) => vec![Some(sizes::ratio(width, height))],
            _ => SHAPES.into(),
        };
        self.offer(Choice::Shape, shapes.into_iter().map(ChoiceValue::Shape).collect(), 0);
    }

    pub fn offer_sizes(&mut self, framing: Framing, window: (u32, u32)) {
        let (sizes, default) = match self.value(Choice::Cap).picture() {
            Some(picture) => (vec![sizes::for_site(picture, framing, self.is_video())], 0),
            None => sizes::options(framing, self.is_video(), window),
        };
        self.offer(Choice::Size, sizes, default);
    }

    pub fn offer_rates(&mut self, own: f64) {
        let own = if self.is_video() { own } else { own.min(MAX_GIF_FPS) };
        let picked = self.kept.rates[usize::from(self.is_video())];
        let lower = EXPORT_RATES.into_iter().filter(|&fps| fps < own).enumerate();
        let lower = lower.filter(|&(nth, fps)| nth < LOWER_OPTIONS || Some(fps) == picked);
        let rates = [own].into_iter().chain(lower.map(|(_, fps)| fps));
        self.offer(Choice::Rate, rates.map(ChoiceValue::Fps).collect(), 0);
    }

    pub fn offer_caps(&mut self, games: &[GameCap], sites: &[SizeCap]) {
        let mut caps = vec![ChoiceValue::Cap(None)];
        for (index, &(bytes, size)) in games.iter().enumerate() {
            caps.push(ChoiceValue::GameCap { index, bytes, size });
        }
        let usable = sites.iter().filter(|site| site.takes(false) || self.offers_video());
        caps.extend(usable.map(|&site| ChoiceValue::Cap(Some(site))));
        self.offer(Choice::Cap, caps, 0);
    }

    pub fn offer_settings(&mut self, settings: PlayerSettings) {
        let both = [settings, self.games];
        self.offer_with(
            Choice::Recording,
            both.map(|it| it.enabled),
            &[false, true],
            ChoiceValue::Switch,
        );
        self.offer_with(
            Choice::CaptureRate,
            both.map(|it| it.fps),
            &CAPTURE_RATES,
            ChoiceValue::Fps,
        );
        self.offer_with(
            Choice::Budget,
            both.map(|it| it.budget_bytes),
            &BUDGETS,
            ChoiceValue::Bytes,
        );
        let seconds = both.map(|it| it.seconds.unwrap_or(USUAL_LENGTH));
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

    /// The usual values in order, with the game's own among them, and the player's, which is chosen.
    fn offer_with<T: Copy + PartialOrd>(
        &mut self,
        choice: Choice,
        [players, games]: [T; 2],
        usual: &[T],
        wrap: fn(T) -> ChoiceValue,
    ) {
        let (mut values, mut place) = (usual.to_vec(), 0);
        for own in [games, players] {
            place = values.partition_point(|&value| value < own);
            if values.get(place) != Some(&own) {
                values.insert(place, own);
            }
        }
        self.offer(choice, values.into_iter().map(wrap).collect(), place);
        self.kept.picks[choice as usize] = None;
    }
}
