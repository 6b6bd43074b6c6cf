//! Tells a GPU adapter what to read back, so that it finds the pixel grid with no logic of its own.
//!
//! A GPU shrinks a frame before it is read, which would hide the grid. So a few times a second the
//! adapter also reads two *probes*: some whole rows, and some whole columns. Until the first look at a
//! size of frame has arrived, frames are read whole.

use std::time::Duration;

use super::{Capture, Recorder, Ticket};
use crate::{
    error::Result,
    frame::{Axis, Filter, Frame, Kernel, Size, spread},
    grid::{LINES, Sampling, TIME_BETWEEN_LOOKS, Target},
    lock::lock,
};

/// A part of a frame to scale on the GPU and read back. See [`Recorder::reads`].
#[derive(Debug)]
#[must_use = "a capture is lost unless its read is submitted"]
pub struct GpuRead {
    area: [u32; 4],
    size: Size,
    filter: Filter,
    purpose: Purpose,
}

/// What a [`GpuRead`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadKind {
    /// Some whole rows, in which to look for the pixel grid.
    Rows,
    /// The same, of columns.
    Columns,
    /// A frame of the recording.
    Capture,
}

#[derive(Debug)]
enum Purpose {
    /// Probes of a frame of this size.
    Rows(Size),
    Columns(Size, Duration),
    /// With no target, the recorder looks for the grid in the pixels that it is given.
    Capture(Ticket, Option<Target>),
}

impl GpuRead {
    /// The x, y, width and height of the part, from the frame's top left.
    pub fn area(&self) -> [u32; 4] {
        self.area
    }

    /// The size to scale that part to. It is never larger than the part.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// How to scale it. A smooth scaling may read nothing outside the area that a pixel covers.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// What it is for. Each kind keeps its size from frame to frame, so its buffers can be used again.
    pub fn kind(&self) -> ReadKind {
        match self.purpose {
            Purpose::Rows(..) => ReadKind::Rows,
            Purpose::Columns(..) => ReadKind::Columns,
            Purpose::Capture(..) => ReadKind::Capture,
        }
    }

    /// Whether it is a capture of pixel art, which a wider filter would blur.
    pub fn is_pixel_art(&self) -> bool {
        matches!(self.purpose, Purpose::Capture(_, Some(target)) if target.origin.art.is_some())
    }
}

/// What a recorder remembers of its reads.
#[derive(Default)]
pub(super) struct Probing {
    source: Size,
    /// Whether the last capture had another size than the one before it.
    is_resizing: bool,
    next_probe: Duration,
    turn: u32,
}

impl Recorder {
    /// Claims the capture at `time`, if one is due, for a frame of this size that is on the GPU.
    /// Scale and read back each of the results, and [submit](Self::submit_read) them in order.
    pub fn reads(&mut self, time: Duration, width: u32, height: u32) -> Vec<GpuRead> {
        let Some(ticket) = self.ticket(time) else { return Vec::new() };
        let (source, now, rules) = ((width.max(1), height.max(1)), ticket.0.time, self.rules());
        let whole = |size, filter, purpose| GpuRead {
            area: [0, 0, source.0, source.1],
            size,
            filter,
            purpose,
        };
        let is_new_size = std::mem::replace(&mut self.probing.source, source) != source;
        let is_dragged =
            std::mem::replace(&mut self.probing.is_resizing, is_new_size) && is_new_size;
        let smooth_size = rules.smooth_size(source);
        if rules.max_width.is_some() || smooth_size == source {
            return vec![whole(smooth_size, self.filter(), Purpose::Capture(ticket, None))];
        }
        let (sampling, is_known) = {
            let finder = lock(&self.finder);
            (finder.sampling(source, &rules), finder.knows(source))
        };
        let Some((area, size, filter)) = on_gpu(&sampling).filter(|_| is_known || is_dragged)
        else {
            return vec![whole(source, Filter::Nearest, Purpose::Capture(ticket, None))];
        };
        let mut reads = Vec::with_capacity(3);
        if now >= self.probing.next_probe {
            self.probing.next_probe = now.saturating_add(TIME_BETWEEN_LOOKS);
            self.probing.turn = self.probing.turn.wrapping_add(1);
            let [(left, width, columns), (top, height, rows)] = [source.0, source.1].map(|len| {
                let (first, spacing, _) = spread(len, LINES, self.probing.turn);
                // One fewer than fit, so that every turn has room for as many.
                let count = (len / spacing - 1).max(1);
                (first, count * spacing, count)
            });
            let probe =
                |area, size, purpose| GpuRead { area, size, filter: Filter::Nearest, purpose };
            reads.push(probe([0, top, source.0, height], (source.0, rows), Purpose::Rows(source)));
            let purpose = Purpose::Columns(source, now);
            reads.push(probe([left, 0, width, source.1], (columns, source.1), purpose));
        }
        let purpose = Purpose::Capture(ticket, Some(sampling.target()));
        reads.push(GpuRead { area, size, filter, purpose });
        reads
    }

    /// Gives the pixels of one of this recorder's [`reads`](Self::reads). A capture may be larger than
    /// was asked, and the recorder then finishes the scaling. Fails as [`push`](Self::push) does.
    pub fn submit_read(&mut self, read: GpuRead, frame: Frame<'_>) -> Result<Capture> {
        match read.purpose {
            Purpose::Rows(source) => lock(&self.finder).see_rows(frame, source, &self.rules()),
            Purpose::Columns(source, time) => {
                lock(&self.finder).see_columns(frame, source, &self.rules(), time);
            }
            Purpose::Capture(ticket, target) => return self.submit_as(ticket, frame, target),
        }
        Ok(Capture::Skipped)
    }

    /// In place of [`submit_read`](Self::submit_read), for a capture that is no longer wanted. The time
    /// until the next one that is submitted is left out, as a pause is.
    pub fn discard_read(&mut self, read: GpuRead) {
        self.has_gap |= read.kind() == ReadKind::Capture;
    }
}

/// The area, size and filter that do what `sampling` says. `None` if a GPU cannot.
fn on_gpu(sampling: &Sampling) -> Option<([u32; 4], Size, Filter)> {
    let (is_art, source) = (sampling.origin.art.is_some(), sampling.origin.source);
    let side = |Axis { start, length, to, kernel }: Axis, len: u32| {
        let [first, end] = [start, start + length].map(|at| (at.round() as u32).min(len));
        // An area on whole pixels is off by up to half a pixel, which a narrow cell has no room for.
        let is_rounded = start.fract() != 0.0 || length.fract() != 0.0;
        // Only the recorder's own filter removes scanlines.
        let to = if matches!(kernel, Kernel::Areas(2..)) { len } else { to };
        (!is_rounded || length / f64::from(to) > 2.2).then_some((first, end - first, to))
    };
    let [across, down] = sampling.axes;
    let ((x, width, columns), (y, height, rows)) = (side(across, source.0)?, side(down, source.1)?);
    let averages =
        matches!(across.kernel, Kernel::Areas(_)) && (!is_art || sampling.has_fine_detail);
    let filter = if averages { Filter::Smooth } else { Filter::Nearest };
    Some(([x, y, width, height], (columns, rows), filter))
}
