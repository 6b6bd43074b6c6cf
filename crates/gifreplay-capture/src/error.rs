//! The crate's one error type.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// A frame, a watermark, a clip or a GIF's options were refused by `gifreplay`.
    #[error(transparent)]
    Core(gifreplay::Error),

    /// An option or argument is out of its range.
    #[error("invalid {name}: {reason}")]
    #[non_exhaustive]
    InvalidOption { name: &'static str, reason: String },

    /// A file or folder could not be made, written or renamed.
    #[error("cannot save {}: {source}", path.display())]
    #[non_exhaustive]
    File { path: PathBuf, source: io::Error },

    /// A poster was stitched before it had every tile.
    #[error("the poster has no tile in column {column}, row {row}")]
    #[non_exhaustive]
    MissingTile { column: u32, row: u32 },

    /// ffmpeg is not installed, or cannot be run.
    #[error("cannot start {} (is ffmpeg installed?): {source}", program.display())]
    #[non_exhaustive]
    FfmpegMissing { program: PathBuf, source: io::Error },

    /// ffmpeg ended early, failed or stopped responding. `stderr` is the last that it said.
    #[error("ffmpeg {reason}{}{stderr}", if stderr.is_empty() { "" } else { ": " })]
    #[non_exhaustive]
    Ffmpeg { reason: String, stderr: String },

    /// A recording was finished before its first frame.
    #[error("the recording has no frames")]
    NoFrames,

    /// The caller cancelled the recording.
    #[error("the recording was cancelled")]
    Cancelled,

    /// A background thread could not start or panicked, or its error has been returned before.
    #[error("the capture has stopped: {reason}")]
    #[non_exhaustive]
    Stopped { reason: String },

    /// The error of a sink from outside this crate.
    #[error(transparent)]
    Custom(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn invalid(name: &'static str, reason: impl Display) -> Self {
        Self::InvalidOption { name, reason: reason.to_string() }
    }

    pub(crate) fn stopped(reason: impl Display) -> Self {
        Self::Stopped { reason: reason.to_string() }
    }

    /// For `map_err`.
    pub(crate) fn saving(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File { path: path.to_owned(), source }
    }
}

/// A fault that both crates know has one variant here, so that a caller matches it once.
impl From<gifreplay::Error> for Error {
    fn from(error: gifreplay::Error) -> Self {
        match error {
            gifreplay::Error::File { path, source, .. } => Self::File { path, source },
            gifreplay::Error::InvalidOption { name, reason, .. } => {
                Self::InvalidOption { name, reason }
            }
            gifreplay::Error::WorkerStopped { reason, .. } => Self::Stopped { reason },
            gifreplay::Error::Cancelled => Self::Cancelled,
            other => Self::Core(other),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        gifreplay::Error::from(error).into()
    }
}
