//! The linter for GitHub's workflows.

use std::process::Command;

use anyhow::{Context, Result};

use super::Cached;
use crate::shell;

const VERSION: &str = "1.7.12";

pub fn command() -> Result<Command> {
    if which::which("micromamba").is_err() {
        let found = which::which("actionlint");
        return Ok(shell::command(found.context("install actionlint, or micromamba")?));
    }
    let cached = Cached::named(&format!("actionlint-{VERSION}"))?;
    cached.install_from_conda(&[format!("actionlint={VERSION}")])?;
    Ok(shell::command(cached.program("actionlint")?))
}
