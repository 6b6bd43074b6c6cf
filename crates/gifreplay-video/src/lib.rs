#![doc = include_str!("../README.md")]
//!
//! | To | Start at |
//! |---|---|
//! | Save a clip, or estimate its size | [`Mp4`] |
//! | Write a file from frames as they come | [`Mp4Writer`] |
//! | Send frames over a network | [`LiveEncoder`] |

mod aac;
mod export;
mod h264;
mod live;
mod mp4;
mod size;
mod video_track;
mod worker;
mod writer;

pub use export::Mp4;
pub use live::{LiveEncoder, LiveFrame};
pub use writer::Mp4Writer;

fn failed(cause: impl std::fmt::Display) -> gifreplay::Error {
    gifreplay::Error::Format(cause.to_string())
}
