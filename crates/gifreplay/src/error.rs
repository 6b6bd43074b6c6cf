//! The crate's one error type.

use std::{fmt::Display, io, path::PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// A width or a height is zero.
    #[error("the size {width}x{height} has a zero dimension")]
    #[non_exhaustive]
    ZeroDimension { width: u32, height: u32 },

    /// A size is past the [limits](crate::check_size).
    #[error(
        "the size {width}x{height} is past the limit of {max_side} pixels a side and {max_pixels} in all"
    )]
    #[non_exhaustive]
    TooLarge { width: u32, height: u32, max_side: u32, max_pixels: u64 },

    /// A pixel buffer holds fewer bytes than its size, format and stride need.
    #[error("the pixel buffer is too short: {width}x{height} needs {needed} bytes, not {actual}")]
    #[non_exhaustive]
    BufferTooShort { width: u32, height: u32, needed: u64, actual: usize },

    /// A stride is shorter than a row of pixels.
    #[error("the stride of {stride} bytes is shorter than a row of {row_bytes} bytes")]
    #[non_exhaustive]
    StrideTooSmall { stride: usize, row_bytes: usize },

    /// An option or argument is out of its range.
    #[error("invalid {name}: {reason}")]
    #[non_exhaustive]
    InvalidOption { name: &'static str, reason: String },

    /// The memory budget cannot hold one frame and the memory needed to pack it.
    #[error("the budget of {budget} bytes is too small for one frame: it needs {needed} bytes")]
    #[non_exhaustive]
    BudgetTooSmall { budget: u64, needed: u64 },

    /// There are no frames to read or export.
    #[error("the clip is empty: it has no frames")]
    EmptyClip,

    /// The clip has no marker of that name.
    #[error("the clip has no marker named {}; it has: {}", quoted(name), list(known))]
    #[non_exhaustive]
    UnknownMarker { name: String, known: Vec<String> },

    /// A template uses a variable that has no value.
    #[error("unknown template variable {}; the known ones are: {}", quoted(name), list(known))]
    #[non_exhaustive]
    UnknownVariable { name: String, known: Vec<String> },

    /// No quality, frame rate and resolution fit the size cap.
    #[error("the clip cannot fit in {max_bytes} bytes: the smallest possible is {smallest} bytes")]
    #[non_exhaustive]
    CannotFit { max_bytes: u64, smallest: u64 },

    /// An export needs more memory than its `limit`, or with no limit than the system will give.
    #[error("there is not enough memory: the export needs {} MB, {}", needed.div_ceil(1_000_000), refuser(*limit))]
    #[non_exhaustive]
    NotEnoughMemory { needed: u64, limit: Option<u64> },

    /// The caller cancelled the export.
    #[error("the export was cancelled")]
    Cancelled,

    /// The writer failed.
    #[error("cannot write the file: {0}")]
    Write(#[source] io::Error),

    /// A [`Format`](crate::format::Format) refused the clip, or failed to encode it.
    #[cfg(feature = "video")]
    #[error("cannot encode the video: {0}")]
    Format(String),

    /// A file or folder could not be made, written or renamed.
    #[error("cannot save {}: {source}", path.display())]
    #[non_exhaustive]
    File { path: PathBuf, source: io::Error },

    /// The system's file manager did not start.
    #[error("no file manager started: {source}")]
    #[non_exhaustive]
    NoFileManager { source: io::Error },

    /// A background thread could not start, or ended early.
    #[error("the {task} thread stopped: {reason}")]
    #[non_exhaustive]
    WorkerStopped { task: &'static str, reason: String },

    /// A frame in the buffer does not unpack. This is a fault in gifreplay or in the machine's memory.
    #[error("a buffered frame is damaged")]
    DamagedFrame,
}

impl Error {
    pub(crate) fn invalid(name: &'static str, reason: impl Display) -> Self {
        Self::InvalidOption { name, reason: reason.to_string() }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // A `PendingFile` wraps an error that has its path.
        #[cfg(feature = "native")]
        return error.downcast().unwrap_or_else(Self::Write);
        #[cfg(not(feature = "native"))]
        Self::Write(error)
    }
}

/// Like `{:?}`, whose Unicode tables would add 3 KB to the wasm download.
fn quoted(name: &str) -> String {
    let mut text = String::from('"');
    for next in name.chars() {
        if next.is_control() { text.extend(next.escape_default()) } else { text.push(next) }
    }
    text + "\""
}

fn refuser(limit: Option<u64>) -> String {
    match limit {
        Some(limit) => format!("and its limit is {} MB", limit / 1_000_000),
        None => "which the system will not give".into(),
    }
}

fn list(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
