//! Signals that arrive while the command waits on a silent pipe.

use std::{
    io::Write,
    process::{Command, Output, Stdio},
    sync::Arc,
};

use signal_hook::{consts::SIGHUP, flag::register_conditional_default};

use crate::harness::{Folder, noise};

/// Ten frames and half of another. Half a frame is more than a pipe holds, so once it is written
/// the command has dealt with the ten.
fn interrupt(folder: &Folder, command: &str, signal: &str) -> Output {
    // Under `nohup` the command would inherit an ignored SIGHUP. It does not inherit a handler.
    register_conditional_default(SIGHUP, Arc::new(true.into())).unwrap();
    let frames: Vec<_> = (0..11).flat_map(|number| [number, 0, 0, 255].repeat(640 * 360)).collect();
    let words = format!("{command} - --size 640x360 -o out.gif --json");
    let mut child = folder.start(&words, &frames[..frames.len() / 22 * 21]);
    let _still_open = child.stdin.take();
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    child.wait_with_output().unwrap()
}

#[test]
fn record_saves() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let gif = folder.result(interrupt(&folder, "record", signal));
        assert_eq!(gif.numbers(), crate::harness::each_lasting(0..10, 5));
        assert_eq!(folder.names(), ["out.gif"]);
    }
}

#[test]
fn encode_leaves_no_file() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let output = interrupt(&folder, "encode", signal);
        assert_eq!(output.stderr, b"error: interrupted; nothing was saved\n");
        assert_eq!((output.status.code(), folder.names().len()), (Some(130), 0));
    }
}

#[test]
fn even_a_kill_leaves_nothing_under_the_final_name() {
    let folder = Folder::new();
    assert_eq!(interrupt(&folder, "encode", "KILL").status.code(), None);
    assert!(!folder.path("out.gif").exists());
}

/// The command, run by a shell after `set_up`.
fn after(folder: &Folder, set_up: &str, words: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{set_up}; exec "$0" {words}"#), env!("CARGO_BIN_EXE_gifreplay")]);
    shell
        .current_dir(folder.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    shell
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let folder = Folder::new();
    let words = "encode - --size 640x360 -o out.gif --json";
    let mut child = after(&folder, r#"trap "" HUP"#, words).spawn().unwrap();
    for grey in [0, 99] {
        child.stdin.as_mut().unwrap().write_all(&vec![grey; 640 * 360 * 4]).unwrap();
        let kill = format!("kill -HUP {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
    assert_eq!(folder.result(child.wait_with_output().unwrap()).frames.len(), 2);
}

#[test]
fn a_limit_on_file_size_is_an_error_and_leaves_no_file() {
    let folder = Folder::new();
    folder.write("in.raw", &noise(64 * 64 * 4 * 9));
    for name in ["out.gif", "out.mp4", "out.avi"] {
        let words = format!("encode in.raw --size 64x64 -o {name}");
        let output = after(&folder, "ulimit -f 2", &words).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("File too large"), "{output:?}");
        assert_eq!((output.status.code(), folder.names()), (Some(1), vec!["in.raw".into()]));
    }
}
