//! Saves that meet a full disk, a kill, or a folder that is locked or gone. Most need a process
//! of their own, so this test program runs itself as the game.

use std::{
    env, fs,
    io::Write,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Stdio},
    thread,
};

use gifreplay::{Destination, Error, GifOptions, PendingFile};
use tempfile::{TempDir, tempdir};

use crate::{millis, names, picture, recorder};

const GAME: [&str; 4] = ["disk_faults::game", "--exact", "--ignored", "--nocapture"];
const NOBODY: u32 = 65_534;

/// Saves over `boss.gif`, prints the error, and records another frame.
#[test]
#[ignore = "the other tests here run it"]
fn game() {
    let Ok(width) = env::var("SAVE_WIDTH") else { return };
    let mut recorder = recorder(20.0);
    let frame = |n: u64| picture(16, 16, |x, y| [(x * y * 37) as u8, (x * 91) as u8, n as u8]);
    for n in 0..200 {
        recorder.push(frame(n).as_frame(), millis(n * 50)).unwrap();
    }
    let clip = recorder.clip().with_width(width.parse().unwrap()).unwrap();
    let saving = clip.save(Destination::from("boss.gif").overwrite(true), GifOptions::default());
    println!("{}", saving.wait().unwrap_err());
    recorder.push(frame(0).as_frame(), millis(10_000)).unwrap();
    assert_eq!(recorder.clip().frame_count(), 201);
}

fn with_old_replay() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("boss.gif"), "precious").unwrap();
    folder
}

#[track_caller]
fn assert_save_fails(game: &mut Command, folder: &Path, cause: &str) {
    let output = game.args(GAME).env("SAVE_WIDTH", "16").current_dir(folder).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    assert!(printed.contains(&format!("cannot save boss.gif: {cause}")), "{printed}");
    assert_eq!(names(folder), ["boss.gif"]);
    assert_eq!(fs::read(folder.join("boss.gif")).unwrap(), b"precious");
}

#[test]
fn a_full_disk() {
    // A limit on file size fails a write as a full disk does.
    for blocks in [0, 20] {
        let mut game = Command::new("sh");
        game.args(["-c", &format!(r#"trap "" XFSZ; ulimit -f {blocks}; exec "$0" "$@""#)]);
        game.arg(env::current_exe().unwrap());
        assert_save_fails(&mut game, with_old_replay().path(), "File too large");
    }
}

#[test]
fn a_read_only_folder() {
    let (folder, programs) = (with_old_replay(), tempdir().unwrap());
    let set_mode = |folder: &TempDir, mode| {
        fs::set_permissions(folder, fs::Permissions::from_mode(mode)).unwrap();
    };
    // Root may write anywhere, so it runs a copy of the game as another user. The copy is made by
    // another process: a program cannot start while a thread's child has it open for writing.
    let copy = programs.path().join("game");
    assert!(
        Command::new("cp").arg(env::current_exe().unwrap()).arg(&copy).status().unwrap().success()
    );
    let mut game = Command::new(copy);
    if fs::metadata(&folder).unwrap().uid() == 0 {
        game.uid(NOBODY);
    }
    set_mode(&programs, 0o755);
    set_mode(&folder, 0o555);
    assert_save_fails(&mut game, folder.path(), "Permission denied");
    set_mode(&folder, 0o755);
}

#[test]
fn a_kill_during_a_save() {
    let folder = with_old_replay();
    let mut game = Command::new(env::current_exe().unwrap());
    // Wide enough to take many seconds.
    game.args(GAME).env("SAVE_WIDTH", "600").current_dir(&folder).stdout(Stdio::null());
    let mut game = game.spawn().unwrap();
    let is_half_written = |name: &String| {
        name != "boss.gif" && fs::metadata(folder.path().join(name)).unwrap().len() > 0
    };
    while !names(folder.path()).iter().any(is_half_written) {
        assert_eq!(game.try_wait().unwrap(), None);
        thread::sleep(millis(2));
    }
    game.kill().unwrap();
    game.wait().unwrap();
    assert_eq!(fs::read(folder.path().join("boss.gif")).unwrap(), b"precious");
    assert!(matches!(&names(folder.path())[..], [hidden, _] if hidden.starts_with(".gifreplay-")));
}

#[test]
fn a_folder_that_is_removed_during_a_save() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("replays/boss.gif");
    let mut file = PendingFile::create(&path).unwrap();
    file.write_all(b"GIF89a").unwrap();
    fs::remove_dir_all(folder.path().join("replays")).unwrap();
    let error = file.commit().unwrap_err();
    assert!(matches!(&error, Error::File { path: named, .. } if *named == path));
    assert!(error.to_string().contains("No such file or directory"), "{error}");
}
