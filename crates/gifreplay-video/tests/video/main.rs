//! Our MP4s and live streams, read back by ffmpeg.

mod caps;
mod footage;
mod live;
mod pictures;
mod player;
mod saving;
mod sound;
