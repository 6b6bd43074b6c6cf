//! Exports a clip, at once or a step at a time.
//!
//! A *step* is about one frame's work, so that a caller without threads can interleave an export
//! with a game, show its progress and cancel it.

use std::{fmt, io::Write};

use super::{GifOptions, MAX_GIF_FPS, Step, Summary, pass::Pass, segment::Coding, size::Fit};
use crate::{
    clip::Clip,
    error::{Error, Result},
    ledger::Loan,
};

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
pub struct Export {
    state: ExportState,
    /// However slow the export, its frames must not cost the recording any history. Last, because
    /// they must be freed before they count against the recorder's budget again.
    loan: Option<Loan>,
}

enum ExportState {
    Plain(Box<Pass>),
    Fitted(Box<Fit>),
    #[cfg(feature = "video")]
    Video(Box<super::video::VideoExport>),
    #[cfg(feature = "instant-replay")]
    Still(Box<(Clip, GifOptions)>),
    Done(Summary),
    Failed,
}

impl ExportState {
    fn new(clip: &Clip, options: GifOptions, is_estimate: bool) -> Result<Self> {
        #[cfg(feature = "instant-replay")]
        if options.is_still {
            return Ok(Self::Still(Box::new((clip.clone(), options))));
        }
        #[cfg(feature = "video")]
        if let Some(format) = options.format {
            let video = super::video::VideoExport::new(format, clip, &options, is_estimate)?;
            return Ok(Self::Video(Box::new(video)));
        }
        let clip = options.framed(clip, false)?.blended_down_to(MAX_GIF_FPS)?;
        options.validate_for(&clip)?;
        Ok(if is_estimate || options.max_bytes.is_some() {
            Self::Fitted(Box::new(Fit::new(&clip, options, is_estimate)?))
        } else {
            Self::Plain(Box::new(Pass::new(&clip, &options, Coding::at(options.quality), false)?))
        })
    }
}

impl Export {
    pub(super) fn new(clip: &Clip, options: GifOptions, is_estimate: bool) -> Result<Self> {
        let state = ExportState::new(clip, options, is_estimate)?;
        Ok(Self { state, loan: (!is_estimate).then(|| clip.lend()) })
    }

    /// Does a little more, and writes any bytes that are ready. Pass the same writer every time.
    ///
    /// An error ends the export: later steps give [`Error::Cancelled`].
    pub fn step(&mut self, writer: &mut impl Write) -> Result<Step> {
        let step = match &mut self.state {
            ExportState::Plain(pass) => pass.step(writer),
            ExportState::Fitted(fit) => fit.step(writer),
            #[cfg(feature = "video")]
            ExportState::Video(video) => video.step(writer),
            #[cfg(feature = "instant-replay")]
            ExportState::Still(still) => {
                super::still::write(&still.0, &still.1, writer).map(Step::Done)
            }
            ExportState::Done(summary) => Ok(Step::Done(summary.clone())),
            ExportState::Failed => Err(Error::Cancelled),
        };
        match &step {
            Ok(Step::Working(_)) => return step,
            Ok(Step::Done(summary)) => self.state = ExportState::Done(summary.clone()),
            Err(_) => self.state = ExportState::Failed,
        }
        self.loan = None;
        step
    }

    /// Takes all the steps that are left. `report` hears the share that is done, and its error ends
    /// the export.
    pub fn finish(
        mut self,
        writer: &mut impl Write,
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Result<Summary> {
        loop {
            match self.step(writer)? {
                Step::Working(share) => report(share)?,
                Step::Done(summary) => return report(1.0).map(|()| summary),
            }
        }
    }
}

/// For a host whose workers share no memory, as a browser's do. Each codes a segment at a time with
/// [`code_segment`](crate::front_end::code_segment), while this export's own steps code others.
#[cfg(feature = "workers")]
impl Export {
    /// A segment for another worker, with its number, if there is one to spare now.
    pub fn lend_segment(&mut self) -> Result<Option<(usize, Vec<u8>)>> {
        self.pass().map_or(Ok(None), Pass::lend)
    }

    /// Takes what became of a lent segment. If that is empty, the export codes it after all.
    pub fn take_segment(&mut self, number: usize, coded: &[u8]) {
        self.pass().into_iter().for_each(|pass| pass.take_back(number, coded));
    }

    /// Whether steps will do nothing until a lent segment comes back.
    pub fn is_waiting(&mut self) -> bool {
        self.pass().is_some_and(|pass| pass.is_waiting)
    }

    fn pass(&mut self) -> Option<&mut Pass> {
        match &mut self.state {
            ExportState::Plain(pass) => Some(pass),
            ExportState::Fitted(fit) => fit.pass(),
            _ => None,
        }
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
        Export::new(self, options, false)
    }

    /// The same, but the export alone holds the frames, and so frees each one that it has passed.
    pub fn into_export(self, options: GifOptions) -> Result<Export> {
        self.export(options)
    }

    /// Writes the clip as a GIF, or in the options' video format, and returns when it is done.
    pub fn write_gif(&self, mut writer: impl Write, options: GifOptions) -> Result<Summary> {
        self.export(options)?.finish(&mut writer, &mut |_| Ok(()))
    }
}
