//! What every download must hold to, checked on the finished file.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use memchr::memmem;
use walkdir::WalkDir;

use crate::{
    manual, notices,
    shell::{Run, command, root},
    tools::{cross::GLIBC, godot::UNZIP},
};

/// Their panic messages name their source files.
const CODECS: [&str; 2] = ["rusty_h264", "rusty_aac"];
const COMPILED: [&str; 6] = ["gifreplay", ".exe", ".so", ".dll", ".dylib", "libgifreplay.a"];

pub fn download(file: &Path) -> Result<()> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let folder = tempfile::tempdir()?;
    let mut unpack = match name.rsplit('.').next() {
        Some("zip") => command(UNZIP.ensure()?),
        Some("gz" | "tgz") => command("tar"),
        _ => return contents(&name, file).context(name.to_string()),
    };
    unpack.arg(if name.ends_with("zip") { "-q" } else { "-xzf" });
    unpack.arg(file).current_dir(&folder).run()?;

    let mut names = Vec::new();
    for entry in WalkDir::new(&folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let inside = entry.path().strip_prefix(&folder)?.display().to_string();
            contents(&inside, entry.path()).with_context(|| format!("{inside}, in {name}"))?;
            names.push(entry.file_name().to_owned());
        }
    }
    let has = |wanted| names.iter().any(|name| name == wanted);
    let has_notices = has(notices::IN_A_PACKAGE) || has(notices::BESIDE_A_GAME);
    ensure!(has("LICENSE-MIT") && has("LICENSE-APACHE") && has_notices, "{name} lacks a licence");
    manual::check_links(folder.path(), &["**/*.md"])
}

/// `name` is the file's path in its download.
fn contents(name: &str, file: &Path) -> Result<()> {
    let bytes = fs::read(file)?;
    let has = |text: &str| memmem::find(&bytes, text.as_bytes()).is_some();
    for folder in [root(), &etcetera::home_dir()?] {
        ensure!(!has(&format!("{}/", folder.display())), "it names the folder {folder:?}");
    }
    if COMPILED.iter().any(|ending| name.ends_with(ending)) {
        let is_for_video = name.contains("video") || name.contains("command");
        for codec in CODECS {
            let fault = if is_for_video { "lacks" } else { "has" };
            ensure!(has(codec) == is_for_video, "it {fault} the codec {codec}");
        }
    }
    if bytes.starts_with(b"\x7fELF") {
        let versions = command("readelf").args(["--version-info", "--wide"]).arg(file).read()?;
        let needed = newest_glibc(&versions).context("it names no version of glibc")?;
        ensure!(needed <= GLIBC, "it needs glibc {needed:?}, and may need only {GLIBC:?}");
    }
    Ok(())
}

/// A requirement that is not a number, such as `GLIBC_ABI_DT_RELR`, is of a recent release.
fn newest_glibc(versions: &str) -> Option<[u32; 2]> {
    let names = versions.split([' ', '(', ')', '\n']).filter_map(|it| it.strip_prefix("GLIBC_"));
    let numbers = |name: &str| {
        let mut parts = name.split('.').map(|part| part.parse().ok());
        [(); 2].map(|()| parts.next().flatten().unwrap_or(u32::MAX))
    };
    names.map(numbers).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert_eq!(
            newest_glibc("2 (GLIBC_2.3.4) 3 (GCC_3.0)\nName: GLIBC_2.34  Flags"),
            Some([2, 34])
        );
        assert!(newest_glibc("Name: GLIBC_2.4  Name: GLIBC_ABI_DT_RELR") > Some(GLIBC));
    }

    #[test]
    fn a_codec_is_only_where_video_is_asked_for() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "rusty_h264-encoder/src/lib.rs rusty_aac/src/lib.rs").unwrap();
        contents("bin/video/gifreplay.dll", file.path()).unwrap();
        let error = contents("bin/gifreplay.dll", file.path()).unwrap_err();
        assert_eq!(error.to_string(), "it has the codec rusty_h264");
    }
}
