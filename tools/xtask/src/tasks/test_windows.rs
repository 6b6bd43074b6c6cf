//! `cargo xtask test-windows`: the tests as Windows programs, under Wine.

use std::process::Command;

use anyhow::{Result, ensure};

use super::{pack_c, test_c};
use crate::{
    artifacts::{Artifacts, IN_JSON},
    shell::{Run, cargo, cargo_target},
    tools::windows::{self, Wine},
};

const PACKAGES: [&str; 5] =
    ["gifreplay", "gifreplay-c", "gifreplay-capture", "gifreplay-cli", "gifreplay-video"];
/// These need EGL, and a C++ compiler with threads.
const LINUX_ONLY_C_TESTS: [&str; 2] = ["opengl", "in_cpp"];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "`test-windows` needs Linux: on Windows, run `test`");
    let wine = Wine::ensure()?;
    wine.serve(rust_tests()?.args(arguments)).run()?;
    if arguments.is_empty() { c_programs(&wine) } else { Ok(()) }
}

fn rust_tests() -> Result<Command> {
    let mut test = windows::cargo("test")?;
    test.args(["--all-features", "--tests", "--no-fail-fast"]);
    test.args(PACKAGES.iter().flat_map(|name| ["-p", name]));
    Ok(test)
}

/// The C tests' rig runs here, and builds each program against the DLL.
fn c_programs(wine: &Wine) -> Result<()> {
    let package = cargo_target().join("c-windows");
    let mut build = windows::cargo("rustc")?;
    build.args(["-p", "gifreplay-c", "--lib", "--features=video", IN_JSON]);
    build.args(["--", "--print=native-static-libs"]);
    pack_c::pack(&Artifacts::build(&mut build, pack_c::BUILT_NAME)?, &package)?;

    let mut test = cargo(test_c::TEST);
    test.args(["--", "--ignored", "library::"]);
    test.args(LINUX_ONLY_C_TESTS.iter().flat_map(|name| ["--skip", name]));
    test.env("GIFREPLAY_PACKAGE", package).env("MINGW_GCC", windows::LINKER.ensure()?);
    wine.serve(&mut test).env("WINE_LAUNCHER", &wine.launcher).run()
}
