//! Counts memory against the budget for exactly as long as it is alive.
//!
//! Whatever owns some memory also owns a [`Charge`] for it. A frame may be freed by the ring or by
//! a clip on another thread, and the total stays right without either telling the other.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

/// What an allocator may add to each block, for its header and alignment.
pub(crate) const BLOCK_OVERHEAD: usize = 32;

/// A running total of bytes. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger(Arc<Totals>);

#[derive(Debug, Default)]
struct Totals {
    charged: AtomicU64,
    lent: AtomicU64,
}

impl Ledger {
    pub(crate) fn total(&self) -> u64 {
        self.0.charged.load(Relaxed)
    }

    /// The sum of the open [`Loan`]s.
    pub(crate) fn lent(&self) -> u64 {
        self.0.lent.load(Relaxed)
    }

    pub(crate) fn charge(&self, bytes: u64) -> Charge {
        self.0.charged.fetch_add(bytes, Relaxed);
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

    /// Opens a loan on the ledger that this is charged to.
    pub(crate) fn lend(&self, bytes: u64) -> Loan {
        self.ledger.0.lent.fetch_add(bytes, Relaxed);
        Loan { ledger: self.ledger.clone(), bytes }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.ledger.0.charged.fetch_sub(self.bytes, Relaxed);
    }
}

/// Frames that an export with a size cap has borrowed. It needs them all until its file is known to
/// fit, so while this lives, this many bytes of evicted frames count as the export's memory and not
/// against the budget. Otherwise, saving a full buffer would stop the recording.
#[derive(Debug, Default)]
pub(crate) struct Loan {
    ledger: Ledger,
    bytes: u64,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.ledger.0.lent.fetch_sub(self.bytes, Relaxed);
    }
}
