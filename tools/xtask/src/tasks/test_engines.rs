//! `cargo xtask test-engines`: lints and tests the crates that build a game engine, in real
//! windows on a virtual display with an emulated GPU.

use anyhow::{Result, bail};

use crate::{
    shell::{Run, cargo},
    tools::display,
};

/// A part of the task, which takes the arguments for `cargo test`.
type Part = fn(&[String]) -> Result<()>;

const PARTS: &[(&str, Part)] = &[("adapters", adapters), ("bevy", super::test_bevy::native)];

const ADAPTERS: &[&str] = &[
    "gifreplay-egui",
    "gifreplay-glow",
    "gifreplay-wgpu",
    "headless-gpu",
    "native-examples",
    "window-test",
];

pub fn run(arguments: &[String]) -> Result<()> {
    let Some((name, rest)) = arguments.split_first() else {
        return PARTS.iter().try_for_each(|(_, part)| part(&[]));
    };
    let Some((_, part)) = PARTS.iter().find(|(own, _)| own == name) else {
        let names: Vec<_> = PARTS.iter().map(|&(name, _)| name).collect();
        bail!("`test-engines` has no part named {name:?}: it has {}", names.join(", "));
    };
    part(rest)
}

/// wgpu, OpenGL, egui and their examples.
fn adapters(arguments: &[String]) -> Result<()> {
    lint_and_test(ADAPTERS, arguments)
}

/// One cargo call for all of `packages`, so that the engine is built with one set of features.
fn lint_and_test(packages: &[&str], arguments: &[String]) -> Result<()> {
    display::ensure()?;
    let cargo = |task: &str| {
        let mut cargo = cargo(task);
        cargo.args(["--profile", "engines"]);
        cargo.args(packages.iter().flat_map(|package| ["--package", package]));
        cargo
    };
    cargo("clippy --all-targets --all-features").args(["--", "-D", "warnings"]).run()?;
    cargo("test").args(arguments).run()
}
