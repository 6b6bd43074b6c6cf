//! The player's settings as TOML.

use toml_edit::{DocumentMut, Item, Value};

use crate::PlayerSettings;

const VERSION: i64 = 1;
const KEYS: [&str; 4] = ["version", "enabled", "fps", "budget_mb"];
const MEGABYTE: f64 = 1e6;
const NEW_FILE: &str = "\
# Instant replay. A key that is left out takes the game's own value.
version = 1
";

/// A settings file, with its comments and unknown keys, which a rewrite keeps.
/// Errors are causes for the player to read.
pub(super) struct SettingsText(DocumentMut);

impl SettingsText {
    /// `None` is a file that does not exist yet.
    pub fn parse(text: Option<&str>) -> Result<Self, String> {
        let text = text.unwrap_or(NEW_FILE);
        let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        match document.get("version").map_or(Some(VERSION), Item::as_integer) {
            Some(VERSION) => Ok(Self(document)),
            Some(newer) if newer > VERSION => {
                Err(format!("it is version {newer}, and this game reads version {VERSION}"))
            }
            _ => Err(format!("version must be {VERSION}")),
        }
    }

    pub fn read(&self, defaults: PlayerSettings) -> Result<PlayerSettings, String> {
        let enabled = self.value("enabled", "true or false", Item::as_bool)?;
        let number = |key| self.value(key, "a number above zero", positive_number);
        let budget = number("budget_mb")?.map(|megabytes| (megabytes * MEGABYTE + 0.5) as u64);
        Ok(PlayerSettings::new(
            enabled.unwrap_or(defaults.enabled),
            number("fps")?.unwrap_or(defaults.fps),
            budget.unwrap_or(defaults.budget_bytes),
        ))
    }

    /// Names the first key that means nothing, which may be a slip of the hand.
    pub fn unknown_key(&self) -> Option<String> {
        let (key, _) = self.0.iter().find(|(key, _)| !KEYS.contains(key))?;
        Some(format!("the key {key:?} is ignored; the known ones are: {}", KEYS.join(", ")))
    }

    pub fn rewritten(mut self, settings: PlayerSettings) -> String {
        self.set("version", VERSION.into());
        self.set("enabled", settings.enabled.into());
        self.set("fps", number(settings.fps));
        self.set("budget_mb", number(settings.budget_bytes as f64 / MEGABYTE));
        self.0.to_string()
    }

    fn value<T>(
        &self,
        key: &str,
        wanted: &str,
        read: fn(&Item) -> Option<T>,
    ) -> Result<Option<T>, String> {
        self.0.get(key).map(|item| read(item).ok_or(format!("{key} must be {wanted}"))).transpose()
    }

    fn set(&mut self, key: &str, mut value: Value) {
        if let Some(old) = self.0.get(key).and_then(Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        self.0[key] = Item::Value(value);
    }
}

fn positive_number(item: &Item) -> Option<f64> {
    let number = item.as_float().or(item.as_integer().map(|whole| whole as f64))?;
    (number.is_finite() && number > 0.0).then_some(number)
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
