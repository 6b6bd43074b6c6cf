//! Renames that work on every system and kind of disk.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::Path,
    thread,
    time::Duration,
};

use tempfile::TempPath;

/// Windows' codes for a file that another program has open: access denied, and a sharing violation.
const IN_USE: [i32; 2] = [5, 32];
/// Virus scanners, indexers and cloud drives open each new file for a moment.
const TRIES_IN_USE: u32 = 40;
const PAUSE: Duration = Duration::from_millis(50);

pub(super) fn replacing(from: &Path, to: &Path) -> io::Result<()> {
    let is_in_use = |error: &io::Error| {
        cfg!(windows) && IN_USE.iter().any(|&code| error.raw_os_error() == Some(code))
    };
    for _ in 1..TRIES_IN_USE {
        match fs::rename(from, to) {
            Err(error) if is_in_use(&error) => thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Returns whether the name was free. Two saves can never get the same one.
pub(super) fn if_free(from: &Path, to: &Path) -> io::Result<bool> {
    let mut path = TempPath::try_from_path(from)?;
    path.disable_cleanup(true);
    match path.persist_noclobber(to) {
        Ok(()) => Ok(true),
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        // exFAT and many shared folders have no such rename, and on Windows it takes no long path.
        Err(_) => by_claiming(from, to),
    }
}

/// Takes the name with an empty file, which the finished one then replaces.
fn by_claiming(from: &Path, to: &Path) -> io::Result<bool> {
    match File::create_new(to) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
        claim => drop(claim?),
    }
    replacing(from, to).map(|()| true).inspect_err(|_| _ = fs::remove_file(to))
}
