//! Applying, loading and storing the player's settings.

use super::{InstantReplay, Label, settings::SettingsText};
use crate::{PlayerSettings, error::Result};

impl InstantReplay {
    /// The player's settings.
    pub fn settings(&self) -> PlayerSettings {
        self.settings
    }

    /// Applies and stores the player's settings, for a game with an options menu of its own.
    ///
    /// A value that the recorder refuses changes nothing. If the settings cannot be stored they
    /// last for this run, with a warning.
    pub fn set_settings(&mut self, settings: PlayerSettings) -> Result<()> {
        self.apply_settings(settings)?;
        self.show_settings();
        if let Err(cause) = self.store_settings() {
            self.warn_of_settings(Label::SettingsNotStored, &cause);
        }
        Ok(())
    }

    pub(super) fn load_settings(&mut self) {
        let loaded = self.stored_settings().and_then(|text| {
            self.apply_settings(text.read(self.settings)?).map_err(|error| error.to_string())?;
            Ok(text.unknown_key())
        });
        match loaded {
            Ok(None) => {}
            Ok(Some(key)) => self.warn_of_settings(Label::SettingsUnknownKey, &key),
            Err(cause) => self.warn_of_settings(Label::SettingsBroken, &cause),
        }
    }

    fn apply_settings(&mut self, settings: PlayerSettings) -> Result<()> {
        let fps = self.recorder.fps();
        self.recorder.set_fps(settings.fps)?;
        if let Err(error) = self.recorder.set_budget_bytes(settings.budget_bytes) {
            self.recorder.set_fps(fps)?;
            return Err(error);
        }
        if !settings.enabled {
            self.recorder.clear();
        }
        self.settings = settings;
        self.pause_or_resume();
        Ok(())
    }

    /// Reads the file afresh, since the player may have edited it, and leaves a broken one alone.
    fn store_settings(&self) -> Result<(), String> {
        let text = self.stored_settings()?;
        let old = text.read(self.settings)?;
        let recorder = crate::Recorder::builder().fps(old.fps).budget_bytes(old.budget_bytes);
        recorder.build().map_err(|error| error.to_string())?;
        self.platform.store_settings(&text.rewritten(self.settings))
    }

    fn stored_settings(&self) -> Result<SettingsText, String> {
        let text = self.platform.load_settings().map_err(|error| error.to_string())?;
        SettingsText::parse(text.as_deref())
    }

    fn warn_of_settings(&mut self, label: Label, cause: &str) {
        self.warn(label, format!("{}: {cause}", self.platform.settings_name()));
    }
}
