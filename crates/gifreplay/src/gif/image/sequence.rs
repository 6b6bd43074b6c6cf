//! Makes a job of each frame in turn, and links it to the earlier jobs that it depends on.

use std::{mem, sync::Arc};

use super::{
    analysis::Window,
    global::GlobalTable,
    job::{Job, Scratch},
    repair::AuditIn,
    screen::{Screen, ScreenIn, screen_channel},
    source::Source,
    tuning::Tuning,
};
use crate::channel::channel;

/// The frames from an audit to its repair, and so between audits. The repairing job waits for the
/// auditing one to end, so about this many jobs can run at once. An error that just misses one
/// audit lasts twice this long.
const AUDIT_FRAMES: usize = 3;

/// How an image is shown.
#[derive(Clone, Copy)]
pub struct Showing {
    pub centiseconds: u64,
    /// How many of the game's frames it stands for. Identical ones in a row are one image.
    pub frames: usize,
    /// Whether the next image is of the same frame, and only repairs this one.
    pub is_repeated: bool,
}

impl Default for Showing {
    fn default() -> Self {
        Self { centiseconds: 0, frames: 1, is_repeated: false }
    }
}

/// The jobs of one file.
pub struct Sequence {
    pub tuning: Tuning,
    /// The first frame sets it.
    global: Option<Arc<GlobalTable>>,
    screen: Option<ScreenIn>,
    /// The audit that no job has taken yet, and how many frames have been shown since.
    audit: Option<(AuditIn, usize)>,
    /// Whether the next image repeats the last one's frame.
    repeats: bool,
}

impl Sequence {
    pub fn new(tuning: Tuning) -> Self {
        Self { tuning, global: None, screen: None, audit: None, repeats: false }
    }

    pub fn global_table(&self) -> Option<&GlobalTable> {
        self.global.as_deref()
    }

    /// Adds the frame's new colours to the global table, if they all fit.
    pub fn grow_global_table(&mut self, frame: &Source) {
        let grown = self.global_table().and_then(|global| global.grown(frame, &self.tuning));
        self.global = grown.map(Arc::new).or(self.global.take());
    }

    /// The job for the next image. `later` are the frames after `frame`, as far as they are known.
    pub fn next(
        &mut self,
        frame: &Arc<Source>,
        showing: Showing,
        later: &[Arc<Source>],
        scratch: &mut Scratch,
    ) -> Job {
        let window = if mem::replace(&mut self.repeats, showing.is_repeated) {
            Window::repeat(frame)
        } else {
            if let Some((audit, _)) = &mut self.audit {
                audit.skip(&frame.changed);
            }
            Window::new(frame, self.screen.is_none(), showing.centiseconds, later)
        };
        let (tuning, is_first) = (self.tuning, self.global.is_none());
        let global = Arc::clone(self.global.get_or_insert_with(|| {
            Arc::new(GlobalTable::new(&window, &tuning, scratch.level, &mut scratch.histogram))
        }));
        // An image cannot make a pixel clear again. Only erasing the image before it can. The last
        // image is erased too, since some players start a loop on the screen that it leaves.
        let is_erased = window.frame.image.has_alpha
            && !showing.is_repeated
            && later.first().is_none_or(|next| window.frame.is_uncovered_by(next));
        let (to, next_screen) = screen_channel();
        let screen = Screen { from: self.screen.replace(next_screen), to };

        // An image that stays for long is audited itself, or its errors would outlast the next one too.
        let is_long = showing.frames >= AUDIT_FRAMES || showing.is_repeated || window.is_repeat();
        let is_due = |age: usize| age >= AUDIT_FRAMES || is_long;
        let audit_in = self.audit.take_if(|(_, age)| is_due(*age)).map(|(audit, _)| audit);
        let mut audit_out = None;
        let (_, age) = self.audit.get_or_insert_with(|| {
            let (sender, receiver) = channel();
            audit_out = Some(sender);
            (AuditIn::new(receiver, window.frame.image.pixels.len()), 0)
        });
        *age += showing.frames;
        if is_erased {
            (self.screen, self.audit, audit_out) = (None, None, None);
        }
        Job { window, tuning, global, screen, audit_in, audit_out, is_first, is_erased }
    }
}
