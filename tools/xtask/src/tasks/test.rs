//! `cargo xtask test`: the Rust tests, then the npm package's tests in Node. `test-browsers` and
//! `test-webkit` use the same tarball in browsers.

use std::{env, path::PathBuf, process::Command};

use anyhow::{Result, bail};

use super::pack;
use crate::{
    release,
    shell::{Run, cargo, cargo_target, root},
    tools::{
        display,
        node::Node,
        system::{CHROMIUM, FFMPEG, FIREFOX, STRACE, WEBKIT_DRIVER},
    },
};

const COMMAND: &str = "GIFREPLAY_COMMAND";

pub fn run(arguments: &[String]) -> Result<()> {
    match arguments.split_first() {
        None => rust(&[]).and_then(|()| example()).and_then(|()| node(&[])),
        Some((half, rest)) if half == "rust" => rust(rest),
        Some((half, rest)) if half == "node" => node(rest),
        Some((other, _)) => bail!("`test` takes `rust` or `node`, not {other:?}"),
    }
}

fn rust(arguments: &[String]) -> Result<()> {
    // The tests call these by name.
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.extend(FFMPEG.ensure()?.parent().map(PathBuf::from));
    if cfg!(target_os = "linux") {
        folders.extend(STRACE.ensure()?.parent().map(PathBuf::from));
    }
    cargo("test --all-features").args(arguments).env("PATH", env::join_paths(folders)?).run()
}

/// The README's first command. It writes its GIF where it is run.
fn example() -> Result<()> {
    cargo("run --all-features --example replay --manifest-path")
        .arg(root().join("Cargo.toml"))
        .current_dir(cargo_target())
        .run()
}

fn node(arguments: &[String]) -> Result<()> {
    playwright("node", arguments)?.env(COMMAND, native_command()?).run()
}

pub fn browsers(arguments: &[String]) -> Result<()> {
    let mut playwright = playwright("browsers", arguments)?;
    playwright.env(COMMAND, native_command()?);
    playwright.env(CHROMIUM.variable, CHROMIUM.ensure()?);
    match FIREFOX.ensure() {
        Ok(firefox) => playwright.env(FIREFOX.variable, firefox).run(),
        Err(error) if env::var_os("CI").is_some() => Err(error),
        Err(error) => {
            playwright.run()?;
            eprintln!("warning: Firefox was NOT tested: {error:#}");
            Ok(())
        }
    }
}

pub fn webkit(arguments: &[String]) -> Result<()> {
    display::ensure()?;
    let driver = WEBKIT_DRIVER.ensure()?;
    playwright("webkit", arguments)?.env(WEBKIT_DRIVER.variable, driver).run()
}

fn playwright(tests: &str, arguments: &[String]) -> Result<Command> {
    let node = Node::ensure()?;
    let mut playwright = node.tool("playwright")?;
    playwright
        .args(["test", "--config", "crates/gifreplay-wasm/tests"])
        .args(arguments)
        .env("GIFREPLAY_TESTS", tests)
        .env(FFMPEG.variable, FFMPEG.ensure()?)
        .env("GIFREPLAY_TARBALL", pack::tarball(&node)?)
        .env(release::VARIABLE, release::unpack()?);
    Ok(playwright)
}

/// Builds the `gifreplay` command as its tests do. `cargo build` would turn on fewer features, and
/// so compile the command and the core a second time.
pub fn native_command() -> Result<PathBuf> {
    cargo("test --all-features --test command --no-run").run()?;
    Ok(cargo_target().join("debug/gifreplay").with_extension(env::consts::EXE_EXTENSION))
}
