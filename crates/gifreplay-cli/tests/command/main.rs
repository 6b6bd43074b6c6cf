//! The command from end to end, checked with the `gif` crate's decoder.

mod disks;
mod edits;
mod encode;
mod faults;
mod harness;
#[cfg(unix)]
mod interrupts;
mod lengths;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod mp4;
mod picture_input;
mod pipes;
mod png_input;
mod record;
mod sound;
mod video;
mod video_input;
mod y4m_input;
