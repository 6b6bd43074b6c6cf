//! `cargo xtask pack-c`: the C library's header, libraries, build files and examples, in `target/c`.

use std::{
    fs,
    io::BufReader,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;

use crate::{
    notices,
    shell::{Run, cargo, cargo_target, command, root},
};

const PACKAGE: &str = "gifreplay-c";
/// Cargo's name for the libraries. The package's own, `gifreplay`, is taken by the core crate.
const BUILT_NAME: &str = "gifreplay_c";
/// They go in `lib`, with the values that are between at signs filled in.
const TEMPLATES: &[&str] = &[
    "cmake/gifreplay/gifreplay-config-version.cmake",
    "cmake/gifreplay/gifreplay-config.cmake",
    "pkgconfig/gifreplay-static.pc",
    "pkgconfig/gifreplay.pc",
];

/// What cargo has built.
#[derive(Default)]
pub struct Libraries {
    files: Vec<PathBuf>,
    /// What a program must link beside the static library, as the linker's arguments.
    pub system: String,
}

pub fn run(arguments: &[String]) -> Result<()> {
    println!("{}", release(arguments)?.display());
    Ok(())
}

/// Packs an optimised build, and gives its folder.
pub fn release(cargo_arguments: &[String]) -> Result<PathBuf> {
    let mut build = cargo("rustc --release --lib --message-format=json --package");
    build.arg(PACKAGE).args(cargo_arguments).args(["--", "--print=native-static-libs"]);
    let folder = cargo_target().join("c");
    pack(&Libraries::build(&mut build)?, &folder)?;
    fs::write(
        folder.join("THIRD-PARTY.txt"),
        notices::third_party(PACKAGE, &[&target(cargo_arguments)?])?,
    )?;
    Ok(folder)
}

/// The system that cargo builds for, given these arguments.
fn target(cargo_arguments: &[String]) -> Result<String> {
    let words = cargo_arguments.iter().flat_map(|argument| argument.split('='));
    let named = words.skip_while(|&word| word != "--target").nth(1);
    named
        .map_or_else(|| command("rustc").args(["--print", "host-tuple"]).read(), |it| Ok(it.into()))
}

impl Libraries {
    /// Runs a cargo command that reports in JSON.
    pub fn build(cargo: &mut Command) -> Result<Self> {
        let mut child = cargo.stdout(Stdio::piped()).spawn()?;
        let reports = BufReader::new(child.stdout.take().context("cargo has no output")?);
        let mut libraries = Self::default();
        for message in Message::parse_stream(reports) {
            match message? {
                Message::CompilerArtifact(built) if built.target.name == BUILT_NAME => {
                    libraries.files = built.filenames.into_iter().map(PathBuf::from).collect();
                }
                Message::CompilerMessage(note) => {
                    match note.message.message.strip_prefix("native-static-libs: ") {
                        Some(system) => libraries.system = system.into(),
                        None => eprint!("{}", note.message.rendered.unwrap_or_default()),
                    }
                }
                _ => {}
            }
        }
        ensure!(child.wait()?.success(), "the C library did not build");
        Ok(libraries)
    }

    /// Copies the library whose name has one of these endings, and gives its name in the package.
    fn copy(&self, endings: &[&str], to: &Path) -> Result<Option<String>> {
        for file in &self.files {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let ending = name.split_once(BUILT_NAME).map_or("", |(_, ending)| ending);
            if endings.contains(&ending) {
                // Windows' import library has the DLL's name inside it.
                let name = if ending == ".dll" { name.into() } else { name.replace("_c.", ".") };
                fs::copy(file, to.join(&name))?;
                return Ok(Some(name));
            }
        }
        Ok(None)
    }
}

pub fn pack(libraries: &Libraries, folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let (source, lib) = (root().join("crates").join(PACKAGE), folder.join("lib"));
    for part in ["examples", "include"] {
        fs::create_dir_all(folder.join(part))?;
        for file in fs::read_dir(source.join(part))? {
            let file = file?;
            fs::copy(file.path(), folder.join(part).join(file.file_name()))?;
        }
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(licence), folder.join(licence))?;
    }

    fs::create_dir_all(&lib)?;
    let required = |endings| libraries.copy(endings, &lib)?.context("cargo left out a library");
    let values = [
        ("@VERSION@", env!("CARGO_PKG_VERSION").into()),
        ("@STATIC@", required(&[".a", ".lib"])?),
        ("@SHARED@", required(&[".so", ".dylib", ".dll"])?),
        ("@IMPORT@", libraries.copy(&[".dll.a", ".dll.lib"], &lib)?.unwrap_or_default()),
        ("@SYSTEM_LIBRARIES@", libraries.system.clone()),
        ("@SYSTEM_LIBRARY_LIST@", cmake_list(&libraries.system)),
    ];
    for name in TEMPLATES {
        let template = fs::read_to_string(source.join("package").join(name))?;
        let text = values.iter().fold(template, |text, (key, value)| text.replace(key, value));
        fs::create_dir_all(lib.join(name).with_file_name(""))?;
        fs::write(lib.join(name), text)?;
    }
    Ok(())
}

/// CMake keeps `-framework` with its name in one item, and would take MSVC's `/flag` for a path.
fn cmake_list(arguments: &str) -> String {
    arguments.replace(" /", " -").replace(' ', ";").replace("-framework;", "-framework ")
}
