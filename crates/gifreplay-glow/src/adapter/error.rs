//! Why a capture failed.

/// Why a capture failed. What was recorded before can still be saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The context has no fences or framebuffer blits, or is WebGL's.
    #[error("recording needs OpenGL 3.2 or OpenGL ES 3.0, outside a browser: this is {0}")]
    UnsupportedVersion(String),

    /// The source is a float framebuffer, which this version's blits would make too dark or too bright.
    #[error(
        "recording a float framebuffer needs OpenGL 4.4, and this is {0}: capture an 8-bit one"
    )]
    UnsupportedFloatSource(String),

    /// The source cannot be read.
    #[error("the framebuffer is incomplete, or has no colour buffer to read")]
    Unreadable,

    /// The source's size is past any framebuffer's.
    #[error("the size {width}x{height} is too large for a framebuffer")]
    #[non_exhaustive]
    #[allow(missing_docs, reason = "the message explains the fields")]
    TooLarge { width: u32, height: u32 },

    /// The driver refused a resource, as it does once the context is lost or out of memory.
    #[error("OpenGL failed ({0}): if the context was lost, make a new Readback for the new one")]
    Driver(String),

    /// The recorder refused the frame.
    #[error(transparent)]
    Recorder(#[from] gifreplay::Error),
}
