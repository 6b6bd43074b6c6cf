//! The files that a cargo command has built.

use std::{
    io::BufReader,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;

pub const IN_JSON: &str = "--message-format=json";

#[derive(Default)]
pub struct Artifacts {
    files: Vec<PathBuf>,
    /// What a program must link beside a static library, as the linker's arguments.
    pub system_libraries: String,
}

impl Artifacts {
    /// Runs a cargo command that reports [`IN_JSON`], and keeps the last target of this name.
    pub fn build(cargo: &mut Command, name: &str) -> Result<Self> {
        let mut child = cargo.stdout(Stdio::piped()).spawn()?;
        let reports = BufReader::new(child.stdout.take().context("cargo has no output")?);
        let mut artifacts = Self::default();
        for message in Message::parse_stream(reports) {
            match message? {
                Message::CompilerArtifact(built) if built.target.name == name => {
                    artifacts.files = built.filenames.into_iter().map(PathBuf::from).collect();
                }
                Message::CompilerMessage(note) => {
                    match note.message.message.strip_prefix("native-static-libs: ") {
                        Some(libraries) => artifacts.system_libraries = libraries.into(),
                        None => eprint!("{}", note.message.rendered.unwrap_or_default()),
                    }
                }
                _ => {}
            }
        }
        ensure!(child.wait()?.success(), "{name} did not build");
        Ok(artifacts)
    }

    /// The name and the path of the file that has one of these endings, from its first dot on.
    pub fn find(&self, endings: &[&str]) -> Result<(&str, &PathBuf)> {
        let mut named =
            self.files.iter().filter_map(|file| Some((file.file_name()?.to_str()?, file)));
        named
            .find(|(name, _)| endings.contains(&name.find('.').map_or("", |dot| &name[dot..])))
            .with_context(|| format!("cargo built no file that ends in one of {endings:?}"))
    }
}
