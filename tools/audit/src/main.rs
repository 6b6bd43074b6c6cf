//! Checks that read the workspace's source. `cargo xtask api` and `cargo xtask audit` run them,
//! from its root.

mod api;
mod licences;
mod manifests;
mod metadata;

use std::{env, fs, path::Path};

use anyhow::{Result, bail, ensure};

use crate::metadata::Metadata;

fn main() -> Result<()> {
    match env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [task, folder] if task == "api" => write_apis(folder.as_ref()),
        [task] if task == "dependencies" => check_dependencies(),
        _ => bail!("usage: audit api FOLDER | audit dependencies"),
    }
}

fn write_apis(folder: &Path) -> Result<()> {
    for package in Metadata::load(&["--no-deps"])?.published() {
        if let Some(source) = package.library() {
            let features = package.features.keys().filter(|&name| name != "internals");
            let features: String = features.map(|name| format!("// feature {name}\n")).collect();
            let text = features + &api::describe(source)?;
            fs::write(folder.join(format!("{}.txt", package.name)), text)?;
        }
    }
    Ok(())
}

fn check_dependencies() -> Result<()> {
    let workspace = Metadata::load(&["--all-features"])?;
    let fuzz = Metadata::load(&["--manifest-path", "fuzz/Cargo.toml"])?;
    let mut faults = licences::check(&workspace, &fuzz)?;
    faults.extend(manifests::check(&workspace)?);
    faults.extend(manifests::check(&fuzz)?);
    ensure!(faults.is_empty(), "the audit found:\n  {}", faults.join("\n  "));
    println!("The manifests and {} packages' licences are in order.", workspace.packages.len());
    Ok(())
}
