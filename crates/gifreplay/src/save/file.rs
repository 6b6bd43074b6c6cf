//! Writes a file so that it appears whole or not at all, and never replaces another by accident.
//!
//! The bytes go to a temporary file in the destination's folder. To *commit* it is to rename it, which
//! the system does in one step.

use std::{
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write},
    path::{self, Path, PathBuf},
};

use tempfile::TempPath;

use super::{rename, strays};
use crate::error::{Error, Result};

/// Where to save a file. Any path converts into one that never overwrites: if `boss.gif` exists,
/// the file becomes `boss_001.gif`, then `boss_002.gif`.
///
/// ```
/// let latest = gifreplay::Destination::from("replays/latest.gif").overwrite(true);
/// ```
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    overwrite: bool,
}

impl Destination {
    /// Whether to replace a file of that name, in place of numbering the new one.
    #[must_use]
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Moves a finished file here. Returns the number that was added to its name, or 0 for none.
    fn fill_from(&self, mut temporary: TempPath) -> io::Result<u64> {
        let mut number = 0;
        if self.overwrite {
            rename::replacing(&temporary, &self.path)?;
        } else {
            while !rename::if_free(&temporary, &self.numbered(number))? {
                number += 1;
            }
        }
        temporary.disable_cleanup(true);
        Ok(number)
    }

    /// The path itself for 0, and otherwise the path with `number` before its extension.
    fn numbered(&self, number: u64) -> PathBuf {
        if number == 0 {
            return self.path.clone();
        }
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_{number:03}"));
        if let Some(extension) = self.path.extension() {
            name.push(".");
            name.push(extension);
        }
        self.path.with_file_name(name)
    }
}

impl<P: AsRef<Path>> From<P> for Destination {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), overwrite: false }
    }
}

/// A file that gets its name only on [`commit`](Self::commit). Until then it is a hidden file in
/// the same folder, which dropping removes. If its program is killed, the next one in that folder removes
/// it. Writes are buffered.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
///
/// let mut file = gifreplay::PendingFile::create(&path)?;
/// file.write_all(b"whole")?;
/// assert!(!path.exists());
/// assert_eq!(file.commit()?, path);
/// # Ok::<(), gifreplay::Error>(())
/// ```
#[derive(Debug)]
pub struct PendingFile {
    // Before `temporary`, so that it is closed first: Windows cannot remove an open file.
    file: BufWriter<File>,
    temporary: TempPath,
    destination: Destination,
    /// The absolute path, which survives a change of the working folder.
    target: Destination,
}

impl PendingFile {
    /// Starts a file, making any missing folders.
    pub fn create(destination: impl Into<Destination>) -> Result<Self> {
        let destination = destination.into();
        let path = destination.path.clone();
        Self::open(destination).map_err(|source| Error::File { path, source })
    }

    fn open(destination: Destination) -> io::Result<Self> {
        let path = resolve(&destination)?;
        let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        strays::sweep(folder, 0);
        let (file, temporary) = strays::temporary_in(folder)?;
        let target = Destination { path, overwrite: destination.overwrite };
        Ok(Self { file: BufWriter::new(file), temporary, destination, target })
    }

    /// Where the file is until it is committed, so that another program can fill it.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    /// Converted to our own error, this becomes an [`Error::File`] again.
    fn naming(&self, source: io::Error) -> io::Error {
        io::Error::new(source.kind(), Error::File { path: self.destination.path.clone(), source })
    }

    /// Gives the file its name in one step, and returns that name.
    pub fn commit(self) -> Result<PathBuf> {
        let Self { file, temporary, destination, target } = self;
        let flushed = file.into_inner().map_err(io::IntoInnerError::into_error);
        // It stays open, and so claimed, until it has its name.
        match flushed.and_then(|_claim| target.fill_from(temporary)) {
            Ok(number) => Ok(destination.numbered(number)),
            Err(source) => Err(Error::File { path: destination.path, source }),
        }
    }
}

/// The absolute path to write, refusing what a file must not replace.
fn resolve(destination: &Destination) -> io::Result<PathBuf> {
    let path: &Path = &destination.path;
    if path.to_string_lossy().ends_with(path::is_separator) {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder; add a file name"));
    }
    match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => {
            Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder; add a file name"))
        }
        Ok(existing) if !existing.is_file() => {
            Err(io::Error::new(ErrorKind::InvalidInput, "it is not an ordinary file"))
        }
        // Replace what a link points to, and keep the link. Some Windows drives cannot canonicalize.
        Ok(_) if destination.overwrite && path.is_symlink() => fs::canonicalize(path),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => path::absolute(path),
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| self.naming(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|error| self.naming(error))
    }
}

impl Seek for PendingFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position).map_err(|error| self.naming(error))
    }
}
