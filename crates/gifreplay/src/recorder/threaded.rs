//! The game's side of the packing thread: it fills a free slot of the queue, and sends it.
//!
//! A frame that finds the queue full is *shed*: dropped so that the game need not wait.

use std::{
    mem,
    sync::{Arc, Mutex},
};

use super::{
    Capture, RecorderBuilder, WhenBusy,
    plan::MemoryPlan,
    queue::{Queue, QueuedFrame, Slot},
    worker::{Order, PackingWorker, SharedFinder, SharedRing},
};
use crate::{
    buffer::Charge,
    error::Result,
    frame::{Alpha, Frame, FrameLayout, PixelFormat, Scaler, area},
    grid::TIME_BETWEEN_LOOKS,
    lock::lock,
    task::Task,
};

pub(super) struct ThreadedPacking {
    ring: SharedRing,
    queue: Arc<Queue>,
    worker: Arc<Mutex<PackingWorker>>,
    /// The packing thread, which the first frame starts.
    thread: Option<Task<()>>,
    /// Without one, each frame is packed as it is pushed.
    has_thread: bool,
    when_busy: WhenBusy,
    finder: SharedFinder,
    /// Scales on the game's thread, when the plan says that the source is too large to queue.
    scaler: Option<(MemoryPlan, Scaler, Charge)>,
    /// The plan of the last frame that was queued, for which the worker has or will have its memory.
    worker_plan: Option<MemoryPlan>,
    shed: u64,
}

impl ThreadedPacking {
    pub(super) fn new(ring: SharedRing, finder: SharedFinder, settings: &RecorderBuilder) -> Self {
        Self {
            worker: Arc::new(Mutex::new(PackingWorker::new(
                ring.clone(),
                finder.clone(),
                settings,
            ))),
            ring,
            queue: Arc::new(Queue::new()),
            thread: None,
            has_thread: settings.has_thread,
            when_busy: settings.when_busy,
            finder,
            scaler: None,
            worker_plan: None,
            shed: 0,
        }
    }

    /// Queues a copy of `frame`.
    pub(super) fn copy(
        &mut self,
        frame: Frame,
        plan: &MemoryPlan,
        order: Order,
    ) -> Result<Capture> {
        if !self.has_thread {
            let is_stored = lock(&self.worker).record(frame, &order);
            return Ok(if is_stored { Capture::Taken } else { Capture::Dropped });
        }
        let scaling =
            plan.scales_first.then(|| order.scaling(frame, &self.finder, TIME_BETWEEN_LOOKS));
        let plan = &scaling.map_or(*plan, |(_, target)| plan.holding(target.size));
        let Some(mut slot) = self.free_slot(plan)? else { return Ok(Capture::Dropped) };
        let order = Order { target: scaling.map(|(_, target)| target).or(order.target), ..order };
        let layout = match self.scaler.as_mut().zip(scaling) {
            None => frame.copy_rows(&mut slot.bytes),
            Some(((_, scaler, _), (axes, _))) => {
                let (width, height) = plan.capture;
                slot.resize(width as usize * height as usize * 4);
                scaler.scale_into(frame, axes, slot.bytes.as_chunks_mut().0);
                let alpha = if plan.has_alpha { Alpha::Keep } else { Alpha::Ignore };
                FrameLayout::new(PixelFormat::Rgba, width, height).with_alpha(alpha)
            }
        };
        Ok(self.send(QueuedFrame { slot, layout, order }))
    }

    /// Queues `pixels` themselves, and leaves a free slot's buffer in their place.
    pub(super) fn swap(
        &mut self,
        pixels: &mut Vec<u8>,
        layout: FrameLayout,
        plan: &MemoryPlan,
        order: Order,
    ) -> Result<Capture> {
        if plan.scales_first || !self.has_thread {
            return self.copy(layout.frame(pixels)?, plan, order);
        }
        let Some(mut slot) = self.free_slot(plan)? else { return Ok(Capture::Dropped) };
        slot.resize(pixels.len());
        mem::swap(&mut slot.bytes, pixels);
        Ok(self.send(QueuedFrame { slot, layout, order }))
    }

    /// Waits until every queued frame is in the ring.
    pub(super) fn flush(&self) -> Result<()> {
        self.queue.wait_for_fewer_than(1)
    }

    /// Frees the working memory until the next frame. The queue must have been flushed.
    pub(super) fn release(&mut self) {
        self.queue.drop_free_slots();
        (self.scaler, self.worker_plan) = (None, None);
        lock(&self.worker).release();
    }

    pub(super) fn shed(&self) -> u64 {
        self.shed
    }

    fn send(&self, queued: QueuedFrame) -> Capture {
        self.queue.send(queued, self.when_busy == WhenBusy::Wait);
        Capture::Taken
    }

    /// A slot for the next frame. If there is none, counts the frame as lost.
    fn free_slot(&mut self, plan: &MemoryPlan) -> Result<Option<Slot>> {
        self.start()?;
        if self.when_busy == WhenBusy::Wait {
            self.queue.wait_for_fewer_than(plan.slots)?;
        }
        // A slow packer frees slots at a steady pace, so the frames that find one are evenly spread.
        let Some(missing) = self.queue.missing_slots(plan)? else {
            self.shed += 1;
            return Ok(None);
        };
        for _ in 0..missing {
            let Some(charge) = lock(&self.ring).reserve(plan.slot_bytes) else { break };
            self.queue.add_free_slot(Slot::new(charge));
        }
        let has_room = self.prepare_scaler(plan) && self.has_room(plan)?;
        let slot = has_room.then(|| self.queue.take_free_slot(plan)).flatten();
        match slot {
            Some(_) => self.worker_plan = Some(*plan),
            None => lock(&self.ring).refused += 1,
        }
        Ok(slot)
    }

    /// Whether the ring is sure to store one more frame. The game is told now whether its frame was
    /// taken, so the worker must not find later that clips hold the budget.
    fn has_room(&self, plan: &MemoryPlan) -> Result<bool> {
        let working = if self.worker_plan == Some(*plan) { 0 } else { plan.worker_bytes() };
        let is_sure = || {
            let frames = self.queue.unfinished() + 1;
            lock(&self.ring).is_sure_to_store(frames, area(plan.capture), working)
        };
        // The queued frames will probably pack smaller than their worst case.
        Ok(is_sure() || (self.when_busy == WhenBusy::Wait && self.flush().map(|()| is_sure())?))
    }

    /// Makes or drops the scaler to suit `plan`. Returns false if the budget has no room for one.
    fn prepare_scaler(&mut self, plan: &MemoryPlan) -> bool {
        self.scaler.take_if(|(made_for, ..)| made_for != plan);
        if plan.scales_first && self.scaler.is_none() {
            let charge = lock(&self.ring).reserve(Scaler::working_bytes(plan.source, plan.capture));
            self.scaler = charge.map(|charge| (*plan, Scaler::default(), charge));
        }
        self.scaler.is_some() == plan.scales_first
    }

    fn start(&mut self) -> Result<()> {
        if self.thread.is_none() {
            let (queue, worker) = (self.queue.clone(), self.worker.clone());
            let pack = move |queued: &QueuedFrame| {
                if let Ok(frame) = queued.layout.frame(&queued.slot.bytes) {
                    lock(&worker).record(frame, &queued.order);
                }
            };
            let serve = move |_: &_| {
                queue.serve(pack);
                Ok(())
            };
            self.thread = Some(Task::spawn("packing", serve));
            // `serve` goes on until the queue is closed or reports its own fault, so this is a thread
            // that did not start.
            self.thread.take_if(|thread| thread.is_finished()).map_or(Ok(()), Task::wait)?;
        }
        Ok(())
    }
}

impl Drop for ThreadedPacking {
    fn drop(&mut self) {
        self.queue.close();
        _ = self.thread.take().map(Task::wait);
    }
}

#[cfg(test)]
mod tests;
