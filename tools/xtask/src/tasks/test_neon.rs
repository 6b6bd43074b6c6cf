//! `cargo xtask test-neon`: the core's tests on an emulated 64-bit Arm, whose vectors are NEON.

use anyhow::{Context, Result};

use super::check_targets::TARGETS;
use crate::{
    shell::{Run, cargo_target},
    tools::{oldest_rust, system::apt_install},
};

const PACKAGES: &[&str] = &["qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"];
const LINKER: &str = "aarch64-linux-gnu-gcc";
const EMULATOR: &str = "qemu-aarch64";

pub fn run(arguments: &[String]) -> Result<()> {
    if [LINKER, EMULATOR].iter().any(|program| which::which(program).is_err()) {
        apt_install(PACKAGES)
            .with_context(|| format!("run: sudo apt-get install {}", PACKAGES.join(" ")))?;
    }
    oldest_rust::cargo(TARGETS)?
        .args("test --package gifreplay --release --lib --test encoding".split(' '))
        .args(["--target", "aarch64-unknown-linux-gnu", "--target-dir"])
        .arg(cargo_target().join("oldest"))
        .args(arguments)
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", LINKER)
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", EMULATOR)
        .env("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu")
        .run()
}
