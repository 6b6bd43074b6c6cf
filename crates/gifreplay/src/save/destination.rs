//! Where a file goes, and what happens if its name is taken.

use std::path::{Path, PathBuf};

/// Where to save a file. Any path converts into one that never overwrites: if `boss.gif` exists,
/// the file becomes `boss_001.gif`, then `boss_002.gif`.
///
/// ```
/// let latest = gifreplay::Destination::from("replays/latest.gif").overwrite(true);
/// ```
#[derive(Clone, Debug)]
pub struct Destination {
    pub(super) path: PathBuf,
    pub(super) overwrite: bool,
}

impl Destination {
    /// Whether to replace a file of that name, in place of numbering the new one.
    #[must_use]
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path itself for 0, and otherwise the path with `number` before its extension.
    pub(super) fn numbered(&self, number: u64) -> PathBuf {
        if number == 0 {
            return self.path.clone();
        }
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_{number:03}"));
        if let Some(extension) = self.path.extension() {
            name.push(".");
            name.push(extension);
        }
        self.path.with_file_name(name)
    }
}

impl<P: AsRef<Path>> From<P> for Destination {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), overwrite: false }
    }
}
