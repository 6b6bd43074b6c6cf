//! The licences that must go with a compiled library.

use std::{collections::BTreeMap, fmt::Write, fs};

use anyhow::{Context, Result};
use cargo_metadata::{CargoOpt, MetadataCommand, Package};

use crate::{
    shell::{Run, cargo, root},
    tools::{wasm, windows},
};

/// The file's name where it goes beside a game's own files.
pub const BESIDE_A_GAME: &str = "gifreplay-notices.txt";
/// Its name in a package of ours.
pub const IN_A_PACKAGE: &str = "THIRD-PARTY.txt";
/// Debian's copy of the notices for the runtime that MinGW links into every program.
const MINGW_NOTICES: &str = "/usr/share/doc/mingw-w64-common/copyright";

/// The notices for the browser's scripts.
pub fn for_the_web(has_video: bool) -> Result<String> {
    let packages = ["gifreplay-wasm", "gifreplay-wasm-editor"];
    let mut notices = third_party(&packages, &[wasm::TARGET], has_video)?;
    if has_video {
        let scripts = fs::read_to_string(root().join("crates/gifreplay-wasm/npm/NOTICE"))?;
        write!(notices, "\n======== gifreplay/video\n\n{scripts}")?;
    }
    Ok(notices)
}

/// Gives our licence, names each crate that is compiled into these packages for these targets, and
/// gives its licence's text.
pub fn third_party(packages: &[&str], targets: &[&str], has_video: bool) -> Result<String> {
    let tree = cargo("tree --edges=normal,no-proc-macro --prefix=none")
        .args(packages.iter().flat_map(|package| ["--package", package]))
        .args(targets.iter().flat_map(|target| ["--target", target]))
        .args(has_video.then_some("--features=video"))
        .read()?;
    let is_used = |other: &Package| {
        let id = [other.name.to_string(), format!("v{}", other.version)];
        other.source.is_some() && tree.lines().any(|line| line.split(' ').take(2).eq(&id))
    };
    let platforms = targets.iter().map(|target| format!("--filter-platform={target}"));
    let mut metadata = MetadataCommand::new();
    metadata.current_dir(root()).features(CargoOpt::AllFeatures);
    let known = metadata.other_options(platforms.collect::<Vec<_>>()).exec()?.packages;

    let mut notices = format!(
        "gifreplay {}\n\n{}\nIt contains Rust's standard library (MIT OR Apache-2.0), and these \
         crates, unchanged.\nTheir source is on crates.io.\n\n",
        env!("CARGO_PKG_VERSION"),
        fs::read_to_string(root().join("LICENSE-MIT"))?
    );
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
    if cfg!(target_os = "linux") && targets.contains(&windows::TARGET) {
        let text = fs::read_to_string(MINGW_NOTICES).context(MINGW_NOTICES)?;
        writeln!(notices, "\n======== On Windows, MinGW-w64's runtime\n\n{text}")?;
    }
    Ok(notices)
}
