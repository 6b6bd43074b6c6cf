//! Every dependency is used, and a published crate has what its users look for.

use std::{fs, path::Path};

use anyhow::Result;

use crate::metadata::{Metadata, Package};

const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub fn check(workspace: &Metadata) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in workspace.members() {
        let source = rust_source(package.folder())?;
        for dependency in &package.dependencies {
            let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
            if !names_crate(&source, name) {
                faults.push(format!("{} does not use its dependency {name}", package.name));
            }
        }
    }
    for package in workspace.published() {
        faults.extend(missing(package).map(|what| format!("{} has no {what}", package.name)));
        let newest = workspace.built_for(&package.name)?.into_iter().max_by_key(|p| oldest_rust(p));
        if let Some(newest) = newest.filter(|newest| oldest_rust(newest) > oldest_rust(package)) {
            let (name, needed) = (&package.name, &newest.rust_version);
            faults.push(format!("{name} must state Rust {needed:?}, as {} does", newest.name));
        }
    }
    Ok(faults)
}

fn missing(package: &Package) -> impl Iterator<Item = &'static str> {
    let has_copy_of = |name| fs::read(package.folder().join(name)).ok() == fs::read(name).ok();
    let wanted = [
        ("description", package.description.is_some()),
        ("keywords", !package.keywords.is_empty()),
        ("categories", !package.categories.is_empty()),
        ("rust-version", package.rust_version.is_some()),
        ("README.md", package.folder().join("README.md").exists()),
    ];
    let wanted = wanted.into_iter().chain(LICENCES.map(|name| (name, has_copy_of(name))));
    wanted.filter(|(_, is_there)| !is_there).map(|(what, _)| what)
}

/// The 90 of Rust 1.90.
fn oldest_rust(package: &Package) -> Option<u32> {
    package.rust_version.as_ref()?.split('.').nth(1)?.parse().ok()
}

/// Whether the crate starts a path, or is imported by its name alone.
fn names_crate(source: &str, package: &str) -> bool {
    let name = package.replace('-', "_");
    source.match_indices(&name).any(|(start, _)| {
        let (before, after) = (&source[..start], &source[start + name.len()..]);
        let starts_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        starts_word && (after.starts_with("::") || before.ends_with("use "))
    })
}

/// Every Rust file in a folder, and each that one borrows with `#[path]`, joined.
fn rust_source(folder: &Path) -> Result<String> {
    let mut source = String::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("target") {
            source += &rust_source(&path)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(path)?;
            for line in text.lines().filter(|line| line.starts_with("#[path")) {
                let borrowed = folder.join(line.split('"').nth(1).unwrap_or_default());
                source += &fs::read_to_string(borrowed).unwrap_or_default();
            }
            source += &text;
        }
    }
    Ok(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_is_used_only_where_a_path_names_it() {
        assert!(names_crate("let size = parse_size::parse(text);", "parse-size"));
        assert!(names_crate("pub use glow;", "glow"));
        assert!(!names_crate("let gif = write_gif::<Vec<u8>>();", "gif"));
    }
}
