//! Gives the shared library the name that it has in the package.
//!
//! Cargo cannot build it as `libgifreplay`, which is the core crate's name. A game records the name
//! inside the library, and asks for that file when it starts.

use std::env;

fn main() {
    let is = |variable, value| env::var(variable).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libgifreplay.dylib");
    } else if is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libgifreplay.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
