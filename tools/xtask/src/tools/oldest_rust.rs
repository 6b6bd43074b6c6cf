//! The compiler of the workspace's `rust-version`.

use std::process::Command;

use anyhow::Result;

use super::Cached;
use crate::shell::{Run, command};

const VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

/// A cargo of that version that can also build for `targets`.
pub fn cargo(targets: &[&str]) -> Result<Command> {
    if which::which("micromamba").is_err() {
        let install = ["toolchain", "install", VERSION, "--profile", "minimal", "--target"];
        command("rustup").args(install).arg(targets.join(",")).run()?;
        let mut cargo = command("rustup");
        cargo.args(["run", VERSION, "cargo"]);
        return Ok(cargo);
    }
    let conda = Cached::named(&format!("oldest-rust-{VERSION}"))?;
    let names = targets.iter().map(|target| format!("rust-std-{target}")).chain(["rust".into()]);
    conda.install_from_conda(&names.map(|name| format!("{name}={VERSION}")).collect::<Vec<_>>())?;
    let mut cargo = command(conda.program("cargo")?);
    cargo.env("RUSTC", conda.program("rustc")?);
    Ok(cargo)
}
