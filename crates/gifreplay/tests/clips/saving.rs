use std::{fs, io::Write, path::Path, thread};

use gifreplay::{Destination, Error, GifOptions, PendingFile, Recorder, Result, Saved};
use tempfile::tempdir;

use crate::{decode, millis, names, numbered_clip, picture, record};

fn save(destination: impl Into<Destination>) -> Result<Saved> {
    numbered_clip(10.0, 3).save(destination, GifOptions::default()).wait()
}

fn frames_in(path: &Path) -> usize {
    decode(&fs::read(path).unwrap()).len()
}

#[test]
fn a_save_makes_its_folders_and_reports_the_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("my replays/week 1/boss.gif");
    let saving = numbered_clip(10.0, 3).save(&path, GifOptions::default());
    while !saving.is_finished() {
        thread::sleep(millis(1));
    }
    assert_eq!(saving.progress(), 1.0);
    let saved = saving.wait().unwrap();
    assert_eq!((saved.path(), frames_in(&path)), (path.as_path(), 3));
    assert_eq!(saved.summary().bytes(), fs::metadata(&path).unwrap().len());
}

#[test]
fn a_taken_name_is_numbered_unless_told_to_overwrite() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("boss.v2.gif");
    fs::write(&path, "precious").unwrap();
    assert_eq!(save(&path).unwrap().path(), folder.path().join("boss.v2_001.gif"));
    assert_eq!(save(&path).unwrap().path(), folder.path().join("boss.v2_002.gif"));
    assert_eq!(fs::read(&path).unwrap(), b"precious");

    assert_eq!(save(Destination::from(&path).overwrite(true)).unwrap().path(), path);
    assert_eq!((frames_in(&path), names(folder.path()).len()), (3, 3));
}

#[test]
fn saves_that_race_for_a_name_each_get_their_own() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("boss.gif");
    let clips: Vec<_> = (1..=12).map(|count| numbered_clip(10.0, count)).collect();
    let savings: Vec<_> =
        clips.iter().map(|clip| clip.save(&path, GifOptions::default())).collect();
    let saved: Vec<_> = savings.into_iter().map(|saving| saving.wait().unwrap()).collect();
    assert!(saved.iter().map(|saved| frames_in(saved.path())).eq(1..=12));
    assert_eq!(names(folder.path()).len(), 12);
}

#[test]
fn a_cancelled_save_leaves_nothing_and_can_be_done_again() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("boss.gif");
    fs::write(&path, "precious").unwrap();
    let destination = Destination::from(&path).overwrite(true);
    let clip = record(20.0, (0..200).map(|n| picture(8, 8, |x, y| [n, x as u8, y as u8])));
    // Minutes of work, so that it cannot end before it is cancelled.
    let saving = clip.with_width(2000).unwrap().save(destination.clone(), GifOptions::default());
    saving.cancel();
    assert!(matches!(saving.wait(), Err(Error::Cancelled)));
    assert_eq!(names(folder.path()), ["boss.gif"]);
    assert_eq!(fs::read(&path).unwrap(), b"precious");

    clip.save(destination, GifOptions::default()).wait().unwrap();
    assert_eq!(frames_in(&path), 200);
}

#[test]
fn a_failed_save_names_its_cause_and_leaves_nothing() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("boss.gif");
    let (clip, options) = (numbered_clip(10.0, 3), GifOptions::default);
    let empty = Recorder::new().clip().save(&path, options()).wait();
    assert!(matches!(empty, Err(Error::EmptyClip)));
    let mistyped = clip.save(&path, options().comment("{lvl}")).wait();
    assert!(matches!(mistyped, Err(Error::UnknownVariable { .. })));
    let capped = clip.save(&path, options().max_bytes(20)).wait();
    assert!(matches!(capped, Err(Error::CannotFit { .. })));
    assert_eq!(names(folder.path()), [""; 0]);
}

#[test]
fn a_path_that_cannot_be_a_file_is_an_error_that_names_it() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("file"), "precious").unwrap();
    let paths = ["file/boss.gif", "new/", ".", &"long".repeat(100)];
    for path in paths.map(|name| folder.path().join(name)) {
        let error = save(Destination::from(&path).overwrite(true)).unwrap_err();
        assert!(matches!(&error, Error::File { path: named, .. } if *named == path), "{error}");
    }
    assert_eq!(names(folder.path()), ["file"]);
}

#[test]
fn a_pending_file_has_no_name_until_it_is_committed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("boss.gif");
    let mut file = PendingFile::create(&path).unwrap();
    file.write_all(&[0; 100_000]).unwrap();
    assert!(!path.exists());
    drop(file);
    assert_eq!(names(folder.path()), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_saved_file_has_the_permissions_of_any_other() {
    let folder = tempdir().unwrap();
    let (plain, path) = (folder.path().join("plain"), folder.path().join("boss.gif"));
    fs::write(&plain, "").unwrap();
    save(&path).unwrap();
    let permissions = |path| fs::metadata(path).unwrap().permissions();
    assert_eq!(permissions(path), permissions(plain));
}

#[cfg(unix)]
#[test]
fn overwriting_follows_a_link_and_spares_what_is_not_a_file() {
    use std::os::unix::{fs::symlink, net::UnixListener};

    let folder = tempdir().unwrap();
    let [real, link, socket] = ["real.gif", "link.gif", "s.gif"].map(|n| folder.path().join(n));
    fs::write(&real, "old").unwrap();
    symlink(&real, &link).unwrap();
    save(Destination::from(&link).overwrite(true)).unwrap();
    assert!(link.is_symlink());
    assert_eq!(frames_in(&real), 3);

    let _listener = UnixListener::bind(&socket).unwrap();
    let error = save(Destination::from(&socket).overwrite(true)).unwrap_err();
    assert!(error.to_string().ends_with("it is not an ordinary file"), "{error}");
}

/// As a virus scanner does, with the new file or with the one that it replaces.
#[cfg(windows)]
#[test]
fn a_file_that_another_program_holds_open_for_a_moment() {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_ALL_BUT_DELETE: u32 = 3;
    for (overwrite, holds_old_file) in [(false, false), (true, false), (true, true)] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("boss.gif");
        std::fs::write(&path, "old").unwrap();
        let destination = gifreplay::Destination::from(&path).overwrite(overwrite);
        let mut file = gifreplay::PendingFile::create(destination).unwrap();
        std::io::Write::write_all(&mut file, b"new").unwrap();
        let held = if holds_old_file { &path } else { file.temporary_path() };
        let held = std::fs::File::options()
            .read(true)
            .share_mode(SHARE_ALL_BUT_DELETE)
            .open(held)
            .unwrap();
        let scanner = std::thread::spawn(move || {
            std::thread::sleep(crate::millis(300));
            drop(held);
        });
        assert_eq!(std::fs::read(file.commit().unwrap()).unwrap(), b"new");
        scanner.join().unwrap();
        assert_eq!(crate::names(folder.path()).len(), if overwrite { 1 } else { 2 });
    }
}
