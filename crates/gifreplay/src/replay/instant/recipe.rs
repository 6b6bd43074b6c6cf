//! What every save of a replay shares: the name's template, the variables and the options.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{ReplayOptions, file_name::FileName};
use crate::{GifOptions, error::Result};

const TIMESTAMP: &str = "timestamp";

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    file_name: FileName,
    gif: GifOptions,
    variables: BTreeMap<String, String>,
}

impl Recipe {
    pub fn new(options: &ReplayOptions) -> Result<Self> {
        let project_name = options.project_name.as_deref().unwrap_or("replay");
        let mut variables = BTreeMap::from([("project_name".into(), project_name.into())]);
        variables.extend(options.variables.iter().cloned());
        let known: Vec<&str> = variables.keys().map(String::as_str).chain([TIMESTAMP]).collect();
        let file_name = FileName::parse(&options.file_name, &known)?;
        let recipe = Self { file_name, gif: options.gif.clone(), variables };
        recipe.options("").validate()?;
        Ok(recipe)
    }

    pub fn set_variable(&mut self, name: String, value: String) {
        self.variables.insert(name, value);
    }

    /// A path inside the replays folder.
    pub fn file_name(&self, timestamp: &str) -> PathBuf {
        self.file_name.expand(|name| self.variables.get(name).map_or(timestamp, |set| set).into())
    }

    pub fn options(&self, timestamp: &str) -> GifOptions {
        let stamped = self.gif.clone().timestamp(timestamp);
        self.variables.iter().fold(stamped, |options, (name, value)| options.variable(name, value))
    }
}

/// The panic hook shares it. No change leaves it half made, so poison means nothing.
pub(crate) fn lock(recipe: &Mutex<Recipe>) -> MutexGuard<'_, Recipe> {
    recipe.lock().unwrap_or_else(PoisonError::into_inner)
}
