//! `cargo xtask test-unsafe`: the tests of the published crates' `unsafe`, under AddressSanitizer.
//!
//! Miri can run neither a mapped file nor an OpenGL driver.

use anyhow::{Result, ensure};

use crate::{
    shell::{Run, command},
    tools::display,
};

const TESTS: &[&str] = &[
    "--package gifreplay-glow --test readback",
    "--package gifreplay-cli --bins --test command -- mapped large_frames",
];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "`test-unsafe` takes no arguments");
    display::ensure()?;
    // Naming a target keeps the sanitizer out of build scripts and macros.
    let test = "run nightly cargo test --profile engines --target host-tuple";
    TESTS.iter().try_for_each(|tests| {
        command("rustup")
            .args(test.split(' ').chain(tests.split(' ')))
            .env("RUSTFLAGS", "-Zsanitizer=address")
            .run()
    })
}
