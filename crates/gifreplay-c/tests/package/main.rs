//! The package, used from C and C++ as a game would use it. `cargo xtask test-c` packs it, installs
//! the compilers and valgrind, and runs these tests.

#![cfg(target_os = "linux")]

mod games;
mod library;
mod linking;
mod release;
mod rig;
