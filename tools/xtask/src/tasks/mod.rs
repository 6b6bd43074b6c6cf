//! One module a task. To add one, write its `run` and list it in [`TASKS`].

mod audit;
mod bench_web;
mod check_targets;
mod debian_testing;
mod dist;
mod fuzz;
mod lint;
mod newer_bevy;
mod pack;
mod pack_c;
mod pack_godot;
mod serve;
mod test;
mod test_bevy_web;
mod test_c;
mod test_decoders;
mod test_engines;
mod test_godot;
mod test_manual;
mod test_neon;
mod test_packages;
mod test_remote;
mod test_unsafe;
mod test_windows;
mod translations;

use anyhow::Result;

pub struct Task {
    pub name: &'static str,
    pub arguments: &'static str,
    pub summary: &'static str,
    pub run: fn(&[String]) -> Result<()>,
}

pub const TASKS: &[Task] = &[
    Task {
        name: "test",
        arguments: "[rust|node [ARGS]]",
        summary: "Run the tests, or one half with cargo's or Playwright's ARGS",
        run: test::run,
    },
    Task {
        name: "test-browsers",
        arguments: "[PLAYWRIGHT ARGS]",
        summary: "Use the npm package and the script tag in Chromium and Firefox",
        run: test::browsers,
    },
    Task {
        name: "test-engines",
        arguments: "[ARGS]",
        summary: "Lint and test the engine crates in real windows, with cargo's ARGS",
        run: test_engines::run,
    },
    Task {
        name: "test-godot",
        arguments: "[--all] [NAME]",
        summary: "Play the packed add-on in Godot; --all adds each renderer and an export",
        run: test_godot::run,
    },
    Task {
        name: "pack-godot",
        arguments: "[--host-only]",
        summary: "Build the Godot add-on's zip in target/godot",
        run: pack_godot::run,
    },
    Task {
        name: "translations",
        arguments: "",
        summary: "Write the overlay's texts as a gettext template, target/gifreplay.pot",
        run: translations::run,
    },
    Task {
        name: "bench-godot",
        arguments: "",
        summary: "Measure the add-on beside the usual GDScript method",
        run: test_godot::bench,
    },
    Task {
        name: "test-c",
        arguments: "[--games] [--release]",
        summary: "Use the C package under valgrind; also play its SDL and raylib games",
        run: test_c::run,
    },
    Task {
        name: "newer-bevy",
        arguments: "[--test]",
        summary: "Package and lint the plugin's version for Bevy 0.20, or test it",
        run: newer_bevy::run,
    },
    Task {
        name: "test-bevy-web",
        arguments: "[PLAYWRIGHT ARGS]",
        summary: "Build the Bevy example for the web, and play it in Chromium",
        run: test_bevy_web::run,
    },
    Task {
        name: "lint",
        arguments: "[rust|web|docs]",
        summary: "Run rustfmt, clippy, Prettier, ESLint, tsc, actionlint and a link check",
        run: lint::run,
    },
    Task {
        name: "test-decoders",
        arguments: "[NAME]",
        summary: "Play our GIFs in Chromium, ffmpeg and four more decoders",
        run: test_decoders::run,
    },
    Task {
        name: "test-packages",
        arguments: "[--engines]",
        summary: "Package the crates, and use them from outside the checkout",
        run: test_packages::run,
    },
    Task {
        name: "test-remote",
        arguments: "[PLAYWRIGHT ARGS]",
        summary: "Lint and test remote play, and play it in Chromium",
        run: test_remote::run,
    },
    Task {
        name: "bench-remote",
        arguments: "[PLAYWRIGHT ARGS]",
        summary: "Time remote play in Chromium, from an input to its picture",
        run: test_remote::bench,
    },
    Task {
        name: "test-windows",
        arguments: "[ARGS]",
        summary: "Run the tests as Windows programs under Wine, with cargo's ARGS",
        run: test_windows::run,
    },
    Task {
        name: "test-webkit",
        arguments: "[PLAYWRIGHT ARGS]",
        summary: "Use the npm package in WebKit, the engine of Safari",
        run: test::webkit,
    },
    Task {
        name: "test-neon",
        arguments: "[ARGS]",
        summary: "Run the core's tests on an emulated Arm, with cargo's ARGS",
        run: test_neon::run,
    },
    Task {
        name: "test-unsafe",
        arguments: "",
        summary: "Run the tests of unsafe code under AddressSanitizer, on nightly",
        run: test_unsafe::run,
    },
    Task {
        name: "check-targets",
        arguments: "",
        summary: "Check the oldest Rust, and Windows, macOS and aarch64",
        run: check_targets::run,
    },
    Task {
        name: "debian-testing",
        arguments: "[PKG...] [-- CMD]",
        summary: "Install packages in a root of Debian testing, and run a command there",
        run: debian_testing::run,
    },
    Task {
        name: "audit",
        arguments: "",
        summary: "Check licences, manifests and unused dependencies",
        run: audit::run,
    },
    Task {
        name: "test-manual",
        arguments: "[--engines]",
        summary: "Check that the last release's flags and Rust examples still work",
        run: test_manual::run,
    },
    Task {
        name: "fuzz",
        arguments: "SECONDS [TARGET...]",
        summary: "Fuzz each target for that long; also takes --seeded and --asan",
        run: fuzz::run,
    },
    Task {
        name: "dist",
        arguments: "[FOLDER FROM A MAC]",
        summary: "Build and check every download in target/dist",
        run: dist::run,
    },
    Task {
        name: "pack",
        arguments: "",
        summary: "Build the npm package's tarball in target/npm",
        run: pack::run,
    },
    Task {
        name: "pack-c",
        arguments: "[ARGS]",
        summary: "Build the C library's package in target/c, with cargo's ARGS",
        run: pack_c::run,
    },
    Task {
        name: "serve",
        arguments: "[VITE ARGS]",
        summary: "Serve the playable page in www",
        run: serve::run,
    },
    Task {
        name: "bench-web",
        arguments: "[OPTIONS] [CLIP.rgba]",
        summary: "Measure the npm package in Chromium (see --help)",
        run: bench_web::run,
    },
];
