//! Every output is read back by ffprobe and ffmpeg, which must be on the `PATH`.

mod ffmpeg;
mod files;
mod live;
mod recording;
mod step;
mod stills;
mod support;
