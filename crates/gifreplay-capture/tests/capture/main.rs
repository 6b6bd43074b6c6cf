//! Every output is read back by ffprobe and ffmpeg, which must be on the `PATH`.

mod step;
mod stills;
mod support;
