//! `gifreplay encode`: streams the whole input into a file.

use std::time::Duration;

use anyhow::Result;
use gifreplay::{Filter, Frame, Image, scaled_side};

use crate::{
    args::{CommonArgs, PictureArgs},
    input::Input,
    interrupt::Interrupt,
    options::options,
    output::{self, FrameStream, Output},
    pacing::{Paced, PacedInput},
    progress::Progress,
    report::Report,
};

pub fn run(args: CommonArgs) -> Result<()> {
    let options = options(&args)?;
    output::check(&args)?;
    let CommonArgs { output: output_args, input, timing, picture, .. } = args;
    let mut interrupt = Interrupt::catch()?;
    let output = Output::create(&output_args)?;

    let writer = output.writer();
    let progress = Progress::new("Encoding");
    let shown = progress.clone();
    interrupt.run(move || {
        let max_fps = timing.fps.map_or(f64::INFINITY, |fps| fps / timing.speed);
        let input = PacedInput::new(Input::open(&input)?, timing, picture.crop, max_fps)?;
        let stream = writer.stream(options, input.fps() * timing.speed)?;
        let mut sink = Sink { stream, picture, speed: timing.speed };
        copy(input, &mut sink, &shown)?;
        shown.wait("Finishing");
        sink.stream.finish()
    })?;
    drop(progress);
    Report { saved: output.commit()?, buffer: None }.print(output_args.json)
}

fn copy(input: PacedInput, sink: &mut Sink, progress: &Progress) -> Result<()> {
    if !input.skips_frames() {
        return input.for_each(progress, |Paced { shown, end }| {
            shown.map_or(Ok(()), |(frame, start)| sink.push(frame, end - start))
        });
    }
    // The input may end between two ticks, so a frame waits until its length is known.
    let mut held: Option<(Image, Duration)> = None;
    let mut end = Duration::ZERO;
    input.for_each(progress, |paced| {
        end = paced.end;
        match (paced.shown, &mut held) {
            (Some((frame, start)), Some((image, since))) => {
                sink.push(image.as_frame(), start - *since)?;
                image.copy_from(frame);
                *since = start;
            }
            (Some((frame, start)), None) => held = Some((frame.to_image(), start)),
            (None, _) => {}
        }
        Ok(())
    })?;
    held.map_or(Ok(()), |(image, since)| sink.push(image.as_frame(), end - since))
}

/// Scales each frame in space and time on its way to the output.
struct Sink {
    stream: FrameStream,
    picture: PictureArgs,
    speed: f64,
}

impl Sink {
    fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        let (scaled, enlarged);
        let mut frame = frame;
        if let Some(width) = self.picture.width.filter(|&width| width != frame.width()) {
            let height = scaled_side(frame.height(), width, frame.width());
            scaled = frame.resized(width, height, self.picture.filter.into())?;
            frame = scaled.as_frame();
        }
        if let Some(times) = self.picture.enlarge {
            let (width, height) = (frame.width() * times, frame.height() * times);
            enlarged = frame.resized(width, height, Filter::Nearest)?;
            frame = enlarged.as_frame();
        }
        self.stream.push(frame, Duration::try_from_secs_f64(duration.as_secs_f64() / self.speed)?)
    }
}
