//! `cargo xtask audit`: licences, unused dependencies and the published crates' manifests.

use anyhow::Result;

use crate::shell::{Run, cargo};

pub fn run(_: &[String]) -> Result<()> {
    cargo("run --quiet --package audit -- dependencies").run()
}
