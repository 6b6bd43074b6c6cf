//! Exporting a clip, at once or a step at a time.

use std::{fmt, io::Write};

use super::{GifOptions, Summary, pass::Pass, quality::Quality, size::Fit};
use crate::{
    clip::Clip,
    error::{Error, Result},
};

/// Where an export stands after a step.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// There is more to do. The share done rises from 0 towards 1.
    Working(f32),
    /// The whole file has been written.
    Done(Summary),
}

/// An export that the caller drives, about a frame at a time. Drop it to cancel.
///
/// ```
/// # use gifreplay::{Clip, GifOptions, Result, Step};
/// fn export(clip: &Clip) -> Result<Vec<u8>> {
///     let mut gif = Vec::new();
///     let mut export = clip.export(GifOptions::default())?;
///     while let Step::Working(done) = export.step(&mut gif)? {
///         println!("{:.0}%", done * 100.0);
///     }
///     Ok(gif)
/// }
/// ```
pub struct Export(State);

enum State {
    Plain(Box<Pass>),
    Capped(Box<Fit>),
    Done(Summary),
    Failed,
}

impl Export {
    /// Does a little more, and writes any bytes that are ready. Pass the same writer every time.
    ///
    /// An error ends the export: later steps give [`Error::Cancelled`].
    pub fn step(&mut self, writer: &mut impl Write) -> Result<Step> {
        let step = match &mut self.0 {
            State::Plain(pass) => pass.step(writer),
            State::Capped(fit) => fit.step(writer),
            State::Done(summary) => Ok(Step::Done(summary.clone())),
            State::Failed => Err(Error::Cancelled),
        };
        match &step {
            Ok(Step::Working(_)) => {}
            Ok(Step::Done(summary)) => self.0 = State::Done(summary.clone()),
            Err(_) => self.0 = State::Failed,
        }
        step
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").finish_non_exhaustive()
    }
}

impl Clip {
    /// Starts an export that the caller drives with [`Export::step`].
    pub fn export(&self, options: GifOptions) -> Result<Export> {
        self.check_export(&options)?;
        Ok(Export(match options.max_bytes {
            Some(cap) => State::Capped(Box::new(Fit::new(self, options, cap)?)),
            None => State::Plain(Box::new(Pass::new(self.clone(), &options, Quality::Callers)?)),
        }))
    }

    /// Writes the clip as a GIF, and returns when it is done.
    pub fn write_gif(&self, mut writer: impl Write, options: GifOptions) -> Result<Summary> {
        let mut export = self.export(options)?;
        loop {
            if let Step::Done(summary) = export.step(&mut writer)? {
                return Ok(summary);
            }
        }
    }

    pub(in crate::export) fn check_export(&self, options: &GifOptions) -> Result<()> {
        options.validate()?;
        if self.is_empty() { Err(Error::EmptyClip) } else { Ok(()) }
    }
}
