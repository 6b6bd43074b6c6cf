//! An allocator that counts.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

static LIVE: AtomicU64 = AtomicU64::new(0);
static PEAK: AtomicU64 = AtomicU64::new(0);
static CALLS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static CALLS_HERE: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// With the header and the rounding that allocators add.
fn block_bytes(layout: Layout) -> u64 {
    (layout.size() as u64 + 16).next_multiple_of(16)
}

// SAFETY: every call goes to the system's allocator unchanged. `realloc` is left to its default,
// which holds the old block and the new one at once, as a real one may.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(block_bytes(layout), Relaxed) + block_bytes(layout), Relaxed);
        CALLS.fetch_add(1, Relaxed);
        CALLS_HERE.set(CALLS_HERE.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.fetch_sub(block_bytes(layout), Relaxed);
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The counts are the whole process's, so each test holds this throughout.
pub fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn calls() -> u64 {
    CALLS.load(Relaxed)
}

pub fn calls_on_this_thread() -> u64 {
    CALLS_HERE.get()
}

/// Measures the memory taken since it was made.
pub struct Meter(u64);

impl Meter {
    pub fn start() -> Self {
        let meter = Self(LIVE.load(Relaxed));
        meter.take_peak();
        meter
    }

    pub fn live(&self) -> u64 {
        LIVE.load(Relaxed).saturating_sub(self.0)
    }

    /// The most since the last call.
    pub fn take_peak(&self) -> u64 {
        PEAK.swap(LIVE.load(Relaxed), Relaxed).saturating_sub(self.0)
    }
}
