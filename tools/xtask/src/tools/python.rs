//! Tools from PyPI, each in an environment of its own.

use std::path::PathBuf;

use anyhow::Result;

use super::{Cached, system::Program};
use crate::shell::{Run, command};

const PYTHON: Program =
    Program { variable: "PYTHON", names: &["python3"], debian_package: "python3-venv" };

pub fn with_pillow() -> Result<PathBuf> {
    program("python", &["pillow==13.0.0"])
}

/// A program in an environment that has these packages.
pub fn program(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let cached = Cached::named(&packages.join("-").replace("==", "-"))?;
    cached.install_once(|| {
        command(PYTHON.ensure()?).args(["-m", "venv"]).arg(&cached.folder).run()?;
        command(cached.program("python")?).args(["-m", "pip", "install", "-q"]).args(packages).run()
    })?;
    cached.program(name)
}
