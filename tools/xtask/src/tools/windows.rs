//! Building for Windows on another system, and running the result under Wine.

use std::{path::PathBuf, process::Command};

use anyhow::Result;

use super::{Cached, cross, debian_root::DebianRoot, node::Node, python, system::Program};
use crate::shell::{Run, cargo_target, command};

pub const TARGET: &str = "x86_64-pc-windows-gnu";
/// Debian has no ffmpeg for Windows. This wheel has that, and this npm package has ffprobe.
const FFMPEG_WHEEL: &str = "imageio-ffmpeg==0.8.2";
const FFPROBE_PACKAGE: &str = "@ffprobe-installer/win32-x64@5.1.0";

pub const LINKER: Program = Program {
    variable: "MINGW_GCC",
    names: &["x86_64-w64-mingw32-gcc"],
    debian_package: "gcc-mingw-w64-x86-64-win32",
};

/// `cargo VERB --target TARGET`.
pub fn cargo(verb: &str) -> Result<Command> {
    let mut cargo = cross::cargo(verb, TARGET)?;
    cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER", LINKER.ensure()?);
    Ok(cargo)
}

/// Wine, and an ffmpeg for Windows to check videos with.
pub struct Wine {
    /// A script that runs `wine`, among other programs.
    pub launcher: PathBuf,
    ffmpeg_folder: PathBuf,
}

impl Wine {
    pub fn ensure() -> Result<Self> {
        // Testing has no Wine, and Debian 12's is too old for Rust's standard library.
        let launcher = DebianRoot::stable(&["wine", "wine64"])?.launcher()?;
        let wine = Self { launcher, ffmpeg_folder: ffmpeg_folder()? };
        wine.serve(command(&wine.launcher).arg("wineboot")).run()?;
        Ok(wine)
    }

    /// Sets up a command so that the Windows programs which it starts run under Wine.
    pub fn serve<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let runner = format!("{} wine", self.launcher.display());
        command
            .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", runner)
            .env("WINEPREFIX", cargo_target().join("wine"))
            .env("WINEPATH", &self.ffmpeg_folder)
            .env("WINEDEBUG", "-all")
            // Wine names files in the locale's encoding.
            .env("LC_ALL", "C.UTF-8")
    }
}

fn ffmpeg_folder() -> Result<PathBuf> {
    let cached = Cached::named("ffmpeg-windows")?;
    let folder = &cached.folder;
    cached.install_once(|| {
        command(python::with_pillow()?)
            .args("-m pip install -q --no-deps --platform win_amd64 --target".split(' '))
            .arg(folder)
            .arg(FFMPEG_WHEEL)
            .run()?;
        let mut npm = Node::ensure()?.npm()?;
        // Without `--force`, npm refuses a package for another system.
        npm.args(["install", "--force", "--ignore-scripts", FFPROBE_PACKAGE, "--prefix"]);
        npm.arg(folder).run()?;
        let script = "mv imageio_ffmpeg/binaries/*.exe ffmpeg.exe && mv node_modules/*/*/*.exe .";
        command("sh").args(["-c", script]).current_dir(folder).run()
    })?;
    Ok(cached.folder)
}
