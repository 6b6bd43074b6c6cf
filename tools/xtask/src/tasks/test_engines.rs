//! `cargo xtask test-engines`: lints and tests the crates that build a game engine, in real
//! windows on a virtual display with an emulated GPU.

use std::{path::Path, process::Command};

use anyhow::Result;

use crate::{
    shell::{Run, cargo, command},
    tools::display,
};

const ENGINES: &[&str] = &[
    "bevy_gifreplay",
    "gifreplay-egui",
    "gifreplay-glow",
    "gifreplay-wgpu",
    "headless-gpu",
    "native-examples",
    "window-test",
];

const FEATURES: &str = "bevy_gifreplay/capture,native-examples/gamepad";

/// `--no-deps -D warnings`, as `cargo clippy` hands them to its driver.
pub const CLIPPY_ARGS: &str = "--no-deps__CLIPPY_HACKERY__-Dwarnings";

pub fn run(arguments: &[String]) -> Result<()> {
    display::ensure()?;
    engines("test")?.args(arguments).run()
}

/// One cargo call names every crate, whichever tests are asked for. Their features then add up the
/// same way each time, so what Bevy and the adapters share is built once.
pub fn engines(action: &str) -> Result<Command> {
    let mut cargo = linted(cargo(&format!("{action} --profile engines --features {FEATURES}")))?;
    cargo.args(ENGINES.iter().flat_map(|name| ["--package", name]));
    Ok(cargo)
}

/// Has clippy compile our own crates. `cargo clippy` would go through each engine a second time.
pub fn linted(mut cargo: Command) -> Result<Command> {
    let sysroot = command("rustc").args(["--print", "sysroot"]).read()?;
    let clippy = Path::new(&sysroot).join("bin/clippy-driver");
    cargo.env("RUSTC_WORKSPACE_WRAPPER", clippy).env("CLIPPY_ARGS", CLIPPY_ARGS);
    Ok(cargo)
}
