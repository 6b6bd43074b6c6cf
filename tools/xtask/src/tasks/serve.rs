//! `cargo xtask serve`: the playable page, on the packed package.

use anyhow::Result;

use super::pack;
use crate::{
    shell::{Run, root},
    tools::node::Node,
};

pub fn run(arguments: &[String]) -> Result<()> {
    let node = Node::ensure()?;
    let tarball = pack::tarball(&node)?;
    let www = root().join("www");
    let install = ["install", "--no-save", "--no-package-lock", "--no-audit"];
    node.npm()?.current_dir(&www).args(install).arg(tarball).run()?;
    // The version stays the same from one build to the next, so Vite must not use its cache.
    node.script("node_modules/vite/bin/vite.js").arg(www).arg("--force").args(arguments).run()
}
