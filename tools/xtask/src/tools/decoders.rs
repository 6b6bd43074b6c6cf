//! Other people's GIF decoders.

use std::{path::PathBuf, process::Stdio};

use anyhow::{Context, Result};

use super::{
    Cached,
    system::{Program, apt_install},
};
use crate::shell::{Run, command};

pub const JAVA: Program =
    Program { variable: "JAVA", names: &["java"], debian_package: "default-jdk-headless" };

/// ImageMagick 6 has no `magick`, and other packages have a `convert`.
pub const MAGICK: Program = Program {
    variable: "MAGICK",
    names: &["magick", "convert-im6"],
    debian_package: "imagemagick",
};

const PYTHON: Program =
    Program { variable: "PYTHON", names: &["python3"], debian_package: "python3-venv" };

const PILLOW: &str = "13.0.0";

pub fn python_with_pillow() -> Result<PathBuf> {
    let cached = Cached::named(&format!("pillow-{PILLOW}"))?;
    cached.install_once(|| {
        command(PYTHON.ensure()?).args(["-m", "venv"]).arg(&cached.folder).run()?;
        let pillow = format!("pillow=={PILLOW}");
        command(cached.program("python")?).args(["-m", "pip", "install", "-q", &pillow]).run()
    })?;
    cached.program("python")
}

pub fn ensure_giflib() -> Result<()> {
    let mut probe = command("cc");
    probe.args(["-fsyntax-only", "-include", "gif_lib.h", "-xc", "-"]).stdin(Stdio::null());
    if probe.output().context("install a C compiler")?.status.success() {
        return Ok(());
    }
    apt_install(&["libgif-dev"]).context("install giflib with its headers")
}
