//! The compiler and tools that make WebAssembly.

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::{Context, Result};

use super::Cached;
use crate::shell::{Run, command};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Used only where rustup cannot add the target. Conda's compiler and library must match.
const CONDA_RUST: &str = "1.96.0";
/// rustup waits for ever behind a firewall that drops its requests.
const RUSTUP_LIMIT: Duration = Duration::from_secs(60);
/// The release that is installed. Older ones cannot read what Rust emits.
const BINARYEN: u32 = 121;

/// A cargo that can build for [`TARGET`].
pub fn wasm_cargo() -> Result<Command> {
    let library = command("rustc").args(["--print", "target-libdir", "--target", TARGET]).read()?;
    if Path::new(&library).exists() {
        return Ok(command("cargo"));
    }
    let conda = Cached::named(&format!("rust-{CONDA_RUST}"))?;
    if !conda.is_installed() {
        match command("rustup").args(["target", "add", TARGET]).run_within(RUSTUP_LIMIT) {
            Ok(()) => return Ok(command("cargo")),
            Err(error) => eprintln!("warning: {error:#}; trying conda-forge"),
        }
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
        conda
            .install_from_conda(&packages)
            .with_context(|| format!("install Rust's wasm target: rustup target add {TARGET}"))?;
    }
    let mut cargo = command(conda.program("cargo")?);
    cargo.env("RUSTC", conda.program("rustc")?);
    Ok(cargo)
}

/// Binaryen's `wasm-opt`.
pub fn optimizer() -> Result<Command> {
    let is_recent = |version: &str| version.parse().is_ok_and(|n: u32| n >= BINARYEN);
    if let Some((path, _)) = on_path("wasm-opt").filter(|(_, version)| is_recent(version)) {
        return Ok(command(path));
    }
    let cached = Cached::named(&format!("binaryen-{BINARYEN}"))?;
    cached
        .install_from_conda(&[format!("binaryen={BINARYEN}")])
        .with_context(|| format!("install binaryen {BINARYEN} or later, for wasm-opt"))?;
    Ok(command(cached.program("wasm-opt")?))
}

/// A program on the `PATH`, and the first number in its `--version`.
fn on_path(name: &str) -> Option<(PathBuf, String)> {
    let path = which::which(name).ok()?;
    let line = command(&path).arg("--version").read().ok()?;
    let version = line.split(' ').find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
    Some((path, version.to_owned()))
}
