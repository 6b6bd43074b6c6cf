//! The Bevy plugin's lints and tests: `cargo xtask test-engines bevy`, and `cargo xtask
//! test-bevy-web`, which builds Bevy a second time and so is left out of CI.

use std::{path::Path, process::Command};

use anyhow::Result;

use crate::{
    shell::{Run, cargo, command, root},
    tools::{display, node::Node, system::CHROMIUM, wasm},
};

const PACKAGE: [&str; 4] = ["--package", "bevy_gifreplay", "--profile", "engines"];
/// `--no-deps -D warnings`, as `cargo clippy` hands them to its driver.
const CLIPPY_ARGS: &str = "--no-deps__CLIPPY_HACKERY__-Dwarnings";

pub fn native(arguments: &[String]) -> Result<()> {
    display::ensure()?;
    linted(cargo("test --all-features"))?.args(PACKAGE).args(arguments).run()
}

pub fn web(arguments: &[String]) -> Result<()> {
    let target = root().join("target/web/bevy");
    let mut build = wasm::wasm_cargo()?;
    build.args(["build", "--example", "game", "--target", wasm::TARGET]).args(PACKAGE);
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

/// Has clippy compile the plugin. `cargo clippy` would go through all of Bevy again.
fn linted(mut cargo: Command) -> Result<Command> {
    let sysroot = command("rustc").args(["--print", "sysroot"]).read()?;
    let clippy = Path::new(&sysroot).join("bin/clippy-driver");
    cargo.env("RUSTC_WORKSPACE_WRAPPER", clippy).env("CLIPPY_ARGS", CLIPPY_ARGS);
    Ok(cargo)
}
