//! Programs that come from the system's package manager.

use std::{env, ffi::OsStr, path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::shell::{Run, command};

/// A program that the tests run.
pub struct Program {
    /// The environment variable that gives its path.
    pub variable: &'static str,
    /// Its names on the `PATH`, and its usual places elsewhere.
    pub(super) names: &'static [&'static str],
    pub(super) debian_package: &'static str,
}

pub const FFMPEG: Program =
    Program { variable: "FFMPEG", names: &["ffmpeg"], debian_package: "ffmpeg" };

pub const STRACE: Program =
    Program { variable: "STRACE", names: &["strace"], debian_package: "strace" };

pub const CHROMIUM: Program = Program {
    variable: "CHROMIUM",
    names: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
    debian_package: "chromium",
};

pub const FIREFOX: Program = Program {
    variable: "FIREFOX",
    names: &[
        "firefox-esr",
        "firefox",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ],
    debian_package: "firefox-esr",
};

pub const WEBKIT_DRIVER: Program = Program {
    variable: "WEBKIT_DRIVER",
    names: &["WebKitWebDriver"],
    debian_package: "webkit2gtk-driver",
};

impl Program {
    /// The program's path, once it is installed.
    pub fn ensure(&self) -> Result<PathBuf> {
        let Self { variable, debian_package, .. } = self;
        if let Some(name) = env::var_os(variable) {
            return which::which(&name)
                .with_context(|| format!("{variable} is {name:?}, which is not a program"));
        }
        let find = || self.names.iter().find_map(|name| which::which(name).ok());
        if let Some(path) = find() {
            return Ok(path);
        }
        apt_install(&[debian_package]).and_then(|()| find().context("not found")).with_context(
            || {
                format!(
                    "install {debian_package} (on Debian: sudo apt-get install {debian_package}), \
                 or set {variable} to its path"
                )
            },
        )
    }
}

/// Installs those of these Debian packages that are missing.
pub fn ensure_packages(packages: &[&str]) -> Result<()> {
    if which::which("dpkg-query").is_err() {
        eprintln!("note: this needs your system's counterparts of {}", packages.join(" "));
        return Ok(());
    }
    let known = command("dpkg-query").args(["-Wf", "${Package} ${db:Status-Status}\n"]).read()?;
    let installed: Vec<_> = known.lines().filter_map(|l| l.strip_suffix(" installed")).collect();
    let missing: Vec<_> = packages.iter().copied().filter(|p| !installed.contains(p)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    apt_install(&missing)
        .with_context(|| format!("run: sudo apt-get install {}", missing.join(" ")))
}

/// Installs Debian packages, where that needs no password.
pub fn apt_install(packages: &[&str]) -> Result<()> {
    which::which("apt-get").context("there is no apt-get to install it with")?;
    let apt_get = || -> Result<Command> {
        let mut apt = as_root("env")?;
        apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        Ok(apt)
    };
    // One unreachable source fails the update, though the others may have the packages.
    if let Err(error) = apt_get()?.arg("update").run() {
        eprintln!("warning: {error:#}");
    }
    apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(packages).run()
}

/// A command that runs as root, where that needs no password.
pub(super) fn as_root(program: impl AsRef<OsStr>) -> Result<Command> {
    if is_root()? {
        return Ok(command(program));
    }
    let mut sudo = command("sudo");
    sudo.arg("--non-interactive").arg(program);
    Ok(sudo)
}

pub(super) fn is_root() -> Result<bool> {
    Ok(command("id").arg("-u").read()? == "0")
}
