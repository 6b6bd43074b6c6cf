//! `cargo xtask debian-testing`: installs packages in the root of Debian testing, and runs a
//! command there.

use anyhow::Result;

use crate::{shell::Run, tools::debian_root::DebianRoot};

pub fn run(arguments: &[String]) -> Result<()> {
    let mut halves = arguments.splitn(2, |argument| argument == "--");
    let packages: Vec<_> = halves.next().unwrap_or_default().iter().map(String::as_str).collect();
    let debian = DebianRoot::testing(&packages)?;
    match halves.next() {
        Some([program, arguments @ ..]) => debian.command(program)?.args(arguments).run(),
        _ => {
            println!("{}", debian.launcher()?.display());
            Ok(())
        }
    }
}
