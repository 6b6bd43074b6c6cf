//! Counts memory against the budget for exactly as long as it is alive.
//!
//! Whatever owns some memory also owns a [`Charge`] for it. A frame may be freed by the ring or by
//! a clip on another thread, and the total stays right without either telling the other.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

/// What an allocator may add to each block, for its header and alignment.
pub(super) const BLOCK_OVERHEAD: usize = 32;

/// A running total of bytes. Clones share it.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger(Arc<AtomicU64>);

impl Ledger {
    pub(super) fn total(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub(super) fn charge(&self, bytes: u64) -> Charge {
        self.0.fetch_add(bytes, Relaxed);
        Charge { ledger: self.clone(), bytes }
    }
}

/// Bytes that count until this is dropped, on any thread. Declare it after the memory that it
/// stands for, so that the memory is freed first.
#[derive(Debug)]
pub(crate) struct Charge {
    ledger: Ledger,
    bytes: u64,
}

impl Charge {
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.ledger.0.fetch_sub(self.bytes, Relaxed);
    }
}
