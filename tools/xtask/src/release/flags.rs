//! The command still takes each flag in the released manual, and each value that it lists.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command};

const FLAG_ROW: &str = "| `--";

pub fn check(program: &Path) -> Result<()> {
    let page = fs::read_to_string(super::unpack()?.join("docs/command.md"))?;
    let (shared, _) = page.split_once("## The buffer of `record`").context("no such heading")?;
    let shared: Vec<_> = shared.lines().filter(|line| line.starts_with(FLAG_ROW)).collect();
    for (subcommand, page) in [("encode", shared.join("\n")), ("record", page)] {
        let lost = lost(&page, &command(program).args([subcommand, "-h"]).read()?);
        ensure!(lost.is_empty(), "`{subcommand}` no longer takes {}", lost.join(", "));
    }
    Ok(())
}

/// What `page` has in code spans and `help` lacks. A value may belong to any flag in its row.
fn lost<'a>(page: &'a str, help: &str) -> Vec<&'a str> {
    let help_of = |flag: &str| {
        let is_first =
            |line: &&str| words(line).take_while(|it| it.starts_with('-')).any(|it| it == flag);
        help.lines().find(is_first)
    };
    let mut lost = Vec::new();
    for line in page.lines() {
        let code = || line.split('`').skip(1).step_by(2).flat_map(|span| span.split(' '));
        let flags = || code().filter(|word| word.starts_with('-') && word.len() > 1);
        lost.extend(flags().filter(|flag| help_of(flag).is_none()));
        if line.starts_with(FLAG_ROW) {
            let offered: Vec<_> = flags().filter_map(help_of).flat_map(words).collect();
            let values = code().filter(|word| word.starts_with(char::is_lowercase));
            lost.extend(values.filter(|value| !offered.contains(value)));
        }
    }
    lost
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '.', '[', ']', '<', '>', '|']).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_flag_or_value_is_named() {
        let page = "| `--filter HOW` | `smooth` or `sharp` |\n`-o out.gif`, or `--flip`";
        let help = "-o, --output <OUT>  Not --flip, nor sharp\n--filter <HOW>  [values: smooth]";
        assert_eq!(lost(page, help), ["sharp", "--flip"]);
    }
}
