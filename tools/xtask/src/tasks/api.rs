//! `cargo xtask api`: everything that was public in the last release must still be there.
//!
//! The release is read from git's history, so no edit to the checkout can make this pass.
//! cargo-semver-checks compares the crates. No tool compares a command's flags, so that is done
//! here. The TypeScript types are compared among the web tests, which have the built package.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::{RELEASE, test::native_command};
use crate::{
    shell::{Run, cargo_target, command},
    tools::crates::SEMVER_CHECKS,
};

/// The libraries in [`RELEASE`]. A crate that is newer has nothing to be compared with.
const LIGHT: &[&str] = &["gifreplay", "gifreplay-capture", "gifreplay-tape"];
const ENGINES: &[&str] = &["bevy_gifreplay", "gifreplay-egui", "gifreplay-glow", "gifreplay-wgpu"];

pub fn run(arguments: &[String]) -> Result<()> {
    match arguments {
        [] => compare_flags().and_then(|()| compare_crates(LIGHT)),
        [flag] if flag == "--engines" => compare_crates(ENGINES),
        _ => bail!("`api` takes only --engines, not {:?}", arguments.join(" ")),
    }
}

fn compare_crates(names: &[&str]) -> Result<()> {
    SEMVER_CHECKS
        .command()?
        // As a minor release, the checkout may add to the API and may not break it.
        .args(["semver-checks", "--release-type", "minor", "--baseline-rev", RELEASE])
        .args(names.iter().flat_map(|name| ["--package", name]))
        // It documents each crate twice, each time in a new project. They share what they compile.
        .env("CARGO_BUILD_BUILD_DIR", cargo_target().join("semver-checks/build"))
        // Those projects have no lock file, and a dependency's newest release may need a newer Rust.
        .env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback")
        .run()
}

fn compare_flags() -> Result<()> {
    // The release keeps the output of `-h` for the command and each of its subcommands.
    let released = command("git").args(["show", &format!("{RELEASE}:api/command.txt")]).read();
    let released =
        released.context("the release is not in git's history: git fetch --unshallow")?;
    let program = native_command()?;
    let mut current = String::new();
    for subcommand in ["encode", "record"] {
        current += &(command(&program).args([subcommand, "-h"]).read()? + "\n");
    }
    current += &command(&program).arg("-h").read()?;

    let (released, current) = (flags(&released), flags(&current));
    ensure!(!released.is_empty(), "cannot read the release's flags");
    let lost: Vec<_> = released.difference(&current).map(String::as_str).collect();
    ensure!(lost.is_empty(), "the command no longer takes:\n  {}", lost.join("\n  "));
    println!("The command takes all {} released flags and values.", released.len());
    Ok(())
}

/// What pages of help offer, such as `encode -o VALUE`, `encode --flip` and `encode --filter smooth`.
fn flags(help: &str) -> BTreeSet<String> {
    let (mut flags, mut subcommand) = (BTreeSet::new(), "");
    for line in help.lines().map(str::trim) {
        if let Some(usage) = line.strip_prefix("Usage: gifreplay ") {
            subcommand = usage.split(' ').next().unwrap_or_default();
        }
        let (syntax, description) = line.split_once("  ").unwrap_or((line, ""));
        if !syntax.starts_with('-') {
            continue;
        }
        let listed = description.split_once("[possible values: ").map_or("", |(_, list)| list);
        let listed = listed.split(']').next().unwrap_or_default().split_terminator(", ");
        let values = listed.chain([if syntax.contains('<') { "VALUE" } else { "" }]);
        for name in syntax.split([' ', ',']).filter(|word| word.starts_with('-')) {
            flags.extend(values.clone().map(|value| format!("{subcommand} {name} {value}")));
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_gives_each_name_with_each_value() {
        let help = "Usage: gifreplay encode [OPTIONS]\n\n  \
                    -o, --output <OUT>  The file, not --this\n      \
                    --flip              Upside down\n      \
                    --filter <FILTER>   How [default: a] [possible values: a, b]\n";
        let expected =
            ["--filter VALUE", "--filter a", "--filter b", "--flip ", "--output VALUE", "-o VALUE"];
        assert_eq!(flags(help), expected.map(|flag| format!("encode {flag}")).into());
    }
}
