//! A virtual display, with Vulkan and OpenGL emulated on the CPU.

use anyhow::{Context, Result, ensure};

use super::system::apt_install;
use crate::shell::{Run, command};

const PACKAGES: &[&str] = &[
    "xvfb",
    "xdotool",
    // Vulkan.
    "libvulkan1",
    "mesa-vulkan-drivers",
    // OpenGL.
    "libegl1",
    "libegl-mesa0",
    "libgl1",
    "libgl1-mesa-dri",
    // What winit and macroquad load when they open a window.
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    // To build the example that reads gamepads.
    "libudev-dev",
    "pkgconf",
];

/// Installs whatever the window tests lack.
pub fn ensure() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the window tests run under Xvfb, which needs Linux");
    if which::which("dpkg-query").is_err() {
        eprintln!("note: this needs your system's counterparts of {}", PACKAGES.join(" "));
        return Ok(());
    }
    let known = command("dpkg-query").args(["-Wf", "${Package} ${db:Status-Status}\n"]).read()?;
    let installed: Vec<_> = known.lines().filter_map(|l| l.strip_suffix(" installed")).collect();
    let missing: Vec<_> = PACKAGES.iter().copied().filter(|p| !installed.contains(p)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    apt_install(&missing)
        .with_context(|| format!("run: sudo apt-get install {}", missing.join(" ")))
}
