//! Saves a clip to a file on a background thread.
//!
//! The thread steps an export into a [`PendingFile`], and commits that only when the export is done.
//! So an error, a cancel or a panic leaves no file behind.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
};

use super::{Destination, PendingFile};
use crate::{Clip, Error, GifOptions, Result, Step, Summary};

impl Clip {
    /// Saves the clip on a background thread, and returns at once. It is a GIF, unless the options
    /// have a video format.
    ///
    /// The file appears whole or not at all, and replaces another only if the [`Destination`] says
    /// so. Any error comes from [`Saving::wait`], and the clip can then be saved again.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use gifreplay::{Frame, GifOptions, Recorder};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("replays/boss.gif");
    /// # let mut recorder = Recorder::new();
    /// # recorder.push(Frame::rgb(&[0; 3], 1, 1)?, Duration::ZERO)?;
    /// let saving = recorder.clip().last(Duration::from_secs(8)).save(&path, GifOptions::default());
    /// // The game goes on, and shows `saving.progress()` until `saving.is_finished()`.
    /// assert_eq!(saving.wait()?.path(), path);
    /// # Ok::<(), gifreplay::Error>(())
    /// ```
    pub fn save(&self, destination: impl Into<Destination>, options: GifOptions) -> Saving {
        let (clip, destination) = (self.clone(), destination.into());
        Saving::start(move |status| {
            let mut export = clip.export(options)?;
            // Now the export alone holds the frames, and frees each one that it has passed.
            drop(clip);
            write_file(destination, status, &mut |file| export.step(file))
        })
    }
}

/// A save in progress. If this is dropped the save goes on, for as long as the process does, so a
/// game that is quitting should [`wait`](Self::wait).
#[derive(Debug)]
#[must_use = "only `wait` tells whether the save worked"]
pub struct Saving {
    status: Arc<SaveStatus>,
    worker: Result<JoinHandle<Result<Saved>>>,
}

/// What the saving thread and its [`Saving`] tell each other.
#[derive(Debug, Default)]
struct SaveStatus {
    /// The share done, as the bits of an `f32`.
    progress: AtomicU32,
    cancelled: AtomicBool,
}

impl Saving {
    fn start(save: impl FnOnce(&SaveStatus) -> Result<Saved> + Send + 'static) -> Self {
        let status = Arc::new(SaveStatus::default());
        let shared = Arc::clone(&status);
        let worker = thread::Builder::new()
            .name("gifreplay-save".into())
            .spawn(move || save(&shared))
            .map_err(|error| stopped(error.to_string()));
        Self { status, worker }
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.status.progress.load(Relaxed))
    }

    /// Asks the save to stop, without waiting for it. Unless the file was already complete,
    /// [`wait`](Self::wait) gives [`Error::Cancelled`] and no file is left.
    pub fn cancel(&self) {
        self.status.cancelled.store(true, Relaxed);
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.worker.as_ref().map_or(true, JoinHandle::is_finished)
    }

    /// Blocks until the save has ended, and gives its result.
    pub fn wait(self) -> Result<Saved> {
        self.worker?.join().unwrap_or_else(|_| Err(stopped("it panicked".into())))
    }
}

/// A file that has been saved.
#[derive(Clone, Debug)]
pub struct Saved {
    path: PathBuf,
    summary: Summary,
}

impl Saved {
    /// Where it is, with the number that it was given if its name was taken.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its size, its length and what a size cap chose.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

/// Calls `step` until it has filled the file, and then commits that.
fn write_file(
    to: Destination,
    status: &SaveStatus,
    step: &mut dyn FnMut(&mut PendingFile) -> Result<Step>,
) -> Result<Saved> {
    let path = to.path().to_owned();
    let mut file = PendingFile::create(to)?;
    loop {
        let step = step(&mut file).map_err(|error| match error {
            Error::Write(source) => Error::File { path: path.clone(), source },
            other => other,
        })?;
        match step {
            _ if status.cancelled.load(Relaxed) => return Err(Error::Cancelled),
            Step::Working(progress) => status.progress.store(progress.to_bits(), Relaxed),
            Step::Done(summary) => {
                let path = file.commit()?;
                status.progress.store(1_f32.to_bits(), Relaxed);
                return Ok(Saved { path, summary });
            }
        }
    }
}

fn stopped(reason: String) -> Error {
    Error::WorkerStopped { task: "saving", reason }
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use super::*;

    #[test]
    fn a_dead_thread_fails_the_save_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("boss.gif");
        fs::write(&path, "precious").unwrap();
        let own_thread_dies = || panic!("a poisoned frame");
        let worker_dies = || Err(Error::WorkerStopped { task: "encoding", reason: String::new() });
        for end in [own_thread_dies, worker_dies] as [fn() -> Result<Step>; 2] {
            let to = Destination::from(&path).overwrite(true);
            let saving = Saving::start(move |status| {
                write_file(to, status, &mut |file| {
                    file.write_all(&[0; 100_000])?;
                    end()
                })
            });
            let error = saving.wait().unwrap_err();
            assert!(matches!(error, Error::WorkerStopped { .. }), "{error}");
            assert_eq!(fs::read(&path).unwrap(), b"precious");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
}
