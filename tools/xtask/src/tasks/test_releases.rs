//! `cargo xtask test-releases`: each adapter's own tests, on the releases of its engine that
//! `test-engines` leaves out.

use anyhow::{Result, ensure};

use super::test_engines::{CLIPPY_ARGS, linted};
use crate::{
    shell::{Run, cargo, cargo_target},
    tools::{debian_root::DebianRoot, display},
};

const BEVY: &str = "bevy-0_20";

/// An adapter's feature, and what its tests need of the engine beyond what the adapter does.
const ADAPTERS: [(&str, &str); 4] = [
    ("wgpu-30", "wgpu_30/gles,wgpu_30/vulkan"),
    ("wgpu-31", "wgpu_31/gles,wgpu_31/vulkan,headless-gpu/wgpu-31"),
    ("glow-0_18", ""),
    ("egui-0_38", "egui_0_38/default_fonts"),
];

pub fn run(wanted: &[String]) -> Result<()> {
    let known: Vec<_> = ADAPTERS.iter().map(|&(release, _)| release).chain([BEVY]).collect();
    for name in wanted {
        ensure!(known.contains(&name.as_str()), "{name:?} is not one of {}", known.join(", "));
    }
    let is_wanted = |release: &str| wanted.is_empty() || wanted.iter().any(|name| name == release);
    display::ensure()?;
    for (release, needs) in ADAPTERS.into_iter().filter(|(release, _)| is_wanted(release)) {
        let adapter = format!("gifreplay-{}", release.split('-').next().unwrap_or(release));
        linted(cargo("test --profile engines --tests --no-default-features"))?
            .args(["--package", &adapter, "--features", release, "--features", needs])
            .run()?;
    }
    if wanted.is_empty() {
        // Two of a game's dependencies may each turn on a release.
        let all = "-p gifreplay-egui -p gifreplay-glow -p gifreplay-wgpu --all-features";
        cargo(&format!("clippy --profile engines {all} -- -D warnings")).run()?;
    }
    if is_wanted(BEVY) { bevy() } else { Ok(()) }
}

/// It needs a newer Rust than the workspace does, which Debian testing has.
fn bevy() -> Result<()> {
    let manifest = ["--manifest-path", "crates/bevy_gifreplay_0_20/Cargo.toml"];
    cargo("fetch").args(manifest).run()?;
    let rust = ["cargo", "gcc", "libc6-dev", "rust-clippy"];
    DebianRoot::testing(&[display::PACKAGES, &rust].concat())?
        .command("cargo")?
        .args("test --offline --all-features --profile engines --target-dir".split(' '))
        .arg(cargo_target().join(BEVY))
        .args(manifest)
        // `cargo xtask` has set these to the system's own.
        .env_remove("CARGO")
        .env_remove("LD_LIBRARY_PATH")
        .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
        .env("CLIPPY_ARGS", CLIPPY_ARGS)
        .run()
}
