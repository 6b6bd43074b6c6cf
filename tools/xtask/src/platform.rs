//! The systems that we build for.

use std::process::Command;

use anyhow::Result;

use crate::{
    artifacts::IN_JSON,
    shell::{Run, cargo, command},
    tools::{cross, windows},
};

pub struct Platform {
    /// Rust's name for it.
    pub target: String,
    /// Whether the build must run on other machines than this one.
    is_portable: bool,
}

impl Platform {
    pub fn portable(target: &str) -> Self {
        Self { target: target.into(), is_portable: true }
    }

    /// Built with the system's own compiler and linker.
    pub fn local(target: Option<&str>) -> Result<Self> {
        let host = || command("rustc").args(["--print", "host-tuple"]).read();
        Ok(Self { target: target.map_or_else(host, |it| Ok(it.into()))?, is_portable: false })
    }

    /// The system's name and the CPU's, as Godot has them.
    pub fn names(&self) -> [&str; 2] {
        let mut parts = self.target.split('-');
        let cpu = parts.next().map(|cpu| if cpu == "aarch64" { "arm64" } else { cpu });
        let system = parts.nth(1).map(|system| if system == "darwin" { "macos" } else { system });
        [system, cpu].map(Option::unwrap_or_default)
    }

    /// `cargo rustc` for an optimised build of a package.
    pub fn build(&self, package: &str) -> Result<Command> {
        let mut build = match self.names() {
            _ if !self.is_portable => cargo(&format!("rustc --target {}", self.target)),
            ["linux", _] => cross::cargo_for_old_linux("rustc", &self.target)?,
            ["windows", _] => windows::cargo("rustc")?,
            _ => cross::cargo("rustc", &self.target)?,
        };
        if self.is_portable {
            build.env("CARGO_ENCODED_RUSTFLAGS", cross::flags_to_hide_paths()?.join("\x1f"));
        }
        build.args(["--profile", "download", IN_JSON, "--package", package]);
        Ok(build)
    }
}
