//! The crate's one error type.

use crate::tape::{Refusal, Tape};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// The data is something else altogether.
    #[error("this is not a gifreplay tape")]
    NotATape,

    /// A later release wrote the tape.
    #[error("the tape is in format version {version}, and this build reads up to {supported}")]
    #[non_exhaustive]
    NewerVersion { version: u64, supported: u64 },

    /// The tape is cut short or corrupt. `intact` has the frames before the damage, ready to play.
    #[error("the tape is damaged after {} frames: {reason}", intact.frame_count())]
    #[non_exhaustive]
    Damaged { intact: Tape, reason: String },

    /// The tape is past a week, or 256 MB of memory. A later release may raise either.
    #[error(
        "the tape is past the limit of {} hours and {} bytes of memory",
        Tape::MAX_DURATION.as_secs() / 3600,
        Tape::MAX_MEMORY
    )]
    TooLarge,

    /// A sync point's or an event's data does not convert to or from the game's type.
    #[error("cannot convert the data of {name:?}: {reason}")]
    #[non_exhaustive]
    Data { name: String, reason: String },

    /// A sync point or an event was added before the recording's first frame.
    #[error("no frame has been recorded to add {name:?} to: advance the deck first")]
    #[non_exhaustive]
    NoFrame { name: String },
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::TooLarge => Self::TooLarge,
            Refusal::NoFrame { name } => Self::NoFrame { name },
        }
    }
}
