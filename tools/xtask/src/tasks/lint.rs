//! `cargo xtask lint`: formatting, lints and types, for every language here.

use anyhow::{Result, bail};

use super::pack;
use crate::{
    manual,
    shell::{Run, cargo, cargo_target, root},
    tools::{actionlint, node::Node, wasm},
};

pub fn run(arguments: &[String]) -> Result<()> {
    match arguments {
        [] => rust().and_then(|()| web()).and_then(|()| docs()),
        [part] if part == "rust" => rust(),
        [part] if part == "web" => web(),
        [part] if part == "docs" => docs(),
        _ => bail!("`lint` takes `rust`, `web` or `docs`, not {:?}", arguments.join(" ")),
    }
}

fn rust() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo("clippy --all-targets --all-features -- -D warnings").run()?;
    // Not a default member, since its rivals need a C compiler.
    cargo("clippy --package gifreplay-benches --all-targets --all-features -- -D warnings")
        .run()?;
    cargo("fmt --manifest-path crates/bevy_gifreplay_0_20/Cargo.toml --check").run()?;
    cargo("fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    cargo("clippy --manifest-path fuzz/Cargo.toml --no-default-features --target-dir")
        .arg(cargo_target())
        .args(["--", "-D", "warnings"])
        .run()?;
    // The workspace's features add up, which hides what only the portable build warns of.
    cargo("clippy --package gifreplay --no-default-features -- -D warnings").run()
}

fn web() -> Result<()> {
    let node = Node::ensure()?;
    // The TypeScript is checked against the types that wasm-bindgen writes.
    pack::bindings()?;
    wasm::wasm_cargo()?
        .args(["check", "--package", "gifreplay-tape", "--target", wasm::TARGET, "--target-dir"])
        .arg(root().join("target/web/cargo"))
        .run()?;
    node.tool("prettier")?.args(["--check", "**/*.{ts,js,css,html}"]).run()?;
    node.tool("tsc")?.run()?;
    node.tool("eslint")?.args(["--max-warnings", "0"]).run()
}

/// The pages and the workflows.
fn docs() -> Result<()> {
    manual::check_links(root(), &["*.md", "docs", "crates/*/README.md"])?;
    actionlint::command()?.run()
}
