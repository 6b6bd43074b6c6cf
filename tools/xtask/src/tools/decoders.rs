//! Other people's GIF decoders.

use std::process::Stdio;

use anyhow::{Context, Result};

use super::system::{Program, apt_install};
use crate::shell::command;

pub const JAVA: Program =
    Program { variable: "JAVA", names: &["java"], debian_package: "default-jdk-headless" };

/// ImageMagick 6 has no `magick`, and other packages have a `convert`.
pub const MAGICK: Program = Program {
    variable: "MAGICK",
    names: &["magick", "convert-im6"],
    debian_package: "imagemagick",
};

pub fn ensure_giflib() -> Result<()> {
    let mut probe = command("cc");
    probe.args(["-fsyntax-only", "-include", "gif_lib.h", "-xc", "-"]).stdin(Stdio::null());
    if probe.output().context("install a C compiler")?.status.success() {
        return Ok(());
    }
    apt_install(&["libgif-dev"]).context("install giflib with its headers")
}
