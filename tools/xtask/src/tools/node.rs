//! Node, and the npm packages that build and test ours.

use std::{ffi::OsStr, fs, process::Command};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, root};

const OLDEST_VERSION: [u32; 2] = [20, 19];
const ADVICE: &str = "install Node.js 20.19 or later, with npm, from https://nodejs.org";

/// Proof that Node is here and that `node_modules` matches the lock file.
pub struct Node(());

impl Node {
    pub fn ensure() -> Result<Self> {
        let version = command("node").arg("--version").read().context(ADVICE)?;
        let numbers =
            version.trim_start_matches('v').split('.').map_while(|n| n.parse::<u32>().ok());
        ensure!(numbers.ge(OLDEST_VERSION), "Node is {version}: {ADVICE}");

        let node = Self(());
        let wanted = fs::read(root().join("package-lock.json"))?;
        let stamp = root().join("node_modules/.installed-lock.json");
        if !fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
            node.npm()?.arg("ci").run()?;
            fs::write(stamp, wanted)?;
        }
        Ok(node)
    }

    pub fn npm(&self) -> Result<Command> {
        Ok(command(which::which("npm").context(ADVICE)?))
    }

    /// Runs a script, given from the workspace's root.
    pub fn script(&self, path: impl AsRef<OsStr>) -> Command {
        let mut node = command("node");
        node.arg(path);
        node
    }

    /// A program from one of the workspace's npm packages.
    pub fn tool(&self, name: &str) -> Result<Command> {
        let path = which::which_in(name, Some(root().join("node_modules/.bin")), root());
        Ok(command(path.with_context(|| format!("{name} is missing: run `npm ci`"))?))
    }
}
