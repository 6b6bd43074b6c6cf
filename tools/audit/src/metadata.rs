//! What cargo knows of a workspace.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    workspace_members: Vec<String>,
}

#[derive(Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: String,
    pub description: Option<String>,
    pub license: Option<String>,
    pub keywords: Vec<String>,
    pub categories: Vec<String>,
    pub rust_version: Option<String>,
    /// The native library that it links.
    pub links: Option<String>,
    pub features: BTreeMap<String, Vec<String>>,
    pub dependencies: Vec<Dependency>,
    manifest_path: PathBuf,
    /// The registries that it is limited to, which for `publish = false` are none.
    publish: Option<Vec<String>>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
    pub rename: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
}

impl Metadata {
    pub fn load(arguments: &[&str]) -> Result<Self> {
        Ok(serde_json::from_str(&cargo(&["metadata", "--format-version=1"], arguments)?)?)
    }

    pub fn members(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| self.workspace_members.contains(&package.id))
    }

    pub fn published(&self) -> impl Iterator<Item = &Package> {
        self.members().filter(|package| package.publish.is_none())
    }

    /// What a user of `package` builds with all of its features, on any system.
    pub fn built_for(&self, package: &str) -> Result<Vec<&Package>> {
        let tree = ["tree", "--all-features", "--target=all", "--edges=no-dev", "--prefix=none"];
        let tree = cargo(&tree, &["--package", package])?;
        let is_listed = |package: &&Package| {
            let id = [package.name.clone(), format!("v{}", package.version)];
            tree.lines().any(|line| line.split(' ').take(2).eq(&id))
        };
        let built: Vec<_> = self.packages.iter().filter(is_listed).collect();
        ensure!(built.len() > 1, "cannot read the dependency tree of {package}");
        Ok(built)
    }
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// Its `lib.rs`.
    pub fn library(&self) -> Option<&Path> {
        let library = self.targets.iter().find(|target| target.kind.iter().any(|k| k == "lib"));
        library.map(|target| target.src_path.as_path())
    }
}

fn cargo(task: &[&str], arguments: &[&str]) -> Result<String> {
    let mut cargo = Command::new("cargo");
    let output = cargo.args(task).args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{cargo:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
