//! Godot, and what packs and unpacks its add-ons.

use std::path::PathBuf;

use anyhow::Result;

use super::{debian_root::DebianRoot, system::Program};

pub const ZIP: Program =
    Program { variable: "ZIP_PROGRAM", names: &["zip"], debian_package: "zip" };

pub const UNZIP: Program =
    Program { variable: "UNZIP_PROGRAM", names: &["unzip"], debian_package: "unzip" };

const PACKAGES: &[&str] = &[
    "godot",
    "godot-template-release",
    // Godot logs an error without it.
    "ca-certificates",
    // Godot's crash handler runs `addr2line`, and crashes too without it.
    "binutils",
    // OpenGL and Vulkan, on the CPU.
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libvulkan1",
    "mesa-vulkan-drivers",
];

/// A script that runs `godot`, or a game that it has exported, with the libraries that they need.
pub fn launcher() -> Result<PathBuf> {
    DebianRoot::testing(PACKAGES)?.launcher()
}
