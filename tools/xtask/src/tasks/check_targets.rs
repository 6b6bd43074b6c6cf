//! `cargo xtask check-targets`: the oldest Rust that we state, and our code for other systems.

use anyhow::Result;

use crate::{
    shell::{Run, cargo_target},
    tools::oldest_rust,
    workspace::{Published, select},
};

/// One of each system, and one of each CPU.
pub(super) const TARGETS: &[&str] =
    &["aarch64-apple-darwin", "aarch64-unknown-linux-gnu", "x86_64-pc-windows-msvc"];

/// The other crates that have code for Windows or macOS alone.
const BY_SYSTEM: &[&str] = &["gifreplay-capture", "gifreplay-cli", "gifreplay-ui"];

pub fn run(_: &[String]) -> Result<()> {
    let check = || {
        let mut check = oldest_rust::cargo(TARGETS)?;
        check.args(["check", "--all-features", "--target-dir"]).arg(cargo_target().join("oldest"));
        anyhow::Ok(check)
    };
    check()?.args(select(&Published::find()?.light)).run()?;
    let targets = TARGETS.iter().flat_map(|target| ["--target", target]);
    check()?.args(["--package", "gifreplay"]).args(targets).run()?;
    let mut others = check()?;
    others.args(BY_SYSTEM.iter().flat_map(|name| ["--package", name]));
    others.args(["--target", TARGETS[0], "--target", TARGETS[2]]).run()
}
