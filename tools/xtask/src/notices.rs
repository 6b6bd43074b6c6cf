//! The licences that must go with a compiled library.

use std::{collections::BTreeMap, fmt::Write, fs};

use anyhow::Result;
use cargo_metadata::{CargoOpt, MetadataCommand, Package};

use crate::shell::{Run, cargo, root};

/// Names each crate that is compiled into `package` for these targets, and gives its licence's text.
pub fn third_party(package: &str, targets: &[&str]) -> Result<String> {
    let tree = cargo("tree --edges=normal,no-proc-macro --prefix=none --package")
        .arg(package)
        .args(targets.iter().flat_map(|target| ["--target", target]))
        .read()?;
    let is_used = |other: &Package| {
        let id = [other.name.to_string(), format!("v{}", other.version)];
        other.source.is_some() && tree.lines().any(|line| line.split(' ').take(2).eq(&id))
    };
    let platforms = targets.iter().map(|target| format!("--filter-platform={target}"));
    let mut metadata = MetadataCommand::new();
    metadata.current_dir(root()).features(CargoOpt::AllFeatures);
    let known = metadata.other_options(platforms.collect::<Vec<_>>()).exec()?.packages;

    let mut notices =
        "The library contains these Rust crates, unchanged. Their source is on crates.io.\n\n"
            .to_owned();
    let mut users_by_text = BTreeMap::<String, Vec<&str>>::new();
    for used in known.iter().filter(|other| is_used(other)) {
        let licence = used.license.as_deref().unwrap_or("see below");
        let home = used.repository.as_deref().unwrap_or_default();
        writeln!(notices, "{} {} ({licence}) {home}", used.name, used.version)?;
        for file in fs::read_dir(used.manifest_path.with_file_name(""))? {
            let file = file?;
            let name = file.file_name().to_string_lossy().to_uppercase();
            let is_notice =
                ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|it| name.starts_with(it));
            if is_notice && file.path().is_file() {
                let text = String::from_utf8_lossy(&fs::read(file.path())?).trim().to_owned();
                users_by_text.entry(text).or_default().push(&used.name);
            }
        }
    }
    for (text, users) in users_by_text {
        writeln!(notices, "\n======== {}\n\n{text}", users.join(", "))?;
    }
    Ok(notices)
}
