//! `cargo xtask dist`: every download, checked, in `target/dist`.
//!
//! Linux builds all but macOS's, which need Apple's SDK. On a Mac the task builds only those, and on
//! Linux it takes the folder that it wrote there.

mod checks;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use tempfile::TempDir;

use super::{
    pack, pack_c,
    pack_godot::{Addon, VARIANTS},
};
use crate::{
    artifacts::Artifacts,
    manual, notices,
    platform::Platform,
    shell::{Run, cargo_target, command, copy_folder, new_folder},
    tools::{godot::ZIP, node::Node, wasm, windows},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const FROM_LINUX: [&str; 3] =
    ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", windows::TARGET];
const FROM_MACOS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];
/// Where a Mac leaves the add-on's universal libraries, among its downloads.
const MACOS_LIBRARIES: &str = "godot-macos";

pub fn run(arguments: &[String]) -> Result<()> {
    let from_macos = match arguments {
        [] => None,
        [folder] if cfg!(target_os = "linux") => Some(std::path::absolute(folder)?),
        _ => bail!("`dist` takes only, on Linux, the folder that it wrote on a Mac"),
    };
    ensure!(cfg!(unix), "`dist` needs Linux, where it builds Windows' downloads too");
    let dist = cargo_target().join("dist");
    ensure!(from_macos.as_ref() != Some(&dist), "move {dist:?} first: `dist` empties it");
    let dist = new_folder(dist)?;
    if cfg!(target_os = "macos") { on_macos(&dist) } else { on_linux(&dist, from_macos) }
}

fn on_linux(dist: &Path, from_macos: Option<PathBuf>) -> Result<()> {
    // `pack` would go on without it, and make a larger download.
    wasm::optimizer()?;
    let mut addon = build_natives(&FROM_LINUX, dist)?;
    if let Some(folder) = from_macos {
        copy_folder(&folder, dist)?;
        copy_folder(&dist.join(MACOS_LIBRARIES), &addon.bin())?;
        fs::remove_dir_all(dist.join(MACOS_LIBRARIES))?;
        addon.targets.extend(FROM_MACOS.map(String::from));
    }
    addon.pack(&dist.join(format!("gifreplay-godot-{VERSION}.zip")))?;
    build_for_the_web(dist)?;

    let mut names = Vec::new();
    for file in fs::read_dir(dist)? {
        let file = file?;
        checks::download(&file.path())?;
        names.push(file.file_name());
    }
    names.sort();
    let sums = command("sha256sum").args(&names).current_dir(dist).read()?;
    fs::write(dist.join("SHA256SUMS"), sums + "\n")?;
    command("du").args(["--apparent-size", "--si"]).args(names).current_dir(dist).run()
}

fn on_macos(dist: &Path) -> Result<()> {
    let addon = build_natives(&FROM_MACOS, dist)?;
    for (variant, _) in VARIANTS {
        let halves = ["arm64", "x86_64"].map(|cpu| format!("{variant}gifreplay.macos.{cpu}.dylib"));
        let folder = new_folder(dist.join(MACOS_LIBRARIES).join(variant))?;
        let mut lipo = command("lipo");
        lipo.arg("-create").args(halves).arg("-output").arg(folder.join("gifreplay.macos.dylib"));
        lipo.current_dir(addon.bin()).run()?;
    }
    Ok(())
}

/// Writes each platform's own archives, and gives the add-on, which is one for all.
fn build_natives(targets: &[&str], dist: &Path) -> Result<Addon> {
    let mut addon = Addon::new()?;
    for platform in targets.iter().map(|target| Platform::portable(target)) {
        let platform = &platform;
        archive("command", platform, dist, |folder| pack_command(platform, folder))?;
        archive("c", platform, dist, |folder| pack_c::release(platform, &[], folder))?;
        let with_video = |folder: &Path| pack_c::release(platform, &["--features=video"], folder);
        archive("c-video", platform, dist, with_video)?;
        addon.build(platform)?;
    }
    Ok(addon)
}

fn pack_command(platform: &Platform, folder: &Path) -> Result<()> {
    let package = "gifreplay-cli";
    let built = Artifacts::build(&mut platform.build(package)?, "gifreplay")?;
    let (name, program) = built.find(&["", ".exe"])?;
    fs::copy(program, folder.join(name))?;
    let notices = notices::third_party(&[package], &[&platform.target], false)?;
    fs::write(folder.join(notices::IN_A_PACKAGE), notices)?;
    manual::copy_for("command", folder)
}

/// Has `fill` write a folder, and packs that in the platform's usual kind of archive.
fn archive(
    product: &str,
    platform: &Platform,
    dist: &Path,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let stage = TempDir::new()?;
    let [system, cpu] = platform.names();
    let name = format!("gifreplay-{product}-{VERSION}-{system}-{cpu}");
    fill(&new_folder(stage.path().join(&name))?)?;
    let (mut archiver, flags, ending) = match system {
        "windows" => (command(ZIP.ensure()?), "-qrX", "zip"),
        _ => (command("tar"), "-czf", "tar.gz"),
    };
    archiver.arg(flags).arg(dist.join(format!("{name}.{ending}")));
    archiver.arg(name).current_dir(&stage).run()
}

fn build_for_the_web(dist: &Path) -> Result<()> {
    let node = Node::ensure()?;
    let tarball = pack::release(&node, dist)?;
    // With `--offline` it does not ask a registry for the versions that it has.
    node.npm()?
        .args(["publish", "--dry-run", "--offline", "--loglevel=warn"])
        .arg(tarball)
        .run()?;
    let scripts = pack::staged(&node)?.join("dist");
    for script in ["gifreplay.auto.js", "gifreplay.video.js"] {
        fs::copy(scripts.join(script), dist.join(script))?;
    }
    Ok(fs::write(dist.join(notices::BESIDE_A_GAME), notices::for_the_web(true)?)?)
}
