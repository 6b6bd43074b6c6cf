//! `cargo xtask test-c`: packs the C library, and uses the package from C and C++ under valgrind.

use std::path::Path;

use anyhow::{Result, ensure};

use super::pack_c;
use crate::{
    artifacts::{Artifacts, IN_JSON},
    platform::Platform,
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

    let package = cargo_target().join("c-test");
    if has("--release") {
        pack_c::release(&Platform::local(None)?, &["--features=video"], &package)?;
    } else {
        pack_the_tests_build(&package)?;
    }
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

fn pack_the_tests_build(folder: &Path) -> Result<()> {
    let mut built = Artifacts::build(cargo(TEST).args(["--no-run", IN_JSON]), pack_c::BUILT_NAME)?;
    // Only `cargo rustc` can ask for these, and it would build everything again.
    built.system_libraries = "-lpthread -lm -ldl".into();
    pack_c::pack(&built, folder)
}
