//! `cargo xtask pack`: Rust to wasm, TypeScript to JavaScript, and both to a tarball.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use crate::{
    shell::{Run, cargo, root},
    tools::{node::Node, wasm},
};

/// A wasm module's name in the TypeScript, and its crate.
type Module = (&'static str, &'static str);

/// Each call to cargo: its folder in `target/web`, its features and its modules. Features add up within
/// a call, and GIFs must not pay for video. In one folder, each build would replace the other's file.
const BUILDS: [(&str, &str, &[Module]); 2] = [
    ("cargo", "", &[("core", "gifreplay-wasm"), ("editor", "gifreplay-wasm-editor")]),
    ("cargo-video", "video", &[("video", "gifreplay-wasm")]),
];

/// Less inlining and unrolling take a tenth off the download, and cost no speed. `opt-level = "s"`
/// takes off more, but stops vectorizing loops, and so does a lower hint threshold.
const LLVM_FLAGS: [&str; 6] = [
    "-inline-threshold=10",
    "-inlinehint-threshold=100",
    "-unroll-runtime=false",
    "-unroll-allow-partial=false",
    "-force-vector-interleave=1",
    "-enable-epilogue-vectorization=false",
];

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
const OPTIMIZER_FLAGS: [&str; 6] = [
    "--one-caller-inline-max-function-size=0",
    "--flexible-inline-max-function-size=0",
    "--low-memory-unused",
    "--zero-filled-memory",
    "--strip-producers",
    "-O3",
];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "`pack` takes no arguments");
    println!("{}", tarball(&Node::ensure()?)?.display());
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

/// Builds the package, and returns its tarball's path.
pub fn tarball(node: &Node) -> Result<PathBuf> {
    let staged = staged(node)?;
    let folder = root().join("target/npm");
    fs::create_dir_all(&folder)?;
    let mut npm = node.npm()?;
    let name = npm.args(["pack", "--loglevel=warn", "--pack-destination"]).arg(&folder).arg(staged);
    Ok(folder.join(name.read()?))
}

/// Builds the wasm modules, their JavaScript glue and their types in `target/web/bindings`.
pub fn bindings() -> Result<()> {
    for (folder, features, modules) in BUILDS {
        let compiled = compile(folder, features, modules)?;
        for (name, package) in modules {
            bind(name, &compiled.join(package.replace('-', "_")).with_extension("wasm"))?;
        }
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

/// Returns the folder of the compiled modules.
fn compile(folder: &str, features: &str, modules: &[Module]) -> Result<PathBuf> {
    // Its own folder, since this may be another compiler than the one for native builds.
    let target = root().join("target/web").join(folder);
    let mut flags = LLVM_FLAGS.map(|flag| format!("-Cllvm-args={flag}")).to_vec();
    // A dependency's panics name its source files, which must not give away this machine's folders.
    let home = etcetera::home_dir()?;
    let cargo_home = env::var_os("CARGO_HOME").map_or_else(|| home.join(".cargo"), PathBuf::from);
    for (folder, name) in [(home, "~"), (cargo_home, "cargo")] {
        flags.push(format!("--remap-path-prefix={}={name}", folder.display()));
    }
    wasm::wasm_cargo()?
        .args(["build", "--profile", "wasm", "--target", wasm::TARGET, "--features", features])
        .args(modules.iter().flat_map(|(_, package)| ["--package", package]))
        .arg("--config")
        .arg(format!("target.{}.rustflags={flags:?}", wasm::TARGET))
        .arg("--target-dir")
        .arg(&target)
        // These would replace the flags in .cargo/config.toml, and so turn SIMD off.
        .env_remove("RUSTFLAGS")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .run()?;
    Ok(target.join(wasm::TARGET).join("wasm"))
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
