//! The player's settings as TOML.

use toml_edit::{DocumentMut, Item, Value};

use crate::PlayerSettings;

const VERSION: i64 = 1;
const KEYS: [&str; 5] = ["version", "enabled", "fps", "budget_mb", "seconds"];
const MEGABYTE: f64 = 1e6;
const NEW_FILE: &str = "\
# Instant replay. A key that is left out takes the game's own value.
version = 1
";

/// A settings file, with its comments, unknown keys and line endings, which a rewrite keeps.
/// Errors are causes for the player to read.
pub(super) struct SettingsText {
    document: DocumentMut,
    line_ending: &'static str,
}

impl SettingsText {
    /// `None` is a file that does not exist yet.
    pub fn parse(text: Option<&str>) -> Result<Self, String> {
        let text = text.unwrap_or(NEW_FILE);
        let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        let line_ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        match document.get("version").map_or(Some(VERSION), Item::as_integer) {
            Some(VERSION) => Ok(Self { document, line_ending }),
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
        let mut settings = PlayerSettings::new(
            enabled.unwrap_or(defaults.enabled),
            number("fps")?.unwrap_or(defaults.fps),
            budget.unwrap_or(defaults.budget_bytes),
        );
        let length = |item: &Item| item.as_float().filter(|&it| it > 0.0).or(positive_number(item));
        settings.seconds = self.value("seconds", "a number above zero", length)?;
        Ok(settings)
    }

    /// Names the first key that means nothing, which may be a slip of the hand.
    pub fn unknown_key(&self) -> Option<String> {
        let (key, _) = self.document.iter().find(|(key, _)| !KEYS.contains(key))?;
        Some(format!("the key {key:?} is ignored; the known ones are: {}", KEYS.join(", ")))
    }

    pub fn rewritten(mut self, settings: PlayerSettings) -> String {
        self.set("version", VERSION.into());
        self.set("enabled", settings.enabled.into());
        self.set("fps", number(settings.fps));
        self.set("budget_mb", number(settings.budget_bytes as f64 / MEGABYTE));
        match settings.seconds {
            Some(seconds) => self.set("seconds", number(seconds)),
            None => drop(self.document.remove("seconds")),
        }
        // The library writes bare line feeds, except inside multi-line strings.
        self.document.to_string().replace("\r\n", "\n").replace('\n', self.line_ending)
    }

    fn value<T>(
        &self,
        key: &str,
        wanted: &str,
        read: fn(&Item) -> Option<T>,
    ) -> Result<Option<T>, String> {
        self.document
            .get(key)
            .map(|item| read(item).ok_or(format!("{key} must be {wanted}")))
            .transpose()
    }

    fn set(&mut self, key: &str, mut value: Value) {
        if let Some(old) = self.document.get(key).and_then(Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        self.document[key] = Item::Value(value);
    }
}

fn positive_number(item: &Item) -> Option<f64> {
    let number = item.as_float().or(item.as_integer().map(|whole| whole as f64))?;
    (number.is_finite() && number > 0.0).then_some(number)
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
