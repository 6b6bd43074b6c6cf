//! `cargo xtask test-remote` and `bench-remote`: remote play, in browsers on this machine. The crate
//! is not a default member, since its WebRTC library builds a large C library.

use anyhow::Result;

use super::test_engines::linted;
use crate::{
    release,
    shell::{Run, cargo, cargo_target},
    tools::{
        node::Node,
        system::{CHROMIUM, FFMPEG, FIREFOX},
    },
};

/// `cargo test` builds the examples too.
pub fn run(arguments: &[String]) -> Result<()> {
    linted(cargo("test --package gifreplay-remote"))?.run()?;
    let mut build = linted(cargo("build --package gifreplay-remote --examples"))?;
    release::rust::test(&mut build, &["docs/remote.md"])?;
    play("tests", "debug", arguments)
}

pub fn bench(arguments: &[String]) -> Result<()> {
    cargo("build --release --package gifreplay-remote --example pointer-square").run()?;
    play("bench", "release", arguments)
}

fn play(project: &str, profile: &str, arguments: &[String]) -> Result<()> {
    Node::ensure()?
        .tool("playwright")?
        .args(["test", "--config", "crates/gifreplay-remote/tests/browser"])
        .arg(format!("--project={project}"))
        .args(arguments)
        .env(CHROMIUM.variable, CHROMIUM.ensure()?)
        .env(FFMPEG.variable, FFMPEG.ensure()?)
        .env(FIREFOX.variable, FIREFOX.ensure()?)
        .env("EXAMPLES", cargo_target().join(profile).join("examples"))
        .run()
}
