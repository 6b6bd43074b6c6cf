//! Takes a format's steps, and gives its result in the terms that a GIF's has.

use std::{
    io::Write,
    sync::{Mutex, PoisonError},
};

use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{Forecast, Format, FormatOptions, FormatSteps, GifOptions, Step, Summary},
    frame::{Size, even_size},
};

pub struct VideoExport {
    /// The mutex is never locked. It makes an export `Sync`, whatever its steps are.
    steps: Mutex<FormatSteps>,
    /// The size and the frames of the clip that was asked for.
    asked: (Size, usize),
    options: FormatOptions,
    is_estimate: bool,
}

impl VideoExport {
    pub fn new(
        format: Format,
        clip: &Clip,
        options: &GifOptions,
        is_estimate: bool,
    ) -> Result<Self> {
        let options = options.for_format()?;
        let clip = options.framed(clip)?;
        let start = if is_estimate { format.estimate } else { format.export };
        let steps = Mutex::new(start(options.within_site_limits(&clip)?, options.clone())?);
        Ok(Self { steps, asked: outline(&clip), options, is_estimate })
    }

    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        let step = self.steps.get_mut().unwrap_or_else(PoisonError::into_inner)(out)?;
        let Step::Done(summary) = step else { return Ok(step) };
        match self.options.max_bytes() {
            Some(max_bytes) if summary.bytes > max_bytes && !self.is_estimate => {
                Err(Error::CannotFit { max_bytes, smallest: summary.bytes })
            }
            _ => {
                let lowered = Forecast { bytes: 0, ..self.options.shortfall(self.asked, &summary) };
                Ok(Step::Done(Summary { lowered, ..summary }))
            }
        }
    }
}

fn outline(clip: &Clip) -> (Size, usize) {
    (even_size(clip.width(), clip.height()), clip.frame_count())
}

impl FormatOptions {
    /// How the `expected` file falls short of the clip that was `asked` for.
    pub fn forecast(&self, asked: &Clip, expected: &Summary) -> Forecast {
        self.shortfall(outline(asked), expected)
    }

    fn shortfall(&self, (asked_size, frames): (Size, usize), expected: &Summary) -> Forecast {
        let size = (expected.width, expected.height);
        Forecast {
            bytes: expected.bytes,
            size: (size != asked_size).then_some(size),
            fps: (expected.frames < frames && self.max_bytes().is_some()).then(|| expected.fps()),
            quality: expected.quality.filter(|_| expected.quality != self.quality()),
        }
    }
}
