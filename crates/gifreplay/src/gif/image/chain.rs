//! Links each frame's job to the one before.

use std::{mem, sync::Arc};

use super::{
    GlobalTable, Job, Source, Tuning, Window,
    screen::{ScreenIn, screen_channel},
};

pub struct Chain {
    pub tuning: Tuning,
    last: Option<Arc<Source>>,
    screen: ScreenIn,
}

impl Chain {
    pub fn new(tuning: Tuning) -> Self {
        Self { tuning, last: None, screen: screen_channel().1 }
    }

    /// Moves on to `frame`, which shows for `centiseconds`.
    pub fn window<'a>(
        &mut self,
        frame: Arc<Source>,
        centiseconds: u64,
        later: impl Iterator<Item = &'a Arc<Source>>,
    ) -> Window {
        let after = later.take(self.tuning.lookahead).cloned().collect();
        Window { before: self.last.replace(Arc::clone(&frame)), frame, after, centiseconds }
    }

    /// The job for the latest [`Self::window`].
    pub fn job(&mut self, window: Window, global: Arc<GlobalTable>) -> Job {
        let (screen_out, next_screen) = screen_channel();
        let screen_in = mem::replace(&mut self.screen, next_screen);
        Job { window, tuning: self.tuning, global, screen_in, screen_out }
    }
}
