//! Saves a clip to a file on a background thread.
//!
//! The thread steps an export into a [`PendingFile`], and commits that only when the export is done.
//! So an error, a cancel or a panic leaves no file behind.

use std::path::{Path, PathBuf};

use super::{Destination, PendingFile};
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{Draft, GifOptions, Step, Summary},
    task::{Progress, Task, finishing_at_exit},
};

/// A save in progress. If this is dropped the save goes on, and the program's `exit` waits for it.
pub type Saving = Task<Saved>;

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
    ///
    /// Missing folders are made, and a folder, a device or a pipe under the name is an error. A dropped [`Saving`]
    /// goes on, and `exit` waits for it.
    pub fn save(&self, destination: impl Into<Destination>, options: GifOptions) -> Saving {
        let mut step = steps_of_save(Draft::new(self.clone(), options), destination.into());
        let save = move |progress: &Progress| loop {
            if let Some(saved) = step(progress)? {
                return Ok(saved);
            }
        };
        Task::spawn("saving", finishing_at_exit(save))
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

/// Does about a frame's work at each call. Nothing is opened or read before the first.
pub(crate) fn steps_of_save(
    draft: Draft,
    to: Destination,
) -> impl FnMut(&Progress) -> Result<Option<Saved>> + Send {
    let (mut draft, mut running) = (Some(draft), None);
    move |progress| {
        if let Some(draft) = draft.take() {
            draft.begin(Some(to.path()))?;
            running = Some((draft, PendingFile::create(to.clone())?));
        }
        let (draft, mut file) = running.take().ok_or(Error::Cancelled)?;
        match draft.step(&mut file)? {
            Step::Working(share) => progress.report(share)?,
            Step::Done(summary) => {
                progress.report(1.0)?;
                return Ok(Some(Saved { path: file.commit()?, summary }));
            }
        }
        running = Some((draft, file));
        Ok(None)
    }
}
