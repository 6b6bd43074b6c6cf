//! A virtual display, with Vulkan and OpenGL emulated on the CPU.

use anyhow::{Result, ensure};

use super::system::ensure_packages;

pub const PACKAGES: &[&str] = &[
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
    ensure_packages(PACKAGES)
}
