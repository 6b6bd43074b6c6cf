//! The promise to users: a program that follows the last release's manual keeps working, once it
//! has taken the changelog's upgrade steps.
//!
//! The manual is read from git's history, so the only edit that excuses a break is one to the
//! changelog. Each language's examples are tried by the task that has already built for it.

pub mod flags;
pub mod rust;
mod upgrade;

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};

use crate::shell::{Run, cargo_target, command, root};

const COMMIT: &str = "fe5603ac89577422d93d97d0270aed9555aca31e";

/// Tells the tests in other languages the folder that [`unpack`] gives.
pub const VARIABLE: &str = "GIFREPLAY_RELEASE";

/// The manual calls the C header its reference, and `minimal.c` its first example.
const ENDINGS: [&str; 3] = [".md", "/gifreplay.h", "/minimal.c"];

/// Writes the release's manual, upgraded, to a folder that is laid out as the repository was.
pub fn unpack() -> Result<PathBuf> {
    let folder = cargo_target().join("released-manual");
    let changelog = fs::read_to_string(root().join("CHANGELOG.md"))?;
    let files = command("git").args(["ls-tree", "-r", "--name-only", COMMIT]).read();
    let files = files.context("the release is not in git's history: git fetch --unshallow")?;
    for file in files.lines().filter(|file| ENDINGS.iter().any(|end| file.ends_with(end))) {
        let text = command("git").args(["show", &format!("{COMMIT}:{file}")]).read()?;
        let path = folder.join(file);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, upgrade::apply(&changelog, text)? + "\n")?;
    }
    Ok(folder)
}
