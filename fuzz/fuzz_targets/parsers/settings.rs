//! The player's settings: a file that can be read can be rewritten, and then reads as was meant.

use gifreplay::{PlayerSettings, internals::SettingsText};

pub fn check(text: &str) {
    let defaults = PlayerSettings::default();
    let Ok(file) = SettingsText::parse(Some(text)) else { return };
    let Ok(old) = file.read(defaults) else { return };
    assert!(old.fps.is_finite() && old.fps > 0.0);

    let unknown_key = file.unknown_key();
    let mut new = PlayerSettings::default();
    (new.enabled, new.fps, new.budget_bytes) = (!old.enabled, old.fps.min(1000.0), 12_345_678);
    let file = SettingsText::parse(Some(&file.rewritten(new))).unwrap();
    assert_eq!(
        (file.read(defaults), file.unknown_key().is_some()),
        (Ok(new), unknown_key.is_some())
    );
}
