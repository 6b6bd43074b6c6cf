//! A root of a later Debian, for programs that are newer than the system's: Godot, raylib, SDL 3, Wine.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use super::{
    Cached,
    system::{Program, as_root, is_root},
};
use crate::shell::{Run, cargo_target, command, root};

const DEBOOTSTRAP: Program = Program {
    variable: "DEBOOTSTRAP",
    names: &["debootstrap", "/usr/sbin/debootstrap"],
    debian_package: "debootstrap",
};

/// The system's apt settings that a mirror may depend on.
const APT_SETTINGS: &[&str] =
    &["Acquire::Check-Valid-Until", "Acquire::Check-Date", "Acquire::http::Proxy"];

pub struct DebianRoot {
    suite: &'static str,
    cached: Cached,
}

impl DebianRoot {
    pub fn testing(packages: &[&str]) -> Result<Self> {
        Self::with("forky", packages)
    }

    pub fn stable(packages: &[&str]) -> Result<Self> {
        Self::with("trixie", packages)
    }

    /// The root, with these packages in it. Making it needs root, or sudo with no password.
    fn with(suite: &'static str, packages: &[&str]) -> Result<Self> {
        ensure!(cfg!(target_os = "linux"), "a Debian root needs Linux");
        let debian = Self { suite, cached: Cached::named(&format!("debian-{suite}"))? };
        debian.cached.install_once(|| debian.bootstrap())?;
        debian.install(packages)?;
        Ok(debian)
    }

    /// The root's `/`, as it is seen from outside.
    pub fn folder(&self) -> PathBuf {
        self.cached.folder.join("root")
    }

    /// A script that runs its arguments in the root, as the same process and in the same folder.
    /// The workspace, the home folder and `/tmp`, which has X's sockets, keep their paths. `PATH`
    /// is the root's own.
    pub fn launcher(&self) -> Result<PathBuf> {
        fs::create_dir_all(cargo_target())?;
        let home = etcetera::home_dir()?;
        let shared = [Path::new("/dev"), Path::new("/proc"), Path::new("/tmp"), &home, root()];
        let shared = shared.into_iter().map(quoted).chain([quoted(&cargo_target())]);
        let script = include_str!("debian_root.sh")
            .replace("@ROOT@", &quoted(&self.folder()))
            .replace("@SHARED@", &shared.collect::<Vec<_>>().join(" "));
        let path = cargo_target().join(format!("in-debian-{}", self.suite));
        if fs::read_to_string(&path).ok().as_ref() != Some(&script) {
            fs::write(&path, script)?;
            command("chmod").arg("+x").arg(&path).run()?;
        }
        Ok(path)
    }

    /// A command that runs in the root.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Result<Command> {
        let mut inside = command(self.launcher()?);
        inside.arg(program);
        Ok(inside)
    }

    fn bootstrap(&self) -> Result<()> {
        fs::create_dir_all(&self.cached.folder)?;
        // An older debootstrap has no script for this suite, and sid's serves.
        // If it is interrupted, its mounts end with its namespace.
        as_root("unshare")?
            .arg("--mount")
            .arg(DEBOOTSTRAP.ensure()?)
            .args(["--variant=minbase", self.suite])
            .arg(self.folder())
            .args([&mirror()?, "sid"])
            .run()
    }

    fn install(&self, packages: &[&str]) -> Result<()> {
        if self.missing(packages)?.is_empty() {
            return Ok(());
        }
        let lock = fs::File::create(self.cached.folder.join("apt.lock"))?;
        lock.lock()?;
        let settings = command("apt-config").args(["dump", "--format=-o%f=%v%n"]).read()?;
        let is_carried =
            |line: &&str| APT_SETTINGS.iter().any(|s| line.starts_with(&format!("-o{s}=")));
        let apt_get = || -> Result<Command> {
            let mut apt = as_root("env")?;
            apt.args(["DEBIAN_FRONTEND=noninteractive", "LC_ALL=C"]).arg(self.launcher()?);
            apt.args(["apt-get", "-qq", "-oDpkg::Options::=--force-unsafe-io"]);
            apt.args(settings.lines().filter(is_carried));
            Ok(apt)
        };
        apt_get()?.arg("update").run()?;
        apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(packages).run()
    }

    fn missing<'a>(&self, packages: &[&'a str]) -> Result<Vec<&'a str>> {
        let known = command("dpkg-query")
            .arg(format!("--admindir={}", self.folder().join("var/lib/dpkg").display()))
            .args(["-Wf", "${Package} ${db:Status-Status}\n"])
            .read()?;
        let installed: Vec<_> =
            known.lines().filter_map(|l| l.strip_suffix(" installed")).collect();
        Ok(packages.iter().copied().filter(|package| !installed.contains(package)).collect())
    }
}

/// `DEBIAN_MIRROR`, or else the one that the system's apt uses.
fn mirror() -> Result<String> {
    if let Ok(mirror) = std::env::var("DEBIAN_MIRROR") {
        return Ok(mirror);
    }
    let list = || {
        command("apt-get").args(["indextargets", "--format", "$(REPO_URI)", "Label: Debian"]).read()
    };
    let mut mirrors = list().unwrap_or_default();
    if mirrors.is_empty() && is_root()? {
        // Apt knows its mirrors' labels only after an update, part of which may fail.
        command("apt-get").args(["-qq", "update"]).run().ok();
        mirrors = list().unwrap_or_default();
    }
    let first = mirrors.lines().next().map(str::to_owned);
    first.context("apt knows no Debian mirror: set DEBIAN_MIRROR to one")
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}
