//! The crate's one error type.

use std::{fmt::Display, io, net::SocketAddr};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message is one line that names the cause. Nothing that a viewer does is
/// an error for the game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// An option is out of its range.
    #[error("invalid {name}: {reason}")]
    #[non_exhaustive]
    InvalidOption { name: &'static str, reason: String },

    /// The address is taken, or is not this machine's.
    #[error("cannot listen on {address}: {source}")]
    #[non_exhaustive]
    Listen { address: SocketAddr, source: io::Error },

    /// The encoder could not start, or failed.
    #[error("cannot encode the stream: {0}")]
    Encoder(#[from] gifreplay_capture::Error),

    /// The network's thread could not start, or has ended.
    #[error("remote play has stopped: {reason}")]
    #[non_exhaustive]
    Stopped { reason: String },
}

impl Error {
    pub(crate) fn invalid(name: &'static str, reason: impl Display) -> Self {
        Self::InvalidOption { name, reason: reason.to_string() }
    }

    pub(crate) fn stopped(reason: impl Display) -> Self {
        Self::Stopped { reason: reason.to_string() }
    }
}
