//! Tools that are crates, each at a pinned version.

use std::process::Command;

use anyhow::Result;

use super::Cached;
use crate::shell::{Run, cargo, command};

pub struct CargoTool {
    name: &'static str,
    version: &'static str,
    /// conda-forge's build saves compiling it, for those who have micromamba.
    is_on_conda: bool,
}

pub const DENY: CargoTool = CargoTool { name: "cargo-deny", version: "0.19.0", is_on_conda: true };
pub const FUZZ: CargoTool = CargoTool { name: "cargo-fuzz", version: "0.13.2", is_on_conda: false };
pub const LYCHEE: CargoTool = CargoTool { name: "lychee", version: "0.23.0", is_on_conda: true };
pub const MACHETE: CargoTool =
    CargoTool { name: "cargo-machete", version: "0.9.1", is_on_conda: true };

impl CargoTool {
    /// The tool as a command, once it is installed.
    pub fn command(&self) -> Result<Command> {
        let Self { name, version, is_on_conda } = *self;
        let cached = Cached::named(&format!("{name}-{version}"))?;
        if is_on_conda && which::which("micromamba").is_ok() {
            cached.install_from_conda(&[format!("{name}={version}")])?;
        } else {
            cached.install_once(|| {
                // These tools run for seconds, and optimising them would take many minutes.
                cargo("install --locked --debug --config profile.dev.debug=false")
                    .args(["--config", r#"profile.dev.package."*".opt-level=0"#])
                    .args([name, "--version", version, "--root"])
                    .arg(&cached.folder)
                    .run()
            })?;
        }
        let mut tool = command(cached.program(name)?);
        // Under `cargo run` these describe xtask. cargo-machete takes them to mean that cargo
        // called it, and drops its first argument.
        tool.env_remove("CARGO_PKG_NAME").env_remove("CARGO");
        Ok(tool)
    }
}
