//! `cargo xtask check-targets`: the oldest Rust that we state, and the core on other systems.

use anyhow::Result;

use crate::{
    shell::{Run, cargo_target},
    tools::oldest_rust,
    workspace::{Published, select},
};

/// One of each system, and one of each CPU.
pub(super) const TARGETS: &[&str] =
    &["aarch64-apple-darwin", "aarch64-unknown-linux-gnu", "x86_64-pc-windows-msvc"];

pub fn run(_: &[String]) -> Result<()> {
    let check = || {
        let mut check = oldest_rust::cargo(TARGETS)?;
        check.args(["check", "--all-features", "--target-dir"]).arg(cargo_target().join("oldest"));
        anyhow::Ok(check)
    };
    check()?.args(select(&Published::find()?.light)).run()?;
    let targets = TARGETS.iter().flat_map(|target| ["--target", target]);
    check()?.args(["--package", "gifreplay"]).args(targets).run()
}
