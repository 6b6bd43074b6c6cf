//! `cargo xtask test-c`: packs the C library, and uses the package from C and C++ under valgrind.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::pack_c::{self, Libraries};
use crate::{
    release,
    shell::{Run, cargo, cargo_target},
    tools::{debian_root::DebianRoot, display, system},
};

/// The arguments of `cargo xtask test`, so that its build serves here too.
pub const TEST: &str = "test --all-features --test package";
const PACKAGES: &[&str] =
    &["cmake", "ffmpeg", "g++", "libegl-dev", "libopengl-dev", "make", "pkgconf", "valgrind"];
const GAME_PACKAGES: &[&str] = &[
    "gcc",
    "libc6-dev",
    "libgl1-mesa-dri",
    "libglfw3-dev",
    "libraylib-dev",
    "libsdl3-dev",
    "pkgconf",
    "pulseaudio",
];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the C tests use valgrind and Xvfb, which need Linux");
    let has = |flag| arguments.iter().any(|argument| argument == flag);
    let names = arguments.iter().filter(|it| !matches!(it.as_str(), "--games" | "--release"));
    display::ensure()?;
    system::ensure_packages(PACKAGES)?;

    let package = if has("--release") { pack_c::release(&[])? } else { pack_the_tests_build()? };
    let mut test = cargo(TEST);
    test.args(["--", "--ignored"]).args(names).env("GIFREPLAY_PACKAGE", package);
    test.env(release::VARIABLE, release::unpack()?);
    if has("--games") {
        test.env("DEBIAN_TESTING", DebianRoot::testing(GAME_PACKAGES)?.launcher()?);
    } else {
        test.args(["--skip", "games::"]);
    }
    test.run()
}

fn pack_the_tests_build() -> Result<PathBuf> {
    let mut libraries = Libraries::build(cargo(TEST).args(["--no-run", "--message-format=json"]))?;
    // Only `cargo rustc` can ask for these, and it would build everything again.
    libraries.system = "-lpthread -lm -ldl".into();
    let folder = cargo_target().join("c-test");
    pack_c::pack(&libraries, &folder)?;
    Ok(folder)
}
