//! All that the game's, the encoder's and the network's threads share. No lock is held across a wait.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicU64, AtomicUsize},
};

use gifreplay::Clip;
pub use gifreplay::task::lock;
use tokio::sync::oneshot;

use crate::input::Controls;

#[derive(Default)]
pub struct Shared {
    /// Those who are connected, and so want frames.
    pub viewers: AtomicUsize,
    pub controls: Mutex<Controls>,

    /// What the network can carry now, in bits a second.
    pub bitrate: AtomicU64,
    pub wants_keyframe: AtomicBool,
    /// Packets are waiting to leave, so another frame would only be late.
    pub is_backlogged: AtomicBool,

    /// Whether the game has ever looked for a `clip_request`.
    pub offers_clips: AtomicBool,
    pub clip_request: Mutex<Option<oneshot::Sender<Clip>>>,
}
