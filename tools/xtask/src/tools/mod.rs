//! Finds the tools that tasks need, and installs those that are missing.

pub mod actionlint;
pub mod crates;
pub mod cross;
pub mod debian_root;
pub mod decoders;
pub mod display;
pub mod godot;
pub mod node;
pub mod oldest_rust;
pub mod python;
pub mod system;
pub mod wasm;
pub mod windows;

use std::{fs, path::PathBuf};

use anyhow::Result;
use etcetera::BaseStrategy;

use crate::shell::{Run, command};

/// A tool's folder in the user's cache, which every clone shares.
struct Cached {
    folder: PathBuf,
}

impl Cached {
    fn named(name: &str) -> Result<Self> {
        let cache = etcetera::choose_base_strategy()?.cache_dir();
        Ok(Self { folder: cache.join("gifreplay").join(name) })
    }

    fn is_installed(&self) -> bool {
        self.stamp().exists()
    }

    /// Runs `install` unless it has succeeded before. An interrupted run is started again.
    fn install_once(&self, install: impl FnOnce() -> Result<()>) -> Result<()> {
        fs::create_dir_all(self.folder.parent().unwrap_or(&self.folder))?;
        let mut lock_path = self.folder.clone().into_os_string();
        lock_path.push(".lock");
        let lock = fs::File::create(lock_path)?;
        lock.lock()?;
        if !self.is_installed() {
            if self.folder.exists() {
                fs::remove_dir_all(&self.folder)?;
            }
            install()?;
            fs::write(self.stamp(), "")?;
        }
        Ok(())
    }

    fn install_from_conda(&self, packages: &[String]) -> Result<()> {
        self.install_once(|| {
            command("micromamba")
                .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
                .arg(&self.folder)
                .args(packages)
                .run()
        })
    }

    fn program(&self, name: &str) -> Result<PathBuf> {
        // Conda keeps programs under Library on Windows.
        let folders = ["bin", "Library/bin"].map(|folder| self.folder.join(folder));
        Ok(which::which_in(name, Some(std::env::join_paths(folders)?), &self.folder)?)
    }

    fn stamp(&self) -> PathBuf {
        self.folder.join(".installed")
    }
}
