//! Tells the shared source which release of Bevy it is built for.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(bevy_0_20)");
    println!("cargo::rustc-cfg=bevy_0_20");
    println!("cargo::rerun-if-changed=build.rs");
}
