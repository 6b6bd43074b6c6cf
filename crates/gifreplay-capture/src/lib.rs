//! Perfect takes of a game: fixed-step recording to GIF, PNGs or video, a live H.264 stream,
//! screenshots and posters.
//!
//! A [`FixedStep`] gives the game its `dt`, and a [`Recording`] carries each frame to a [`Sink`] on
//! another thread.
//!
//! ```
//! use gifreplay::Frame;
//! use gifreplay_capture::{FixedStep, Recording, file_sink};
//! # let folder = tempfile::tempdir()?;
//! # let (path, mut game) = (folder.path().join("take.avi"), demo_game::Game::new(1));
//!
//! let mut step = FixedStep::new(60.0)?;
//! let mut recording = Recording::builder().fps(step.fps()).start(file_sink(&path)?)?;
//! for _ in 0..30 {
//!     game.update(game.autopilot(), step.advance());
//!     recording.push(Frame::rgba(&game.render(320, 180), 320, 180)?)?;
//! }
//! assert_eq!(recording.finish().wait()?.frames(), 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod ffmpeg;
mod formats;
mod job;
mod png_file;
mod recording;
mod sink;
mod step;
mod still;
mod y4m;

pub use error::{Error, Result};
pub use ffmpeg::{AccessUnit, Ffmpeg, FfmpegSink, LiveSink};
pub use formats::*;
pub use recording::{Finishing, Recorded, Recording, RecordingBuilder};
pub use sink::{Sink, Take};
pub use step::FixedStep;
pub use still::{Poster, SavingScreenshot, Screenshots, Tile};
