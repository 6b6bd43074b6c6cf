//! Building for a system other than this one.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

use super::{Cached, python};
use crate::shell::{Run, cargo_target, command};

/// The oldest C library that a download for Linux runs on. It is Debian 10's and RHEL 8's.
pub const GLIBC: [u32; 2] = [2, 28];
/// Used only where a target is not installed. conda-forge lacks the standard library for most, so
/// that is built from its source.
const CONDA_RUST: &str = "1.96.0";
/// Zig's linker has every release of glibc's symbols, for every CPU.
const ZIG: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.15.2"];

/// `cargo VERB --target TARGET`.
pub fn cargo(verb: &str, target: &str) -> Result<Command> {
    let mut cargo = command("cargo");
    if let Some(conda) = stand_in(target)? {
        cargo = command(conda.program("cargo")?);
        build_the_standard_library(&mut cargo, &conda)?;
    }
    cargo.args([verb, "--target", target]);
    Ok(cargo)
}

/// The same for Linux, linked to run on [`GLIBC`].
pub fn cargo_for_old_linux(verb: &str, target: &str) -> Result<Command> {
    let mut cargo = command(python::program("cargo-zigbuild", &ZIG)?);
    cargo.env("CARGO_ZIGBUILD_PYTHON_PATH", python::program("python", &ZIG)?);
    if let Some(conda) = stand_in(target)? {
        build_the_standard_library(cargo.env("CARGO", conda.program("cargo")?), &conda)?;
    }
    cargo.args([verb, "--target", &format!("{target}.{}.{}", GLIBC[0], GLIBC[1])]);
    Ok(cargo)
}

/// rustc's flags that keep this machine's folders out of a dependency's panic messages.
pub fn flags_to_hide_paths() -> Result<[String; 3]> {
    let home = etcetera::home_dir()?;
    let cargo_home = env::var_os("CARGO_HOME").map_or_else(|| home.join(".cargo"), PathBuf::from);
    // A build script's code lies in the target folder. The last match counts.
    Ok([(home, "~"), (cargo_home, "cargo"), (cargo_target(), "target")]
        .map(|(folder, name)| format!("--remap-path-prefix={}={name}", folder.display())))
}

/// Another compiler, if the installed one lacks `target`.
fn stand_in(target: &str) -> Result<Option<Cached>> {
    if library_folder(Path::new("rustc"), target)?.exists() {
        return Ok(None);
    }
    let conda = Cached::named(&format!("rust-with-source-{CONDA_RUST}"))?;
    conda.install_from_conda(&["rust", "rust-src"].map(|name| format!("{name}={CONDA_RUST}")))?;
    if target.ends_with("windows-gnu") {
        add_start_objects(&conda, target)?;
    }
    Ok(Some(conda))
}

fn build_the_standard_library(cargo: &mut Command, conda: &Cached) -> Result<()> {
    cargo.env("RUSTC", conda.program("rustc")?).env("RUSTC_BOOTSTRAP", "1");
    cargo.env("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind");
    Ok(())
}

/// `build-std` leaves out the two objects that start and end every Windows program.
fn add_start_objects(conda: &Cached, target: &str) -> Result<()> {
    let rustc = conda.program("rustc")?;
    let library = library_folder(&rustc, target)?;
    for name in ["rsbegin", "rsend"] {
        let object = library.join(name).with_extension("o");
        if !object.exists() {
            fs::create_dir_all(&library)?;
            let source =
                conda.folder.join(format!("lib/rustlib/src/rust/library/rtstartup/{name}.rs"));
            let mut compile = command(&rustc);
            compile.args(["--target", target, "--emit=obj", "-o"]).arg(object).arg(source);
            compile.env("RUSTC_BOOTSTRAP", "1").run()?;
        }
    }
    Ok(())
}

fn library_folder(rustc: &Path, target: &str) -> Result<PathBuf> {
    Ok(command(rustc).args(["--print", "target-libdir", "--target", target]).read()?.into())
}
