//! Signals that arrive while the command waits on a silent pipe.

use std::process::{Command, Output};

use crate::harness::Folder;

/// Ten frames and half of another. Half a frame is more than a pipe holds, so once it is written
/// the command has dealt with the ten.
fn interrupt(folder: &Folder, command: &str, signal: &str) -> Output {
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
    for signal in ["INT", "TERM"] {
        let folder = Folder::new();
        let gif = folder.result(interrupt(&folder, "record", signal));
        assert_eq!(gif.numbers(), crate::harness::each_lasting(0..10, 5));
        assert_eq!(folder.names(), ["out.gif"]);
    }
}

#[test]
fn encode_leaves_no_file() {
    for signal in ["INT", "TERM"] {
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
