//! A viewer's GIF: the game hands over a clip, and another thread exports it.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Instant,
};

use gifreplay::{Clip, GifOptions, Step};
use hyper::StatusCode;
use tokio::{
    sync::{Mutex, oneshot},
    task,
    time::timeout,
};

use super::refusal::Refusal;
use crate::{
    limits,
    shared::{Shared, lock},
};

pub struct GifMaker {
    options: GifOptions,
    shared: Arc<Shared>,
    /// When the next GIF may start. It is locked while one is being made.
    next_start: Arc<Mutex<Instant>>,
}

impl GifMaker {
    pub fn new(options: GifOptions, shared: Arc<Shared>) -> Self {
        Self { options, shared, next_start: Arc::new(Mutex::new(Instant::now())) }
    }

    pub async fn make(&self) -> Result<Vec<u8>, Refusal> {
        let turn = self.next_start.clone().try_lock_owned().ok();
        let Some(mut next_start) = turn.filter(|start| **start <= Instant::now()) else {
            let reason = "The game is busy with another GIF. Try again in a moment.";
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, reason));
        };
        *next_start = Instant::now() + limits::GIF_GAP;
        let unavailable =
            || Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "The game gave no clip.");
        let (clip, options) = (self.clip().await.ok_or_else(unavailable)?, self.options.clone());

        let (reply, made) = oneshot::channel();
        task::spawn_blocking(move || {
            let gif = export(&clip, options, || reply.is_closed());
            *next_start = Instant::now() + limits::GIF_GAP;
            _ = reply.send(gif);
        });
        made.await.map_err(|_| unavailable())?.map_err(|error| {
            Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("There is no GIF: {error}."))
        })
    }

    async fn clip(&self) -> Option<Clip> {
        if !self.shared.offers_clips.load(Relaxed) {
            return None;
        }
        let (request, clip) = oneshot::channel();
        *lock(&self.shared.clip_request) = Some(request);
        timeout(limits::CLIP_TIME, clip).await.ok()?.ok()
    }
}

fn export(
    clip: &Clip,
    options: GifOptions,
    is_abandoned: impl Fn() -> bool,
) -> gifreplay::Result<Vec<u8>> {
    let (mut export, mut gif) = (clip.export(options)?, Vec::new());
    while !is_abandoned() {
        if let Step::Done(_) = export.step(&mut gif)? {
            return Ok(gif);
        }
    }
    Err(gifreplay::Error::Cancelled)
}
