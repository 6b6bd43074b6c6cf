//! The users' manual, which goes in each download.

use std::{fs, path::Path};

use anyhow::Result;

use crate::{
    shell::{Run, copy_folder, root},
    tools::crates::LYCHEE,
};

/// Copies the manual, the changelog and the licences to a download's folder.
pub fn copy_to(folder: &Path) -> Result<()> {
    copy_folder(&root().join("docs"), &folder.join("docs"))?;
    fs::remove_dir_all(folder.join("docs/contributing"))?;
    for name in ["CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(name), folder.join(name))?;
    }
    Ok(())
}

/// The same, with a README that leads to the first page for this reader.
pub fn copy_for(reader: &str, folder: &Path) -> Result<()> {
    copy_to(folder)?;
    let readme = format!(
        "# gifreplay {}\n\nInstant replay for games. [Start here](docs/{reader}/README.md), \
         or [upgrade](CHANGELOG.md).\n",
        env!("CARGO_PKG_VERSION")
    );
    Ok(fs::write(folder.join("README.md"), readme)?)
}

/// Fails on a link to a file or a heading that is not there. Links to the web are not followed.
pub fn check_links(folder: &Path, pages: &[&str]) -> Result<()> {
    let mut lychee = LYCHEE.command()?;
    lychee.args(["--offline", "--include-fragments", "--no-progress"]).args(pages);
    lychee.current_dir(folder).run()
}
