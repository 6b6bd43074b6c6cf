//! Runs the released manual's Rust examples as doctests, against libraries that are already built.

use std::{collections::BTreeMap, fs, process::Command};

use anyhow::Result;
use cargo_metadata::{Message, semver::Version};

use crate::shell::{Run, command};

/// Tests the examples of these pages. `build` is a `cargo build` of the libraries that they use.
pub fn test(build: &mut Command, pages: &[&str]) -> Result<()> {
    let messages = build.args(["--lib", "--message-format=json-render-diagnostics"]).read()?;
    let mut libraries = BTreeMap::new();
    for message in Message::parse_stream(messages.as_bytes()) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        let version = artifact.package_id.repr.rsplit(['@', '#']).next().unwrap_or_default();
        if let Some(rlib) = artifact.filenames.iter().find(|it| it.extension() == Some("rlib")) {
            libraries.insert((Version::parse(version)?, artifact.target.name), rlib.clone());
        }
    }
    // Of an engine's several releases, the newest is left, which is the one that its adapter serves.
    let libraries: BTreeMap<_, _> =
        libraries.iter().map(|((_, name), rlib)| (name, rlib)).collect();

    // As one page, the examples are linked once.
    let folder = super::unpack()?;
    let texts = pages.iter().map(|page| fs::read_to_string(folder.join(page)));
    fs::write(folder.join("examples.md"), texts.collect::<Result<String, _>>()?)?;
    let mut rustdoc = command("rustdoc");
    rustdoc.current_dir(&folder).args(["--test", "examples.md", "--edition=2024", "@libraries"]);
    let mut arguments = String::new();
    for (name, rlib) in libraries {
        arguments += &format!("--extern={name}={rlib}\n");
        if *name == "gifreplay" {
            // Cargo copies a library that was asked for out of `deps`, where the rest are.
            let profile = rlib.ancestors().skip(1).find(|folder| !folder.ends_with("deps"));
            arguments.extend(profile.map(|folder| format!("-Ldependency={folder}/deps\n")));
        }
    }
    fs::write(folder.join("libraries"), arguments)?;
    rustdoc.run()
}
