//! What cargo knows of this workspace's crates.

use anyhow::Result;
use cargo_metadata::{Metadata, MetadataCommand, Package};

use crate::shell::root;

/// The crates that users get, split by what they cost to build.
pub struct Published {
    /// The workspace's default members.
    pub light: Vec<Package>,
    /// Those that build a game engine.
    pub engines: Vec<Package>,
}

impl Published {
    pub fn find() -> Result<Self> {
        let metadata = MetadataCommand::new().current_dir(root()).no_deps().exec()?;
        let Metadata { packages, workspace_default_members, .. } = metadata;
        let published = packages.into_iter().filter(|package| package.publish.is_none());
        let (light, engines) =
            published.partition(|package| workspace_default_members.contains(&package.id));
        Ok(Self { light, engines })
    }

    pub fn all(&self) -> impl Iterator<Item = &Package> {
        self.light.iter().chain(&self.engines)
    }
}

/// The arguments that select these crates in cargo.
pub fn select<'a>(crates: impl IntoIterator<Item = &'a Package>) -> Vec<&'a str> {
    crates.into_iter().flat_map(|package| ["--package", package.name.as_str()]).collect()
}
