//! The player's settings as TOML.

use toml_edit::{Document, Item, Value};

use crate::PlayerSettings;

const VERSION: i64 = 1;
const KEYS: [&str; 5] = ["version", "enabled", "fps", "budget_mb", "seconds"];
const BOM: char = '\u{FEFF}';
const MEGABYTE: f64 = 1e6;
const NEW_FILE: &str = "\
# Instant replay. A key that is left out takes the game's own value.
version = 1
";

/// A settings file, of which a rewrite changes only the values.
/// Errors are causes for the player to read.
pub struct SettingsText {
    document: Document<String>,
}

impl SettingsText {
    /// `None` is a file that does not exist yet.
    pub fn parse(text: Option<&str>) -> Result<Self, String> {
        let text = text.unwrap_or(NEW_FILE);
        let document = Document::parse(text.to_owned()).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        match document.get("version").map_or(Some(VERSION), Item::as_integer) {
            Some(VERSION) => Ok(Self { document }),
            Some(newer) if newer > VERSION => {
                Err(format!("it is version {newer}, and this game reads version {VERSION}"))
            }
            _ => Err(format!("version must be {VERSION}")),
        }
    }

    /// The settings that it gives, with the `defaults` where it is silent.
    pub fn read(&self, defaults: PlayerSettings) -> Result<PlayerSettings, String> {
        let enabled = self.value("enabled", "true or false", Item::as_bool)?;
        let number = |key| self.value(key, "a number above zero", positive_number);
        let budget = number("budget_mb")?.map(|megabytes| (megabytes * MEGABYTE + 0.5) as u64);
        let length = |item: &Item| item.as_float().filter(|&it| it > 0.0).or(positive_number(item));
        Ok(PlayerSettings {
            enabled: enabled.unwrap_or(defaults.enabled),
            fps: number("fps")?.unwrap_or(defaults.fps),
            budget_bytes: budget.unwrap_or(defaults.budget_bytes),
            seconds: self.value("seconds", "a number above zero", length)?,
        })
    }

    /// Names the first key that means nothing, which may be a slip of the hand.
    pub fn unknown_key(&self) -> Option<String> {
        let (key, _) = self.document.iter().find(|(key, _)| !KEYS.contains(key))?;
        Some(format!("the key {key:?} is ignored; the known ones are: {}", KEYS.join(", ")))
    }

    /// The text with these values. A key that it lacks goes after the last one outside any table.
    pub fn rewritten(self, settings: PlayerSettings) -> String {
        let (text, old) = (self.document.raw(), self.read(settings).unwrap_or(settings));
        let line_ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut changes, mut added) = (Vec::new(), String::new());
        let budget = number(settings.budget_bytes as f64 / MEGABYTE);
        for (name, has_changed, value) in [
            ("version", false, Some(VERSION.into())),
            ("enabled", old.enabled != settings.enabled, Some(settings.enabled.into())),
            ("fps", old.fps != settings.fps, Some(number(settings.fps))),
            ("budget_mb", old.budget_bytes != settings.budget_bytes, Some(budget)),
            ("seconds", old.seconds != settings.seconds, settings.seconds.map(number)),
        ] {
            let spans =
                self.document.get_key_value(name).and_then(|(key, it)| key.span().zip(it.span()));
            match (spans, value) {
                (Some((_, span)), Some(value)) if has_changed => {
                    changes.push((span, value.to_string()))
                }
                (Some((key, span)), None) => changes.push((key.start..span.end, String::new())),
                (None, Some(value)) => added += &format!("{name} = {value}{line_ending}"),
                _ => {}
            }
        }
        let end = self.end_of_keys();
        if !added.is_empty() && text[..end].ends_with(|last| last != '\n' && last != BOM) {
            added.insert_str(0, line_ending);
        }
        changes.push((end..end, added));
        changes.sort_by_key(|(span, _)| span.start);
        changes.into_iter().rfold(text.to_owned(), |mut text, (span, new)| {
            text.replace_range(span, &new);
            text
        })
    }

    /// Where a new key is in no table.
    fn end_of_keys(&self) -> usize {
        let (text, items) = (self.document.raw(), || self.document.iter().map(|(_, item)| item));
        if items().all(Item::is_value) {
            return text.len();
        }
        let last = items().filter(|item| item.is_value()).filter_map(Item::span).last();
        last.map_or(text.len() - text.trim_start_matches(BOM).len(), |span| {
            text[span.end..].find('\n').map_or(text.len(), |at| span.end + at + 1)
        })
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
}

fn positive_number(item: &Item) -> Option<f64> {
    let number = item.as_float().or(item.as_integer().map(|whole| whole as f64))?;
    (number.is_finite() && number > 0.0).then_some(number)
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
