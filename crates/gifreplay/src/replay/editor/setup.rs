//! Opens an editor, with what the game offers and what the player chose last time.

use std::time::Duration;

use super::{
    choices::PlayerSettings,
    controls::EditorControl,
    outline::ClipOutline,
    rows::{KeptChoices, Rows},
    selection::LoopSearch,
    state::{Editor, EditorPhase, GUARD},
    trim::{Trim, TrimHandle},
};

impl Editor {
    /// Opens on the whole of a clip, playing. An empty clip leaves only the settings to change.
    pub fn new(clip: impl Into<ClipOutline>) -> Self {
        let mut editor = Self {
            trim: Trim::new(clip.into()),
            rows: Rows::new(),
            phase: EditorPhase::Editing,
            focus: EditorControl::Save,
            page: None,
            held: None,
            crop_grip: None,
            guard: GUARD,
            result_buttons: vec![EditorControl::Reveal],
            window: (0, 0),
            revision: 0,
            request_in: Some(Duration::ZERO),
            forecast: None,
            loop_search: LoopSearch::Off,
        };
        editor.follow_picks();
        editor
    }

    /// Opens on the clip's last `duration`.
    #[must_use]
    pub fn with_last(mut self, duration: Duration) -> Self {
        self.trim.set(TrimHandle::Start, self.duration().saturating_sub(duration));
        self.trim.release(None);
        self
    }

    /// Shows these as the player's settings.
    #[must_use]
    pub fn with_settings(mut self, settings: PlayerSettings) -> Self {
        self.rows.offer_settings(settings);
        self
    }

    /// Starts on the [`choices`](Self::choices) of an earlier opening.
    #[must_use]
    pub fn with_choices(mut self, kept: KeptChoices) -> Self {
        self.rows.restore(kept);
        self.follow_picks();
        self
    }

    /// Also offers the game's own size caps, in bytes.
    #[must_use]
    pub fn with_caps(mut self, caps: &[u64]) -> Self {
        self.rows.offer_caps(caps);
        self
    }

    /// Lets the player choose between a GIF and a video.
    #[must_use]
    pub fn with_video(mut self) -> Self {
        self.rows.offer_video();
        self.follow_picks();
        self
    }

    /// Offers pixel art at larger multiples too, if a window of this size shows it so.
    #[must_use]
    pub fn with_window(mut self, window: (u32, u32)) -> Self {
        self.window = window;
        self.follow_picks();
        self
    }

    /// Sets the buttons for a saved GIF, in focus order. The last one gets the focus.
    #[must_use]
    pub fn with_result_buttons(self, buttons: &[EditorControl]) -> Self {
        Self { result_buttons: buttons.into(), ..self }
    }
}
