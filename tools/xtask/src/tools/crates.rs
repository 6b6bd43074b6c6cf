//! Tools that cargo installs.

use std::path::PathBuf;

use anyhow::Result;

use super::Cached;
use crate::shell::{Run, cargo};

const CARGO_FUZZ: &str = "0.13.2";

pub fn cargo_fuzz() -> Result<PathBuf> {
    let cached = Cached::named(&format!("cargo-fuzz-{CARGO_FUZZ}"))?;
    cached.install_once(|| {
        // It only starts other programs, so it needs no optimising.
        cargo("install cargo-fuzz --locked --debug --version")
            .args([CARGO_FUZZ, "--root"])
            .arg(&cached.folder)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .run()
    })?;
    cached.program("cargo-fuzz")
}
