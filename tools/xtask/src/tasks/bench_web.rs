//! `cargo xtask bench-web`: the npm package beside its rivals, in Chromium.

use std::env::{self, consts::EXE_EXTENSION};

use anyhow::Result;

use super::pack;
use crate::{
    shell::{Run, cargo, cargo_target, root},
    tools::{node::Node, system::CHROMIUM},
};

pub fn run(arguments: &[String]) -> Result<()> {
    let node = Node::ensure()?;
    let runner = root().join("target/web/bench/main.js");
    node.tool("esbuild")?
        .args(["crates/gifreplay-wasm/bench/main.ts", "--bundle", "--packages=external"])
        .args(["--platform=node", "--format=esm", "--log-level=warning"])
        .arg(format!("--outfile={}", runner.display()))
        .run()?;
    cargo("build --release --package gifreplay-benches --bin export-time").run()?;
    cargo("build --release --package gifreplay-cli").run()?;
    let built = |name| cargo_target().join("release").join(name).with_extension(EXE_EXTENSION);
    node.script(runner)
        .args(arguments)
        // Clips are named from where the user stands.
        .current_dir(env::current_dir()?)
        .env("GIFREPLAY_ROOT", root())
        .env(CHROMIUM.variable, CHROMIUM.ensure()?)
        .env("GIFREPLAY_TARBALL", pack::tarball(&node)?)
        .env("GIFREPLAY_COMMAND", built("gifreplay"))
        .env("GIFREPLAY_EXPORT_TIME", built("export-time"))
        .run()
}
