//! `cargo xtask newer-bevy`: lays out the plugin's version for Bevy 0.20 as it is published, and
//! lints or tests that. It needs a newer Rust than the workspace does, which Debian testing has.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::test_engines::CLIPPY_ARGS;
use crate::{
    shell::{Run, cargo, cargo_target, command, root},
    tools::{debian_root::DebianRoot, display},
};

pub fn run(arguments: &[String]) -> Result<()> {
    let (action, windows) = match arguments {
        [] => ("check", [].as_slice()),
        [flag] if flag == "--test" => display::ensure().map(|()| ("test", display::PACKAGES))?,
        _ => bail!("`newer-bevy` takes only --test, not {:?}", arguments.join(" ")),
    };
    let package = lay_out(&cargo_target().join("bevy-0.20"))?;
    let rust =
        DebianRoot::testing(&[windows, &["cargo", "gcc", "libc6-dev", "rust-clippy"]].concat())?;
    cargo("fetch").current_dir(&package).run()?;
    let packaging = "package --offline --allow-dirty --no-verify --exclude-lockfile";
    for words in [packaging, &format!("{action} --offline --all-features --profile engines")] {
        rust.command("cargo")?
            .args(words.split(' '))
            .current_dir(&package)
            // `cargo xtask` has set these to the system's own.
            .env_remove("CARGO")
            .env_remove("LD_LIBRARY_PATH")
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
            .env("CLIPPY_ARGS", CLIPPY_ARGS)
            .run()?;
    }
    Ok(())
}

/// The shared source, under this version's own manifest.
fn lay_out(package: &Path) -> Result<PathBuf> {
    let crates = root().join("crates");
    _ = fs::remove_dir_all(package.join("src"));
    fs::create_dir_all(package)?;
    let sources = ["bevy_gifreplay/.", "bevy_gifreplay_0_20/."].map(|name| crates.join(name));
    for source in sources {
        command("cp").arg("-Rp").arg(source).arg(package).run()?;
    }
    let manifest = package.join("Cargo.toml");
    let text = fs::read_to_string(&manifest)?.replace("../bevy_gifreplay/", "");
    fs::write(manifest, text.replace("\"../", &format!("\"{}/", crates.display())))?;
    Ok(package.into())
}
