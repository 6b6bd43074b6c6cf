//! `cargo xtask pack`: Rust to wasm, TypeScript to JavaScript, and both to a tarball.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use crate::{
    shell::{Run, cargo, root},
    tools::{node::Node, wasm},
};

/// What Rust and our simd128 flag turn on. wasm-opt must use nothing newer.
const WASM_FEATURES: [&str; 7] = [
    "--enable-simd",
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "`pack` takes no arguments");
    println!("{}", tarball(&Node::ensure()?)?.display());
    Ok(())
}

/// Builds the package, and returns its tarball's path.
pub fn tarball(node: &Node) -> Result<PathBuf> {
    bindings()?;
    let staged = root().join("target/web/package");
    node.script("crates/gifreplay-wasm/build.js")
        .arg(&staged)
        .arg(env!("CARGO_PKG_VERSION"))
        .run()?;
    let folder = root().join("target/npm");
    fs::create_dir_all(&folder)?;
    let mut npm = node.npm()?;
    let name = npm.args(["pack", "--loglevel=warn", "--pack-destination"]).arg(&folder).arg(staged);
    Ok(folder.join(name.read()?))
}

/// Builds the wasm module, its JavaScript glue and their types in `target/web/bindings`.
pub fn bindings() -> Result<()> {
    let module = compile()?;
    let folder = root().join("target/web/bindings");
    let stamp = folder.join(".built");
    if modified(&stamp) > modified(&module) {
        return Ok(());
    }
    // That profile is the quickest to compile.
    cargo("run --package wasm-glue --profile engines --").args([&module, &folder]).run()?;
    let bound = folder.join("core_bg.wasm");
    match wasm::optimizer() {
        Ok(mut optimizer) => {
            optimizer.args(WASM_FEATURES).arg("-O3").arg(&bound).arg("-o").arg(&bound).run()?;
            fs::write(stamp, "")?;
        }
        Err(error) => eprintln!("warning: the package will work, but be larger: {error:#}"),
    }
    Ok(())
}

fn compile() -> Result<PathBuf> {
    // Its own folder, since this may be another compiler than the one for native builds.
    let target = root().join("target/web/cargo");
    // Panic messages hold source paths, which must not tell of the machine that built them.
    let cargo_home = home::cargo_home()?;
    let remap = format!("--remap-path-prefix={}=cargo", cargo_home.display());
    wasm::wasm_cargo()?
        .args(["build", "--package", "gifreplay-wasm", "--profile", "wasm"])
        .args(["--target", wasm::TARGET, "--config"])
        .arg(format!("target.{}.rustflags=[{remap:?}]", wasm::TARGET))
        .arg("--target-dir")
        .arg(&target)
        // These would replace the flags in .cargo/config.toml, and so turn SIMD off.
        .env_remove("RUSTFLAGS")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .run()?;
    Ok(target.join(wasm::TARGET).join("wasm/gifreplay_wasm.wasm"))
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
