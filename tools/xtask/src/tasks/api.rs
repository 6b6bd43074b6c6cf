//! `cargo xtask api`: compares the Rust API and the command's flags with their snapshots in `api/`.
//! The TypeScript types have theirs among the web tests.

use std::{fs, path::Path};

use anyhow::{Context, Result, bail};

use super::test;
use crate::shell::{Run, cargo, cargo_target, command, root};

pub fn run(arguments: &[String]) -> Result<()> {
    match arguments {
        [] => compare(),
        [flag] if flag == "--write" => {
            write(&root().join("api"))?;
            test::run(&["web", "types", "--update-snapshots"].map(String::from))
        }
        _ => bail!("`api` takes only --write, not {:?}", arguments.join(" ")),
    }
}

fn compare() -> Result<()> {
    let current = cargo_target().join("api");
    write(&current)?;
    let mut diff = command("git");
    diff.args(["--no-pager", "diff", "--no-index", "--ignore-cr-at-eol", "api"]).arg(current);
    diff.run().context("the public API has changed. If it only grew: cargo xtask api --write")
}

fn write(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    cargo("run --quiet --package audit -- api").arg(folder).run()?;

    let program = test::native_command("dev")?;
    let mut flags = String::new();
    for task in [None, Some("encode"), Some("record")] {
        flags += &(command(&program).args(task).arg("-h").read()? + "\n\n");
    }
    Ok(fs::write(folder.join("command.txt"), flags.trim_end().to_owned() + "\n")?)
}
