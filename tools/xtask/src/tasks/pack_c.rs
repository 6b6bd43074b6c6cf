//! `cargo xtask pack-c`: the C library's header, libraries, build files and examples, in `target/c`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::{
    artifacts::Artifacts,
    manual, notices,
    platform::Platform,
    shell::{cargo_target, copy_folder, new_folder, root},
};

const PACKAGE: &str = "gifreplay-c";
/// Cargo's name for the libraries. The package's own, `gifreplay`, is taken by the core crate.
pub const BUILT_NAME: &str = "gifreplay_c";
/// They go in `lib`, with the values that are between at signs filled in.
const TEMPLATES: &[&str] = &[
    "cmake/gifreplay/gifreplay-config-version.cmake",
    "cmake/gifreplay/gifreplay-config.cmake",
    "pkgconfig/gifreplay-static.pc",
    "pkgconfig/gifreplay.pc",
];

pub fn run(arguments: &[String]) -> Result<()> {
    let mut words = Vec::new();
    for argument in arguments {
        match argument.strip_prefix("--target=") {
            Some(target) => words.extend(["--target", target]),
            None => words.push(argument),
        }
    }
    let named = words.iter().position(|&word| word == "--target");
    let target = named.and_then(|at| words.drain(at..words.len().min(at + 2)).nth(1));
    let folder = cargo_target().join("c");
    release(&Platform::local(target)?, &words, &folder)?;
    println!("{}", folder.display());
    Ok(())
}

/// Packs an optimised build.
pub fn release(platform: &Platform, cargo_arguments: &[&str], folder: &Path) -> Result<()> {
    let mut build = platform.build(PACKAGE)?;
    // With the fuzzer's rlib among them, cargo would not link these as a whole.
    build.args(["--lib", "--crate-type=cdylib", "--crate-type=staticlib"]).args(cargo_arguments);
    pack(&Artifacts::build(build.args(["--", "--print=native-static-libs"]), BUILT_NAME)?, folder)?;
    let has_video =
        cargo_arguments.iter().any(|it| it.ends_with("video") || *it == "--all-features");
    let notices = notices::third_party(&[PACKAGE], &[&platform.target], has_video)?;
    fs::write(folder.join(notices::IN_A_PACKAGE), notices)?;
    manual::copy_for("c", folder)
}

pub fn pack(built: &Artifacts, folder: &Path) -> Result<()> {
    let source = root().join("crates").join(PACKAGE);
    let lib = new_folder(folder.into())?.join("lib");
    fs::create_dir(&lib)?;
    for part in ["examples", "include"] {
        copy_folder(&source.join(part), &folder.join(part))?;
    }
    let copy = |(name, file): (&str, &PathBuf)| -> Result<String> {
        // Windows' import library has the DLL's name inside it.
        let name = if name.ends_with(".dll") { name.into() } else { name.replace("_c.", ".") };
        fs::copy(file, lib.join(&name))?;
        Ok(name)
    };
    let values = [
        ("@VERSION@", env!("CARGO_PKG_VERSION").into()),
        ("@STATIC@", copy(built.find(&[".a", ".lib"])?)?),
        ("@SHARED@", copy(built.find(&[".so", ".dylib", ".dll"])?)?),
        ("@IMPORT@", built.find(&[".dll.a", ".dll.lib"]).map_or(Ok(String::new()), copy)?),
        ("@SYSTEM_LIBRARIES@", built.system_libraries.clone()),
        ("@SYSTEM_LIBRARY_LIST@", cmake_list(&built.system_libraries)),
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
