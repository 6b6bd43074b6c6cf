//! `cargo xtask audit`: licences, unused dependencies and the published crates' manifests.
//!
//! cargo-deny and cargo-machete do the work. The checks written out here are those that they lack.

use std::fs;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{CargoOpt, MetadataCommand, Package};
use serde_json::Value;

use crate::{
    shell::{Run, cargo, root},
    tools::crates::{DENY, MACHETE},
    workspace::Published,
};

/// Each manifest, the rules for its dependencies, and cargo-deny's checks to run.
const DENY_RUNS: [&str; 3] = [
    "--manifest-path Cargo.toml --workspace check --config deny.toml licenses",
    "--manifest-path fuzz/Cargo.toml check --config deny.toml licenses",
    "--manifest-path crates/gifreplay/Cargo.toml check --config tools/xtask/deny-core.toml licenses bans",
];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "`audit` takes no arguments");
    for arguments in DENY_RUNS {
        DENY.command()?.args(arguments.split(' ')).run()?;
    }
    // Without the metadata it would pass over the dependencies of tests.
    MACHETE
        .command()?
        .args("--with-metadata --skip-target-dir benches crates fuzz tools".split(' '))
        .run()?;

    let mut faults = npm_licence_faults()?;
    let mut metadata = MetadataCommand::new();
    let known = metadata.current_dir(root()).features(CargoOpt::AllFeatures).exec()?.packages;
    for package in Published::find()?.all() {
        faults.extend(missing_parts(package).map(|part| format!("{} has no {part}", package.name)));
        faults.extend(rust_version_fault(package, &known)?);
    }
    ensure!(faults.is_empty(), "the audit found:\n  {}", faults.join("\n  "));
    Ok(())
}

fn npm_licence_faults() -> Result<Vec<String>> {
    let lock: Value = serde_json::from_slice(&fs::read(root().join("package-lock.json"))?)?;
    let packages = lock["packages"].as_object().context("package-lock.json lists no packages")?;
    let is_allowed = |licence: &str| !licence.contains("GPL") && !licence.starts_with("SEE ");
    let refused = packages.iter().filter(|(path, package)| {
        path.starts_with("node_modules/") && !package["license"].as_str().is_some_and(is_allowed)
    });
    Ok(refused.map(|(path, _)| format!("{path} is under a GPL or an unknown licence")).collect())
}

/// What a user looks for on a crate's page and in its archive.
fn missing_parts(package: &Package) -> impl Iterator<Item = &'static str> {
    let beside = |name| package.manifest_path.with_file_name(name);
    let has_copy_of = |name| fs::read(beside(name)).ok() == fs::read(root().join(name)).ok();
    let parts = [
        ("description", package.description.is_some()),
        ("keywords", !package.keywords.is_empty()),
        ("categories", !package.categories.is_empty()),
        ("rust-version", package.rust_version.is_some()),
        ("README.md", beside("README.md").exists()),
        ("copy of LICENSE-APACHE", has_copy_of("LICENSE-APACHE")),
        ("copy of LICENSE-MIT", has_copy_of("LICENSE-MIT")),
    ];
    parts.into_iter().filter(|(_, is_there)| !is_there).map(|(part, _)| part)
}

/// A crate must not promise an older Rust than one of its dependencies needs. `check-targets`
/// proves that by building, but not for the crates that would build an engine.
fn rust_version_fault(package: &Package, known: &[Package]) -> Result<Option<String>> {
    // An engine's later release may need a later Rust, as the README's table of versions says.
    let is_adapter = package.features.keys().any(|name| name.contains(char::is_numeric));
    let tree = cargo("tree --target=all --edges=no-dev --prefix=none --package")
        .arg(package.name.as_str())
        .args((!is_adapter).then_some("--all-features"))
        .read()?;
    let is_dependency = |other: &Package| {
        let id = [other.name.to_string(), format!("v{}", other.version)];
        tree.lines().any(|line| line.split(' ').take(2).eq(&id))
    };
    let mut newer = known.iter().filter(|other| other.rust_version > package.rust_version);
    let dependency = newer.find(|other| is_dependency(other));
    Ok(dependency.map(|other| format!("{} states an older Rust than {}", package.name, other.name)))
}
