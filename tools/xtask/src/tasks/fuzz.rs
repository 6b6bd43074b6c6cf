//! `cargo xtask fuzz`: runs the targets in `fuzz/`, and fails on a finding.

use std::{fs, num::NonZero, process::Command};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    shell::{Run, root},
    tools::crates::FUZZ,
};

/// An input that takes longer than this many seconds is a finding.
const HANG: u32 = 60;

#[derive(Default)]
struct Plan {
    targets: Vec<String>,
    /// Starts from the seeds alone, with a fixed random sequence.
    is_seeded: bool,
    has_sanitizer: bool,
}

pub fn run(arguments: &[String]) -> Result<()> {
    let seconds = arguments.first().and_then(|seconds| seconds.parse::<NonZero<u32>>().ok());
    let seconds = seconds.context("`fuzz` takes the seconds for each target: fuzz 60")?;
    let plan = Plan::new(&arguments[1..])?;
    let mut failed = Vec::new();
    for target in &plan.targets {
        plan.cargo_fuzz("build", target)?.run()?;
        if plan.search(target, seconds)?.run().is_err() {
            failed.push(target.as_str());
        }
    }
    ensure!(failed.is_empty(), "findings in {}: see fuzz/artifacts", failed.join(", "));
    Ok(())
}

impl Plan {
    fn new(arguments: &[String]) -> Result<Self> {
        let list = FUZZ.command()?.arg("list").read()?;
        let known: Vec<String> = list.lines().map(String::from).collect();
        let mut plan = Self::default();
        for argument in arguments {
            match argument.as_str() {
                "--seeded" => plan.is_seeded = true,
                "--asan" => plan.has_sanitizer = true,
                _ if known.contains(argument) => plan.targets.push(argument.clone()),
                _ => bail!("{argument:?} is not --seeded, --asan or one of: {}", known.join(", ")),
            }
        }
        if plan.targets.is_empty() {
            plan.targets = known;
        }
        Ok(plan)
    }

    fn cargo_fuzz(&self, verb: &str, target: &str) -> Result<Command> {
        let mut fuzz = FUZZ.command()?;
        fuzz.args([verb, target, "--sanitizer"]);
        if self.has_sanitizer {
            fuzz.arg("address").env("RUSTUP_TOOLCHAIN", "nightly");
        } else {
            fuzz.arg("none");
        }
        Ok(fuzz)
    }

    fn search(&self, target: &str, seconds: NonZero<u32>) -> Result<Command> {
        let folder = |kind| root().join("fuzz").join(kind).join(target);
        let corpus = folder(if self.is_seeded { "target/seeded" } else { "corpus" });
        if self.is_seeded && corpus.exists() {
            fs::remove_dir_all(&corpus)?;
        }
        fs::create_dir_all(&corpus)?;

        let mut fuzz = self.cargo_fuzz("run", target)?;
        // New inputs go to the first folder.
        fuzz.arg(corpus).args(Some(folder("seeds")).filter(|seeds| seeds.exists()));
        fuzz.args(["--", "-verbosity=0", "-print_final_stats=1", "-print_funcs=0"]);
        // Long inputs from the start: the targets need tens of bytes to do anything.
        fuzz.args(["-len_control=0", &format!("-timeout={HANG}")]);
        fuzz.arg(format!("-max_total_time={seconds}")).args(self.is_seeded.then_some("-seed=1"));
        Ok(fuzz)
    }
}
