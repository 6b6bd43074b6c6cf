//! `cargo xtask test-bevy-web`: the Bevy example in Chromium. It builds Bevy a second time, and so
//! is left out of CI.

use anyhow::Result;

use super::test_engines::linted;
use crate::{
    shell::{Run, cargo, root},
    tools::{node::Node, system::CHROMIUM, wasm},
};

pub fn run(arguments: &[String]) -> Result<()> {
    let target = root().join("target/web/bevy");
    let mut build = wasm::wasm_cargo()?;
    build.args(["build", "--example", "game", "--target", wasm::TARGET]);
    build.args(["--package", "bevy_gifreplay", "--profile", "engines"]);
    build.arg("--target-dir").arg(&target);
    // A compiler from conda-forge is not the one that the installed clippy belongs to.
    if build.get_program() == "cargo" {
        linted(build)?.run()?
    } else {
        build.run()?
    }

    let site = target.join("site");
    let module = target.join(wasm::TARGET).join("engines/examples/game.wasm");
    let mut glue = cargo("run --package wasm-glue --profile engines --");
    glue.arg(module).arg("core").arg(&site).arg("--keep-panics").run()?;
    Node::ensure()?
        .tool("playwright")?
        .args(["test", "--config", "crates/bevy_gifreplay/tests/web"])
        .args(arguments)
        .env(CHROMIUM.variable, CHROMIUM.ensure()?)
        .env("BEVY_GAME", site)
        .run()
}
