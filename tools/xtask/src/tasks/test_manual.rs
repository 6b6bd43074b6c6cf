//! `cargo xtask test-manual`: the last release's flags, and its Rust examples. It reuses the
//! build of `test`, or with `--engines` that of `test-engines`.

use anyhow::{Result, bail};

use super::{test::native_command, test_engines::engines};
use crate::{release, shell::cargo};

const PAGES: &[&str] = &[
    "crates/gifreplay/README.md",
    "crates/gifreplay-video/README.md",
    "docs/capture.md",
    "docs/clips.md",
    "docs/recording.md",
    "docs/settings.md",
    "docs/size-and-quality.md",
    "docs/sound.md",
    "docs/tapes.md",
    "docs/video.md",
];
const ENGINE_PAGES: &[&str] = &["README.md", "docs/bevy.md", "docs/native.md"];

pub fn run(arguments: &[String]) -> Result<()> {
    // Naming a test turns on the features that the tests were built with.
    match arguments {
        [] => {
            release::flags::check(&native_command()?)?;
            release::rust::test(&mut cargo("build --all-features --test command"), PAGES)
        }
        [flag] if flag == "--engines" => {
            release::rust::test(&mut engines("build --test windows")?, ENGINE_PAGES)
        }
        _ => bail!("`test-manual` takes only --engines, not {:?}", arguments.join(" ")),
    }
}
