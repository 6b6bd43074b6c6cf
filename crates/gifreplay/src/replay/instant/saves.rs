//! The saves that have been asked for. They run one at a time, so that they share no cores.

use std::{collections::VecDeque, path::PathBuf};

use super::{
    SavedReplay,
    platform::{Platform, Task},
};
use crate::{Clip, GifOptions, error::Result};

/// Who is waiting for a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asker {
    Overlay,
    QuickSave,
    Game,
}

pub(super) struct Order {
    pub asker: Asker,
    pub clip: Clip,
    pub name: PathBuf,
    pub options: GifOptions,
}

#[derive(Default)]
pub(super) struct Saves {
    running: Option<(Asker, Task<SavedReplay>)>,
    waiting: VecDeque<Order>,
}

impl Saves {
    pub fn push(&mut self, order: Order) {
        self.waiting.push_back(order);
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    pub fn has(&self, wanted: Asker) -> bool {
        self.running.as_ref().is_some_and(|(asker, _)| *asker == wanted)
            || self.waiting.iter().any(|order| order.asker == wanted)
    }

    pub fn progress(&self) -> Option<(Asker, f32)> {
        self.running.as_ref().map(|(asker, task)| (*asker, task.progress()))
    }

    pub fn cancel_overlays(&mut self) {
        self.waiting.retain(|order| order.asker != Asker::Overlay);
        if let Some((Asker::Overlay, task)) = &mut self.running {
            task.cancel();
        }
        // It may finish anyway, and must not pass for the overlay's next save.
        self.disown_overlays();
    }

    /// The overlay's save goes on without it.
    pub fn disown_overlays(&mut self) {
        let waiting = self.waiting.iter_mut().map(|order| &mut order.asker);
        let askers = waiting.chain(self.running.as_mut().map(|(asker, _)| asker));
        askers.filter(|asker| **asker == Asker::Overlay).for_each(|asker| *asker = Asker::Game);
    }

    /// Advances the oldest save, or waits for it, and gives its result if it has ended.
    pub fn advance(
        &mut self,
        platform: &dyn Platform,
        wait: bool,
    ) -> Option<(Asker, Result<SavedReplay>)> {
        if self.running.is_none() {
            let Order { asker, clip, name, options } = self.waiting.pop_front()?;
            match platform.save(clip, name, options) {
                Ok(task) => self.running = Some((asker, task)),
                Err(error) => return Some((asker, Err(error))),
            }
        }
        let (_, task) = self.running.as_mut()?;
        let result = if wait { task.wait() } else { task.poll()? };
        self.running.take().map(|(asker, _)| (asker, result))
    }
}
