//! Why a request gets no answer.

use hyper::StatusCode;

/// A status, and a sentence that the page shows.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self(status, reason.into())
    }
}
