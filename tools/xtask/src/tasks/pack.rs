//! `cargo xtask pack`: Rust to wasm, TypeScript to JavaScript, and both to a tarball.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use crate::{
    manual, notices,
    shell::{Run, cargo, copy_folder, root},
    tools::{cross, node::Node, wasm},
};

/// Each wasm module's name in the TypeScript, its crate, and that crate's feature.
const MODULES: [(&str, &str, &str); 3] = [
    ("core", "gifreplay-wasm", ""),
    ("editor", "gifreplay-wasm-editor", ""),
    ("video", "gifreplay-wasm", "video"),
];

/// Less inlining, unrolling and copying of loops, and no vectorizing that needs shuffles, take a seventh off the download, and
/// cost no speed that can be measured. `opt-level = "s"` takes off more, but stops vectorizing loops, and so
/// does a lower hint threshold.
const LLVM_FLAGS: [&str; 9] = [
    "-inline-threshold=10",
    "-inlinehint-threshold=100",
    "-unswitch-threshold=0",
    "-unroll-runtime=false",
    "-unroll-allow-partial=false",
    "-unroll-allow-peeling=false",
    "-enable-interleaved-mem-accesses=false",
    "-force-vector-interleave=1",
    "-enable-epilogue-vectorization=false",
];

/// The hot loops are unrolled before the link. These keep the link from doing so to the rest, and from giving
/// each of a loop's addresses a counter of its own (strength reduction), which saves 3 KB for 2% of the time.
const LINK_FLAGS: [&str; 3] =
    ["-unroll-threshold=30", "-unroll-max-percent-threshold-boost=100", "-disable-lsr"];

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

/// A function that is inlined into its one caller compresses worse, and a browser inlines by itself.
/// Rust's stack ends at address zero, so the lowest kilobyte is unused and offsets can be folded.
/// The pass that is skipped would undo wasm-glue's moving of constants to globals. In the order of their
/// names, which are then dropped, like functions lie together and compress better.
const OPTIMIZER_FLAGS: [&str; 8] = [
    "--skip-pass=simplify-globals-optimizing",
    "--one-caller-inline-max-function-size=0",
    "--flexible-inline-max-function-size=0",
    "--low-memory-unused",
    "--zero-filled-memory",
    "--strip-producers",
    "-O3",
    "--reorder-functions-by-name",
];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "`pack` takes no arguments");
    println!("{}", release(&Node::ensure()?, &root().join("target/npm"))?.display());
    Ok(())
}

/// Builds the package, and returns its folder.
pub fn staged(node: &Node) -> Result<PathBuf> {
    bindings()?;
    let staged = root().join("target/web/package");
    node.script("crates/gifreplay-wasm/build.js")
        .arg(&staged)
        .arg(env!("CARGO_PKG_VERSION"))
        .run()?;
    Ok(staged)
}

/// Builds the tarball that users get, and returns its path.
pub fn release(node: &Node, folder: &Path) -> Result<PathBuf> {
    let package = tempfile::tempdir()?;
    copy_folder(&staged(node)?, package.path())?;
    manual::copy_to(package.path())?;
    fs::write(package.path().join(notices::IN_A_PACKAGE), notices::for_the_web(true)?)?;
    archive(node, package.path(), folder)
}

/// The same for the tests. It has no notices, since gathering them downloads every engine's crates.
pub fn tarball(node: &Node) -> Result<PathBuf> {
    archive(node, &staged(node)?, &root().join("target/web"))
}

fn archive(node: &Node, package: &Path, folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut npm = node.npm()?;
    let name = npm.args(["pack", "--loglevel=warn", "--pack-destination"]).arg(folder).arg(package);
    Ok(folder.join(name.read()?))
}

/// Builds the wasm modules, their JavaScript glue and their types in `target/web/bindings`.
pub fn bindings() -> Result<()> {
    for (name, package, feature) in MODULES {
        bind(name, &compile(package, feature)?)?;
    }
    Ok(())
}

fn bind(name: &str, module: &Path) -> Result<()> {
    let folder = root().join("target/web/bindings");
    let stamp = folder.join(name).with_extension("built");
    if modified(&stamp) > modified(module) {
        return Ok(());
    }
    // That profile is the quickest to compile.
    let mut glue = cargo("run --package wasm-glue --profile engines --");
    glue.arg(module).arg(name).arg(&folder).run()?;
    let bound = folder.join(format!("{name}_bg.wasm"));
    match wasm::optimizer() {
        Ok(mut optimizer) => {
            optimizer.args(WASM_FEATURES).args(OPTIMIZER_FLAGS);
            optimizer.arg(&bound).arg("-o").arg(&bound).run()?;
            fs::write(stamp, "")?;
        }
        Err(error) => eprintln!("warning: the package will work, but be larger: {error:#}"),
    }
    Ok(())
}

/// Returns the compiled module.
fn compile(package: &str, feature: &str) -> Result<PathBuf> {
    // Its own folder, since this may be another compiler than the one for native builds. A feature has
    // another, or each build would replace the other's file.
    let target = root().join(format!("target/web/cargo-{feature}").trim_end_matches('-'));
    let for_llvm = |flag| format!("-Cllvm-args={flag}");
    let mut flags = LLVM_FLAGS.map(for_llvm).to_vec();
    flags.extend(cross::flags_to_hide_paths()?);
    wasm::wasm_cargo()?
        .args(["rustc", "--lib", "--profile", "wasm", "--target", wasm::TARGET])
        .args(["--package", package, "--features", feature])
        .arg("--config")
        .arg(format!("target.{}.rustflags={flags:?}", wasm::TARGET))
        .arg("--target-dir")
        .arg(&target)
        .arg("--")
        .args(LINK_FLAGS.map(for_llvm))
        // These would replace the flags in .cargo/config.toml, and so turn SIMD off.
        .env_remove("RUSTFLAGS")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .run()?;
    Ok(target.join(wasm::TARGET).join("wasm").join(package.replace('-', "_") + ".wasm"))
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
