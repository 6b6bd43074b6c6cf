//! The game's side of the packing thread: it fills a free buffer and queues it.

use std::{
    mem,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use super::{
    Capture, RecorderBuilder, WhenBusy,
    plan::Plan,
    queue::{Job, Queue, Slot},
    station::{SharedRing, Station, lock},
};
use crate::{
    buffer::{Charge, Moment},
    error::{Error, Result},
    frame::{Filter, Frame, FrameLayout, PixelFormat, Scaler},
};

pub(super) struct Packing {
    ring: SharedRing,
    queue: Arc<Queue>,
    station: Arc<Mutex<Station>>,
    /// Started by the first frame.
    thread: Option<JoinHandle<()>>,
    when_busy: WhenBusy,
    filter: Filter,
    /// For sources that are too large to queue.
    scaler: Option<(Plan, Scaler, Charge)>,
    shed: u64,
}

impl Packing {
    pub(super) fn new(ring: SharedRing, settings: &RecorderBuilder) -> Self {
        Self {
            station: Arc::new(Mutex::new(Station::new(ring.clone(), settings))),
            ring,
            queue: Arc::new(Queue::new()),
            thread: None,
            when_busy: settings.when_busy,
            filter: settings.filter,
            scaler: None,
            shed: 0,
        }
    }

    pub(super) fn copy(&mut self, frame: Frame, plan: &Plan, moment: Moment) -> Result<Capture> {
        let Some(mut slot) = self.free_slot(plan)? else { return Ok(Capture::Dropped) };
        let layout = match &mut self.scaler {
            None => frame.copy_rows(&mut slot.bytes),
            Some((_, scaler, _)) => {
                let (width, height) = plan.capture;
                slot.resize(width as usize * height as usize * 4);
                let pixels = slot.bytes.as_chunks_mut().0;
                scaler.scale_into(frame, plan.capture, self.filter, pixels);
                FrameLayout::new(PixelFormat::Rgba, width, height)
            }
        };
        Ok(self.send(Job { slot, layout, capture: plan.capture, moment }))
    }

    pub(super) fn swap(
        &mut self,
        pixels: &mut Vec<u8>,
        layout: FrameLayout,
        plan: &Plan,
        moment: Moment,
    ) -> Result<Capture> {
        if plan.scales_first {
            return self.copy(layout.frame(pixels)?, plan, moment);
        }
        let Some(mut slot) = self.free_slot(plan)? else { return Ok(Capture::Dropped) };
        slot.resize(pixels.len());
        mem::swap(&mut slot.bytes, pixels);
        Ok(self.send(Job { slot, layout, capture: plan.capture, moment }))
    }

    /// Waits until every queued frame is in the ring.
    pub(super) fn flush(&self) -> Result<()> {
        self.queue.wait_for_fewer_than(1)
    }

    /// Frees the working memory until the next frame. The queue must have been flushed.
    pub(super) fn release(&mut self) {
        self.queue.drop_free_slots();
        self.scaler = None;
        lock(&self.station).release();
    }

    pub(super) fn shed(&self) -> u64 {
        self.shed
    }

    fn send(&self, job: Job) -> Capture {
        self.queue.send(job, self.when_busy == WhenBusy::Wait);
        Capture::Taken
    }

    /// A buffer for the next frame. If there is none, counts the frame as lost.
    fn free_slot(&mut self, plan: &Plan) -> Result<Option<Slot>> {
        self.start()?;
        if self.when_busy == WhenBusy::Wait {
            self.queue.wait_for_fewer_than(plan.slots)?;
        }
        // A slow packer frees buffers at a steady pace, so the frames that find one are evenly spread.
        let Some(missing) = self.queue.missing_slots(plan)? else {
            self.shed += 1;
            return Ok(None);
        };
        for _ in 0..missing {
            let Some(charge) = lock(&self.ring).reserve(plan.slot_bytes) else { break };
            self.queue.add_free_slot(Slot::new(charge));
        }
        let slot = self.prepare_scaler(plan).then(|| self.queue.take_free_slot(plan)).flatten();
        if slot.is_none() {
            lock(&self.ring).refused += 1;
        }
        Ok(slot)
    }

    /// Has a scaler exactly when the plan needs one, or returns false.
    fn prepare_scaler(&mut self, plan: &Plan) -> bool {
        self.scaler.take_if(|(made_for, ..)| made_for != plan);
        if plan.scales_first && self.scaler.is_none() {
            let charge = lock(&self.ring).reserve(Scaler::working_bytes(plan.source, plan.capture));
            self.scaler = charge.map(|charge| (*plan, Scaler::default(), charge));
        }
        self.scaler.is_some() == plan.scales_first
    }

    fn start(&mut self) -> Result<()> {
        if self.thread.is_none() {
            let (queue, station) = (self.queue.clone(), self.station.clone());
            let pack = move |job: &Job| {
                if let Ok(frame) = job.layout.frame(&job.slot.bytes) {
                    lock(&station).record(frame, job.capture, job.moment);
                }
            };
            let builder = thread::Builder::new().name("gifreplay-packing".into());
            let thread = builder.spawn(move || queue.serve(pack));
            let failed = |error: std::io::Error| Error::WorkerStopped {
                task: "packing",
                reason: error.to_string(),
            };
            self.thread = Some(thread.map_err(failed)?);
        }
        Ok(())
    }
}

impl Drop for Packing {
    fn drop(&mut self) {
        self.queue.close();
        if let Some(thread) = self.thread.take() {
            // `serve` catches its own panic.
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests;
