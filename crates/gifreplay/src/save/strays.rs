//! Temporary files, and the removal of those that a killed program has left behind.
//!
//! A file that is being written is claimed in a way that the system undoes when its program ends: by a
//! lock, or on Windows by being open. So one that nobody claims is a stray.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::Path,
};

use tempfile::TempPath;

const PREFIX: &str = ".gifreplay-";
const SUFFIX: &str = ".tmp";

/// A new hidden file in `folder`, which is claimed for as long as it is open.
pub(super) fn temporary_in(folder: &Path) -> io::Result<(File, TempPath)> {
    // `tempfile` would let only the owner read the file, so it is opened here as any other is.
    let made = tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, claim_new);
    Ok(made?.into_parts())
}

fn claim_new(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    if cfg!(windows) {
        // A lock there would stop ffmpeg from filling the file.
        return Ok(file);
    }
    // Another program may have swept it away before the lock. This error asks for another name.
    let is_lost = matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists();
    if is_lost { Err(ErrorKind::AlreadyExists.into()) } else { Ok(file) }
}

/// Removes the strays in `folder`, and in its subfolders down to `depth`. Any that resist are left.
pub(crate) fn sweep(folder: &Path, depth: usize) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let is_ours =
            name.to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        match entry.file_type() {
            Ok(kind) if kind.is_dir() && depth > 0 => sweep(&path, depth - 1),
            Ok(kind) if kind.is_file() && is_ours => _ = remove_unless_claimed(&path),
            _ => {}
        }
    }
}

#[cfg(not(windows))]
fn remove_unless_claimed(path: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    file.try_lock()?;
    fs::remove_file(path)
}

#[cfg(windows)]
fn remove_unless_claimed(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    // Sharing nothing, this fails while anyone else has it open.
    drop(File::options().read(true).share_mode(0).open(path)?);
    fs::remove_file(path)
}
