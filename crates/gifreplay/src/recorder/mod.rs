//! Turns the frames and timestamps of a running game into a rolling buffer.
//!
//! A frame that is recorded is a *capture*. The `timeline` decides when one is due. The game's thread
//! then copies its pixels into the `queue` (`threaded`), and on another thread the packing `worker`
//! scales them, *packs* (compresses) them and stores them in the buffer's *ring* of frames. The `plan`
//! says how much of the memory budget each of these may take. Without the `native` feature there is no
//! queue, and the worker runs inside `push`. A frame that is on a GPU comes through `gpu`.

mod builder;
mod cadence;
mod gpu;
mod plan;
#[cfg(feature = "native")]
mod queue;
#[cfg(all(feature = "native", feature = "instant-replay", not(target_family = "wasm")))]
pub(crate) mod snapshot;
#[cfg(feature = "video")]
mod sound;
mod stats;
#[cfg(feature = "native")]
mod threaded;
mod timeline;
mod worker;

use std::{
    fmt,
    sync::{Arc, Mutex},
    time::Duration,
};

pub use builder::{RecorderBuilder, WhenBusy};
pub use cadence::even_rate;
pub use gpu::{GpuRead, ReadKind};
pub use stats::{Capture, Stats};

#[cfg(feature = "native")]
use self::threaded::ThreadedPacking as Packing;
#[cfg(not(feature = "native"))]
use self::worker::InlinePacking as Packing;
use self::{
    gpu::Probing,
    plan::MemoryPlan,
    timeline::Timeline,
    worker::{Order, SharedFinder, SharedRing},
};
use crate::{
    buffer::{Moment, Ring},
    clip::Clip,
    error::Result,
    frame::{Alpha, Frame, FrameLayout},
    grid::{Rules, Target},
    lock::lock,
};

/// Keeps the last seconds of a game, compressed, within a memory budget.
///
/// ```
/// use std::time::Duration;
/// use gifreplay::{Frame, Recorder};
///
/// let mut recorder = Recorder::builder().seconds(30).budget_mb(150).build()?;
/// # let (pixels, elapsed) = (vec![0; 64 * 36 * 4], Duration::ZERO);
/// // Every frame. Nearly free when no capture is due.
/// recorder.push(Frame::rgba(&pixels, 64, 36)?, elapsed)?;
/// // On a key press. Recording goes on.
/// let clip = recorder.clip().last(Duration::from_secs(8));
/// assert_eq!(clip.frame_count(), 1);
/// # Ok::<(), gifreplay::Error>(())
/// ```
///
/// Times come from any clock of the game's. A pause, a jump backwards or a long gap becomes one
/// frame interval.
///
/// The newest frame lasts one interval too, so 100 frames at 20 fps last 5 s.
///
/// | Call | For | On the game's thread |
/// |---|---|---|
/// | `push` | Pixels that are in memory now | One copy when a capture is due |
/// | `hand_over` | A `Vec<u8>` that the game draws afresh each frame | No copy: it is swapped for a used one |
/// | `ticket`, then `submit` | Pixels that arrive some frames later | One copy |
/// | `reads`, then `submit_read` | A frame on a GPU, which scales what the recorder asks for | One small copy, and four times a second a look at 64 lines |
///
/// Once the first frame of a size has been taken, the first three allocate nothing on the game's thread.
///
/// With the `native` feature, a thread scales and packs frames behind a queue of two to four. When that is full, a
/// frame is dropped and counted in [`Stats::shed_frames`]. Without the feature, `push` does the packing.
pub struct Recorder {
    settings: RecorderBuilder,
    timeline: Timeline,
    #[cfg(feature = "video")]
    listener: crate::sound::Listener,
    ring: SharedRing,
    packing: Packing,
    finder: SharedFinder,
    art_scale: Option<f64>,
    probing: Probing,
    /// A minimised window sends frames that are one pixel wide or high. Until a larger one has come they
    /// are recorded, since they may be all that there is.
    was_shown: bool,
    /// The plan for the size of the latest frame.
    plan: Option<MemoryPlan>,
    /// The time of the latest capture whose pixels have arrived.
    last_submitted: Duration,
    /// Tickets up to this time were taken before the last `clear`.
    cleared_at: Duration,
    /// Captures that were lost because a later one was submitted first.
    out_of_order: u64,
    /// The time since the latest capture that arrived is to be left out, as a long gap is.
    has_gap: bool,
}

/// A capture's place in time, for pixels that arrive later. See [`Recorder::ticket`].
#[derive(Debug)]
#[must_use = "the capture is lost unless the ticket is submitted"]
pub struct Ticket(Moment);

impl RecorderBuilder {
    /// Makes the recorder, or names the setting that is out of range.
    pub fn build(self) -> Result<Recorder> {
        self.validate()?;
        Ok(Recorder::with_settings(self))
    }
}

impl Recorder {
    /// A recorder of the last 30 s, at about 20 fps, within 150 MB.
    pub fn new() -> Self {
        Self::with_settings(RecorderBuilder::default())
    }

    /// Starts from the settings of [`new`](Self::new).
    pub fn builder() -> RecorderBuilder {
        RecorderBuilder::default()
    }

    fn with_settings(settings: RecorderBuilder) -> Self {
        let ring = Arc::new(Mutex::new(Ring::new(settings.budget, settings.max_age())));
        let finder = SharedFinder::default();
        Self {
            timeline: Timeline::new(&settings),
            #[cfg(feature = "video")]
            listener: Default::default(),
            packing: Packing::new(ring.clone(), finder.clone(), &settings),
            finder,
            art_scale: None,
            probing: Probing::default(),
            was_shown: false,
            ring,
            settings,
            plan: None,
            last_submitted: Duration::ZERO,
            cleared_at: Duration::ZERO,
            out_of_order: 0,
            has_gap: false,
        }
    }

    /// Offers the frame that the game drew at `time`. If a capture is due, it is copied.
    ///
    /// Fails if the budget is too small for frames of this size, or the packing thread has died.
    /// What was recorded before can still be saved.
    #[inline]
    pub fn push(&mut self, frame: Frame<'_>, time: Duration) -> Result<Capture> {
        self.ticket(time).map_or(Ok(Capture::Skipped), |ticket| self.submit(ticket, frame))
    }

    /// Like [`push`](Self::push) with no copy: the recorder may keep `pixels`, and leave in its
    /// place a used buffer of the same length, whose contents the game must draw over.
    ///
    /// Unless the result is [`Capture::Taken`], `pixels` is untouched.
    pub fn hand_over(
        &mut self,
        pixels: &mut Vec<u8>,
        layout: FrameLayout,
        time: Duration,
    ) -> Result<Capture> {
        let frame = layout.frame(pixels)?;
        let Some(Ticket(moment)) = self.ticket(time) else { return Ok(Capture::Skipped) };
        match self.admit(frame, pixels.capacity(), moment, None)? {
            Some((plan, order)) => self.packing.swap(pixels, layout, &plan, order),
            None => Ok(Capture::Skipped),
        }
    }

    /// Whether a frame at `time` would be captured, so that the game can skip reading its pixels.
    #[inline]
    pub fn is_due(&self, time: Duration) -> bool {
        self.timeline.is_due(time)
    }

    /// Claims the capture at `time`, if one is due. Its pixels can be [submitted](Self::submit)
    /// some frames later, as a GPU readback is, and still keep this time.
    #[inline]
    pub fn ticket(&mut self, time: Duration) -> Option<Ticket> {
        #[cfg(feature = "video")]
        return self.capture_with_sound(time).map(Ticket);
        #[cfg(not(feature = "video"))]
        self.timeline.capture(time).map(Ticket)
    }

    /// Gives the pixels for one of this recorder's tickets. Submit tickets in the order that they
    /// were taken: one that a later one has overtaken is dropped. Fails as [`push`](Self::push) does.
    pub fn submit(&mut self, ticket: Ticket, frame: Frame<'_>) -> Result<Capture> {
        self.submit_as(ticket, frame, None)
    }

    fn submit_as(
        &mut self,
        Ticket(moment): Ticket,
        frame: Frame<'_>,
        target: Option<Target>,
    ) -> Result<Capture> {
        if moment.time <= self.cleared_at || moment.time > self.timeline.now() {
            return Ok(Capture::Skipped);
        }
        if moment.time <= self.last_submitted {
            self.out_of_order += 1;
            return Ok(Capture::Dropped);
        }
        match self.admit(frame, frame.row_bytes() * frame.height() as usize, moment, target)? {
            Some((plan, order)) => self.packing.copy(frame, &plan, order),
            None => Ok(Capture::Skipped),
        }
    }

    /// Says that the game is pixel art, and how many of a frame's pixels one of its own is wide. The
    /// recorder finds most art by itself, and what it sees wins. This is for an engine that knows.
    pub fn set_art_scale(&mut self, scale: Option<f64>) {
        self.art_scale = scale.filter(|scale| (0.99..=1000.0).contains(scale));
    }

    /// Says how long ago the game made the frame that it offers next, if a render thread draws behind
    /// it. Otherwise the sound would be early by that much. At most a second counts. It holds until it
    /// is set again, and does nothing without the `video` feature.
    #[cfg_attr(not(feature = "video"), expect(unused_variables))]
    pub fn set_render_delay(&mut self, delay: Duration) {
        #[cfg(feature = "video")]
        self.listener.set_render_delay(delay);
    }

    /// The size at which a smooth frame is kept. To keep pixel art exact too, a game that scales on the
    /// GPU uses [`reads`](Self::reads).
    pub fn capture_size(&self, width: u32, height: u32) -> (u32, u32) {
        self.rules().smooth_size((width, height))
    }

    /// How frames are scaled to their [`capture_size`](Self::capture_size).
    pub fn filter(&self) -> crate::Filter {
        self.settings.filter.unwrap_or_default()
    }

    /// Says that the last frame is still on screen at `time`, for a game that draws only when something
    /// changes. However long that goes on, it is not left out as a gap.
    pub fn hold(&mut self, time: Duration) {
        self.timeline.hold(time);
    }

    /// Stops capturing until [`resume`](Self::resume). The time between is left out.
    pub fn pause(&mut self) {
        self.timeline.set_paused(true);
        // A long pause would overwrite the last frame's sound in its queue.
        #[cfg(feature = "video")]
        lock(&self.ring).push_sound_tail();
    }

    /// Captures again after a [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.timeline.set_paused(false);
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.timeline.is_paused()
    }

    /// Forgets every frame, marker and open ticket, and frees their memory. Clips keep their frames.
    pub fn clear(&mut self) {
        self.release_working_memory();
        lock(&self.ring).clear();
        self.cleared_at = self.timeline.now();
        self.timeline.restart();
    }

    /// Captures a second. At the default, the true rate is one nearby that divides the game's own.
    pub fn fps(&self) -> f64 {
        self.settings.fps
    }

    /// Changes the rate from now on. Frames in the buffer keep their times.
    pub fn set_fps(&mut self, fps: impl Into<f64>) -> Result<()> {
        let fps = fps.into();
        self.settings.clone().fps(fps).validate()?;
        self.settings.fps = fps;
        self.timeline.set_fps(fps);
        Ok(())
    }

    /// The most history that is kept.
    pub fn seconds(&self) -> f64 {
        self.settings.seconds
    }

    /// Changes how much history is kept, evicting at once what is now too old.
    pub fn set_seconds(&mut self, seconds: impl Into<f64>) -> Result<()> {
        let settings = self.settings.clone().seconds(seconds);
        settings.validate()?;
        lock(&self.ring).set_max_age(settings.max_age());
        self.settings = settings;
        Ok(())
    }

    /// All the memory that the recorder may use.
    pub fn budget_bytes(&self) -> u64 {
        self.settings.budget
    }

    /// Changes the budget, evicting at once if it must. A budget that is too small for the frames
    /// being recorded is refused, and nothing changes.
    pub fn set_budget_bytes(&mut self, budget: u64) -> Result<()> {
        if budget == self.settings.budget {
            return Ok(());
        }
        let settings = self.settings.clone().budget_bytes(budget);
        (self.plan, self.settings) = (self.plan_under(&settings)?, settings);
        self.release_working_memory();
        lock(&self.ring).set_budget(budget);
        crate::ledger::return_free_memory();
        Ok(())
    }

    /// Whether [`set_budget_bytes`](Self::set_budget_bytes) would take this.
    #[cfg(feature = "instant-replay")]
    pub(crate) fn check_budget(&self, budget: u64) -> Result<()> {
        self.plan_under(&self.settings.clone().budget_bytes(budget)).map(drop)
    }

    /// Names the latest capture, for [`Clip::around`]. A marker leaves the buffer with its frame,
    /// and only the newest thousand are kept, within a 64th of the budget.
    pub fn mark(&mut self, name: impl AsRef<str>) {
        lock(&self.ring).mark(self.timeline.marker_time(self.cleared_at), name.as_ref());
    }

    /// What the buffer holds now. Never waits for the queue.
    pub fn stats(&self) -> Stats {
        let ring = lock(&self.ring);
        let mut frames = ring.frames();
        Stats {
            bytes: ring.bytes(),
            working_bytes: ring.working_bytes(),
            clip_bytes: ring.clip_bytes(),
            export_bytes: ring.export_bytes(),
            frames: frames.len(),
            duration: frames.next().map_or(Duration::ZERO, |(start, _)| ring.end() - start),
            dropped_frames: self.packing.shed() + ring.refused + self.out_of_order,
            shed_frames: self.packing.shed(),
        }
    }

    /// Waits for the few queued frames to be packed. Fails if the packing thread has died.
    pub fn flush(&self) -> Result<()> {
        self.packing.flush()
    }

    /// A snapshot of the buffer, after a [`flush`](Self::flush). It shares the frames' memory,
    /// which counts against the budget until the clip is dropped.
    pub fn clip(&self) -> Clip {
        // If the thread has died, `push` says so, and what it did pack is still worth saving.
        let _ = self.flush();
        Clip::of_buffer(&mut lock(&self.ring), self.settings.fps)
    }

    /// It changes whenever a frame is recorded.
    #[cfg(feature = "instant-replay")]
    pub(crate) fn latest_capture(&self) -> Duration {
        self.last_submitted
    }

    fn rules(&self) -> Rules {
        self.settings.rules(self.art_scale)
    }

    /// How to queue `frame`, whose pixels take `bytes`. `None` if it is a minimised window's.
    fn admit(
        &mut self,
        frame: Frame,
        bytes: usize,
        mut moment: Moment,
        target: Option<Target>,
    ) -> Result<Option<(MemoryPlan, Order)>> {
        let is_tiny = frame.width().min(frame.height()) == 1;
        if is_tiny && self.was_shown {
            self.has_gap = true;
            return Ok(None);
        }
        let was_started = self.plan.is_some();
        let plan = self.plan_for(frame, bytes)?;
        if !is_tiny && !std::mem::replace(&mut self.was_shown, true) && was_started {
            self.flush()?;
            lock(&self.ring).clear();
        }
        if std::mem::take(&mut self.has_gap) {
            moment.max_gap = Duration::ZERO;
        }
        self.last_submitted = moment.time;
        Ok(Some((plan, Order { moment, rules: self.rules(), target })))
    }

    /// Checks new settings, and gives their plan for the frames being recorded.
    fn plan_under(&self, settings: &RecorderBuilder) -> Result<Option<MemoryPlan>> {
        settings.validate()?;
        let plan = |old: MemoryPlan| settings.plan(old.source, old.source_bytes, old.has_alpha);
        self.plan.map(plan).transpose()
    }

    /// The plan for frames like `frame`, whose pixels take `bytes`.
    fn plan_for(&mut self, frame: Frame, bytes: usize) -> Result<MemoryPlan> {
        let (source, bytes) = ((frame.width(), frame.height()), bytes as u64);
        let has_alpha = frame.alpha == Alpha::Keep;
        if let Some(plan) = self.plan.filter(|plan| {
            (plan.source, plan.has_alpha) == (source, has_alpha) && plan.source_bytes >= bytes
        }) {
            return Ok(plan);
        }
        let plan = self.settings.plan(source, bytes, has_alpha)?;
        if self.settings.when_busy == WhenBusy::Wait {
            // A tight budget has no room for two sizes' buffers at once, and would lose a frame.
            self.release_working_memory();
        }
        Ok(*self.plan.insert(plan))
    }

    fn release_working_memory(&mut self) {
        // A dead thread has no frames left to wait for.
        let _ = self.flush();
        self.packing.release();
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recorder").field(&self.settings).field(&self.stats()).finish()
    }
}
