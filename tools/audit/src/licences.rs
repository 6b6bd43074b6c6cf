//! No GPL, LGPL or AGPL anywhere, and only permissive licences and no C in the core.

use std::{collections::BTreeMap, fs};

use anyhow::Result;
use serde::Deserialize;
use spdx::{Expression, ParseMode};

use crate::metadata::Metadata;

const CORE: &str = "gifreplay";
const PERMISSIVE: &[&str] =
    &["0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "MIT", "Unicode-3.0", "Zlib"];
/// A crate that compiles or links C does it through one of these.
const C_TOOLS: &[&str] = &["bindgen", "cc", "cmake", "pkg-config", "system-deps", "vcpkg"];

#[derive(Deserialize)]
struct NpmLock {
    packages: BTreeMap<String, NpmPackage>,
}

#[derive(Deserialize)]
struct NpmPackage {
    license: Option<String>,
}

pub fn check(workspace: &Metadata, fuzz: &Metadata) -> Result<Vec<String>> {
    let npm: NpmLock = serde_json::from_str(&fs::read_to_string("package-lock.json")?)?;
    let npm = npm.packages.iter().filter(|(path, _)| path.starts_with("node_modules/"));
    let crates = workspace.packages.iter().chain(&fuzz.packages);
    let everything = crates
        .map(|package| (&package.name, &package.license))
        .chain(npm.map(|(path, package)| (path, &package.license)));

    let mut faults = Vec::new();
    for (name, licence) in everything {
        if !can_choose(licence.as_deref(), is_not_gpl) {
            faults.push(format!("{name} is under a GPL or an unknown licence: {licence:?}"));
        }
    }
    for package in workspace.built_for(CORE)? {
        let (name, licence) = (package.name.as_str(), package.license.as_deref());
        if !can_choose(licence, |id| PERMISSIVE.contains(&id)) {
            faults.push(format!("the core needs {name}, which is not permissive: {licence:?}"));
        }
        if package.links.is_some() || C_TOOLS.contains(&name) {
            faults.push(format!("the core needs {name}, which builds or links C"));
        }
    }
    Ok(faults)
}

fn is_not_gpl(id: &str) -> bool {
    !id.contains("GPL")
}

/// Whether the terms can be met with allowed licences alone.
fn can_choose(terms: Option<&str>, is_allowed: impl Fn(&str) -> bool) -> bool {
    let terms = terms.and_then(|terms| Expression::parse_mode(terms, ParseMode::LAX).ok());
    terms.is_some_and(|terms| {
        terms.evaluate(|term| term.license.id().is_some_and(|id| is_allowed(id.name)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpl_passes_only_as_one_choice_among_others() {
        for terms in ["MIT", "MIT/Apache-2.0", "MIT OR LGPL-2.1-or-later"] {
            assert!(can_choose(Some(terms), is_not_gpl), "{terms}");
        }
        for terms in ["AGPL-3.0-or-later", "GPL-2.0", "MIT AND LGPL-3.0-only", "see LICENSE"] {
            assert!(!can_choose(Some(terms), is_not_gpl), "{terms}");
        }
        assert!(!can_choose(None, is_not_gpl));
    }
}
