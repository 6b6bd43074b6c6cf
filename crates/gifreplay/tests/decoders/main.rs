//! Six decoders that we did not write must show the same pixels and timing as the `gif` crate.
//! `cargo xtask test-decoders` installs them and runs this.

mod samples;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use gifreplay::MAX_SIDE;

use crate::samples::{Played, Sample, samples};

/// Debian's ImageMagick is set to refuse anything wider.
const MAGICK_MAX_WIDTH: u32 = 16_000;
/// Chromium shows a wider GIF, but cannot give a script its frames.
const CHROMIUM_MAX_WIDTH: u32 = 32_767;

#[test]
#[ignore = "run by `cargo xtask test-decoders`"]
fn chromium() {
    check_player(CHROMIUM_MAX_WIDTH, |_| with_script(Command::new("node"), "chromium.js"));
}

#[test]
#[ignore = "run by `cargo xtask test-decoders`"]
fn pillow() {
    check_player(MAX_SIDE, |_| with_script(tool("PYTHON"), "pillow.py"));
}

#[test]
#[ignore = "run by `cargo xtask test-decoders`"]
fn java_image_io() {
    check_player(MAX_SIDE, |_| with_script(tool("JAVA"), "Player.java"));
}

#[test]
#[ignore = "run by `cargo xtask test-decoders`"]
fn giflib() {
    check_player(MAX_SIDE, |folder| {
        let player = folder.join("player");
        output(with_script(Command::new("cc"), "giflib.c").args(["-lgif", "-o"]).arg(&player));
        Command::new(player)
    });
}

#[test]
#[ignore = "run by `cargo xtask test-decoders`"]
fn ffmpeg() {
    check_each(MAX_SIDE, |gif| {
        let decode = |how: &str| {
            output(tool("FFMPEG").args(["-v", "error", "-i"]).arg(gif).args(how.split(' ')))
        };
        // Each line of this list is: stream, two times, duration, size, checksum.
        let packets = String::from_utf8(decode("-c copy -f framecrc -")).unwrap();
        assert!(packets.contains("#tb 0: 1/100"));
        let lines = packets.lines().filter(|line| !line.starts_with('#'));
        Played {
            delays: numbers(&lines.filter_map(|l| l.split(',').nth(3)).collect::<String>()),
            rgba: decode("-fps_mode passthrough -f rawvideo -pix_fmt rgba -"),
        }
    });
}

#[test]
#[ignore = "run by `cargo xtask test-decoders`"]
fn image_magick() {
    check_each(MAGICK_MAX_WIDTH, |gif| {
        let decode = |how: &[&str]| output(tool("MAGICK").arg(gif).args(how));
        Played {
            delays: numbers(&String::from_utf8(decode(&["-format", "%T ", "info:"])).unwrap()),
            rgba: decode(&["-coalesce", "-depth", "8", "rgba:-"]),
        }
    });
}

/// For a program in `players/`. It takes every GIF at once, and beside each `NAME` it writes the
/// whole pictures to `NAME.rgba` and the delays in centiseconds to `NAME.delays`.
fn check_player(max_width: u32, player: impl Fn(&Path) -> Command) {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = samples(max_width).map(|sample| write(sample, folder.path())).collect();
    output(player(folder.path()).args(&paths));
    for (sample, path) in samples(max_width).zip(&paths) {
        sample.assert_played_as(&Played {
            rgba: fs::read(path.with_extension("gif.rgba")).unwrap(),
            delays: numbers(&fs::read_to_string(path.with_extension("gif.delays")).unwrap()),
        });
    }
}

fn check_each(max_width: u32, play: impl Fn(&Path) -> Played) {
    let folder = tempfile::tempdir().unwrap();
    for sample in samples(max_width) {
        sample.assert_played_as(&play(&write(sample, folder.path())));
    }
}

fn write(sample: &Sample, folder: &Path) -> PathBuf {
    let path = folder.join(format!("{}.gif", sample.name));
    fs::write(&path, &sample.gif).unwrap();
    path
}

fn tool(variable: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")))
}

fn with_script(mut command: Command, name: &str) -> Command {
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/decoders/players").join(name));
    command
}

/// A warning is a failure too: it means that the decoder had to forgive something.
fn output(command: &mut Command) -> Vec<u8> {
    let output = command.env_remove("JAVA_TOOL_OPTIONS").output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaint.is_empty(), "{command:?}: {complaint}");
    output.stdout
}

fn numbers(text: &str) -> Vec<u16> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}
