//! Every output is read back by ffprobe and ffmpeg, which must be on the `PATH`.

mod ffmpeg;
mod files;
mod live;
mod recording;
#[path = "../../examples/trailer/run.rs"]
mod run;
#[path = "../../examples/trailer/shoot.rs"]
mod shoot;
mod step;
mod stills;
mod support;
mod trailer;
