//! The ways to link the library, each tried with `examples/minimal.c`.

use std::{collections::BTreeSet, fs, path::Path, process::Command, time::Duration};

use tempfile::TempDir;
use window_test::Gif;

use crate::rig::{Program, package, run};

#[test]
#[ignore = "run by `cargo xtask test-c`"]
fn pkg_config_links_either_library() {
    for (library, is_shared) in [("gifreplay", true), ("gifreplay-static", false)] {
        let program = Program::build(&package().join("examples/minimal.c"), library);
        assert_eq!(program.run(), "saved replay.gif\n");
        assert_is_the_ball(&program.file("replay.gif"));
        assert_eq!(needs_shared_library(&program.path()), is_shared);
    }
}

#[test]
#[ignore = "run by `cargo xtask test-c`"]
fn cmake_links_either_library_from_a_package_that_was_moved() {
    let home = TempDir::new().unwrap();
    let (moved, build) = (home.path().join("third party"), home.path().join("build"));
    run(Command::new("cp").arg("-R").arg(package()).arg(&moved));
    let prefix = format!("-DCMAKE_PREFIX_PATH={}", moved.display());
    run(Command::new("cmake")
        .arg(prefix)
        .arg("-S")
        .arg(moved.join("examples"))
        .arg("-B")
        .arg(&build));
    for (name, is_shared) in [("minimal", false), ("minimal-shared", true)] {
        run(Command::new("cmake").arg("--build").arg(&build).args(["--target", name]));
        let mut program = Command::new(build.join(name));
        run(program.current_dir(&home).env("HOME", home.path()).env_remove("LD_LIBRARY_PATH"));
        assert_is_the_ball(&home.path().join("replay.gif"));
        assert_eq!(needs_shared_library(&build.join(name)), is_shared);
        fs::remove_file(home.path().join("replay.gif")).unwrap();
    }
}

#[test]
#[ignore = "run by `cargo xtask test-c`"]
fn the_shared_library_exports_just_the_headers_functions() {
    let mut nm = Command::new("nm");
    nm.args(["--dynamic", "--defined-only", "--just-symbols"]);
    let exported = run(nm.arg(package().join("lib/libgifreplay.so")));
    let header =
        run(Command::new("cc").args(["-E", "-P"]).arg(package().join("include/gifreplay.h")));
    let declared = header.split(['*', ' ']).filter_map(|word| Some(word.split_once('(')?.0));
    let declared = declared.filter(|name| name.starts_with("gifreplay_") && !name.ends_with(')'));
    assert_eq!(BTreeSet::from_iter(exported.lines()), BTreeSet::from_iter(declared));
}

fn needs_shared_library(program: &Path) -> bool {
    run(Command::new("readelf").arg("--dynamic").arg(program)).contains("[libgifreplay.so]")
}

#[track_caller]
fn assert_is_the_ball(path: &Path) {
    let gif = Gif::open(path);
    assert_eq!((gif.frames.len(), gif.duration), (60, Duration::from_secs(3)));
    // Where `draw` has the ball after one second, and after one and a half.
    assert_eq!(gif.frames[0].pixel(115, 162), [255, 200, 60]);
    assert_eq!(gif.frames[10].pixel(25, 50), [255, 200, 60]);
    assert_eq!(gif.frames[10].pixel(115, 162), [20, 84, 141]);
}
