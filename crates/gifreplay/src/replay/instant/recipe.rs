//! What every save of a replay shares: its name's template, the game's variables and its options.
//! No variable's value can lead a file out of its folder.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use super::options::ReplayOptions;
use crate::{
    GifOptions, Recorder,
    error::{Error, Result},
    frame::check_size,
    safe_file_name,
    template::Template,
};

const TIMESTAMP: &str = "timestamp";

/// Gives each save its file name and its options.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    file_name: FileName,
    gif: GifOptions,
    /// The same with the video's format, if the game has one.
    video: Option<GifOptions>,
    variables: BTreeMap<String, String>,
}

impl ReplayOptions {
    /// Checks the options, and makes what every platform needs of them.
    pub(super) fn start(&self) -> Result<(Recorder, Arc<Mutex<Recipe>>)> {
        if self.quick_save.is_zero() {
            return Err(Error::invalid("quick save", "it must last longer than zero"));
        }
        for &(ref name, (bytes, size)) in &self.size_caps {
            if bytes == 0 {
                return Err(Error::invalid("size cap", format_args!("\"{name}\" allows no bytes")));
            }
            size.map(|(width, height)| check_size(width, height)).transpose()?;
        }
        let recipe = Recipe::new(self)?;
        let mut recorder = self.recorder.clone();
        // A width that was set for the sake of video is not meant for GIFs.
        recorder.is_for_video |= recorder.max_width.is_some() && recipe.has_video();
        Ok((recorder.build()?, Arc::new(Mutex::new(recipe))))
    }
}

impl Recipe {
    pub fn new(options: &ReplayOptions) -> Result<Self> {
        let project_name = options.project_name.as_deref().unwrap_or("replay");
        let mut variables = BTreeMap::from([("project_name".into(), project_name.into())]);
        variables.extend(options.variables.iter().cloned());
        let known: Vec<&str> = variables.keys().map(String::as_str).chain([TIMESTAMP]).collect();
        let file_name = FileName::parse(&options.file_name, &known)?;
        #[cfg(feature = "video")]
        let video = options.video.map(|format| options.gif.clone().format(format));
        #[cfg(not(feature = "video"))]
        let video = None;
        let recipe = Self { file_name, gif: options.gif.clone(), video, variables };
        recipe.options("", false).validate()?;
        Ok(recipe)
    }

    /// Returns whether that changed it.
    pub fn set_variable(&mut self, name: String, value: String) -> bool {
        self.variables.insert(name, value.clone()) != Some(value)
    }

    #[cfg(all(feature = "native", not(target_family = "wasm")))]
    pub fn variables(&self) -> impl Iterator<Item = (&String, &String)> {
        self.variables.iter()
    }

    #[cfg(all(feature = "native", not(target_family = "wasm")))]
    pub fn with_values(mut self, change: impl Fn(&str) -> String) -> Self {
        self.variables.values_mut().for_each(|value| *value = change(value));
        self
    }

    pub fn has_video(&self) -> bool {
        self.video.is_some()
    }

    /// A path inside the replays folder.
    pub fn file_name(&self, timestamp: &str, options: &GifOptions) -> PathBuf {
        let value_of = |name: &str| self.variables.get(name).map_or(timestamp, |set| set).into();
        self.file_name.expand(value_of, options.extension())
    }

    /// Those for a video only if the game has a format for it.
    pub fn options(&self, timestamp: &str, is_video: bool) -> GifOptions {
        let options = self.video.as_ref().filter(|_| is_video).unwrap_or(&self.gif);
        let stamped = options.clone().timestamp(timestamp);
        self.variables.iter().fold(stamped, |options, (name, value)| options.variable(name, value))
    }
}

/// One template for each part of the path, so that only the template's own slashes make folders.
#[derive(Clone, Debug)]
struct FileName(Vec<Template>);

impl FileName {
    pub fn parse(template: &str, known: &[&str]) -> Result<Self> {
        // One template serves every format, so the file's own extension replaces any that it has.
        let is_ours = |it: &str| ["gif", "mp4"].iter().any(|ours| it.eq_ignore_ascii_case(ours));
        let stem = template.rsplit_once('.').filter(|(_, it)| is_ours(it));
        let parts = stem.map_or(template, |(stem, _)| stem).split(['/', '\\']);
        if parts.clone().any(|part| matches!(part, "" | "." | "..")) {
            let reason = format_args!("\"{template}\" is not a name inside the replays folder");
            return Err(Error::invalid("file name", reason));
        }
        parts.map(|part| Template::parse(part, known)).collect::<Result<_>>().map(Self)
    }

    /// A relative path with no `..` in it.
    pub fn expand(&self, value_of: impl Fn(&str) -> String, extension: &str) -> PathBuf {
        let parts = self.0.iter().map(|part| safe_file_name(&part.expand(&value_of)));
        let mut path = parts.collect::<PathBuf>().into_os_string();
        path.push(format!(".{extension}"));
        path.into()
    }
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use proptest::prelude::*;

    use super::*;

    fn expand(template: &str, value: &str) -> PathBuf {
        FileName::parse(template, &["a"]).unwrap().expand(|_| value.into(), "gif")
    }

    #[test]
    fn values_stay_text() {
        for (template, value, path) in [
            ("{a}", "Zoë v1.2", "Zoë v1.2.gif"),
            ("{a}.gif", "boss", "boss.gif"),
            ("{a}.GIF", "boss", "boss.gif"),
            ("{a}.mp4", "boss", "boss.gif"),
            ("{a}.1", "boss", "boss.1.gif"),
            ("{a}", "../../x", "_.._x.gif"),
            ("{a}", "C:\\x\n", "C__x_.gif"),
            ("{a}/x", "", "_/x.gif"),
            ("{a}{a}/x", ".", "_/x.gif"),
            ("level {a}/x", "1/2", "level 1_2/x.gif"),
            ("{a}", "com1.old", "_com1.old.gif"),
            ("{a}", "comet", "comet.gif"),
        ] {
            assert_eq!(expand(template, value), Path::new(path));
        }
    }

    #[test]
    fn a_template_that_leaves_the_folder_is_refused() {
        for template in ["", "/x", "../x", "a/../../x", "x/", "..\\x"] {
            let error = FileName::parse(template, &[]).unwrap_err();
            assert!(error.to_string().contains("not a name inside"), "{template}: {error}");
        }
    }

    proptest! {
        #[test]
        fn no_value_changes_the_depth(value in "[./\\\\: a😀]{0,300}") {
            let path = expand("{a}/{a}{a}", &value);
            prop_assert_eq!(path.components().count(), 2);
            for part in path.components() {
                prop_assert!(matches!(part, Component::Normal(name) if name.len() < 240));
            }
        }
    }
}
