//! `cargo xtask test-godot` and `bench-godot`: the packed add-on in Godot, in real windows on a
//! virtual display with an emulated GPU.

use std::{path::Path, process::Command};

use anyhow::{Result, ensure};

use super::{
    pack_godot::{self, Addon, PACKAGE},
    test_engines::linted,
};
use crate::{
    artifacts::IN_JSON,
    platform::Platform,
    release,
    shell::{Run, cargo, cargo_target},
    tools::{display, godot, system::FFMPEG},
};

/// Quick to compile, with only the pixel work optimised.
const PROFILE: &str = "engines";

pub fn run(arguments: &[String]) -> Result<()> {
    let zip = cargo_target().join(PROFILE).join("gifreplay-godot.zip");
    let build = format!("rustc --package {PACKAGE} --profile {PROFILE} {IN_JSON}");
    let mut addon = Addon::new()?;
    addon.build_with(&Platform::local(None)?, || linted(cargo(&build)))?;
    addon.pack(&zip)?;
    let mut test = rig("test --test addon", &zip)?;
    test.env(release::VARIABLE, release::unpack()?);
    // Godot on an emulated GPU keeps every core busy.
    test.env("FFMPEG", FFMPEG.ensure()?).args(["--", "--test-threads=1"]);
    let spelt_out = |argument| if argument == "--all" { "--include-ignored" } else { argument };
    test.args(arguments.iter().map(String::as_str).map(spelt_out)).run()
}

pub fn bench(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "`bench-godot` takes no arguments");
    pack_godot::run(&[pack_godot::HOST_ONLY.into()])?;
    rig("run --bin bench-godot", &pack_godot::release_zip())?.run()
}

fn rig(action: &str, zip: &Path) -> Result<Command> {
    display::ensure()?;
    godot::UNZIP.ensure()?;
    let mut rig = linted(cargo(&format!("{action} --package godot-test --profile {PROFILE}")))?;
    rig.env("GODOT_LAUNCHER", godot::launcher()?).env("GODOT_ADDON", zip);
    rig.env("GODOT_SCRATCH", cargo_target().join("godot-test"));
    Ok(rig)
}
