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

const WORTH_RETURNING: u64 = 4 << 20;

/// A running total of bytes. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger(Arc<Totals>);

#[derive(Debug, Default)]
struct Totals {
    charged: AtomicU64,
    lent: AtomicU64,
    /// The most that has been charged since the total was last zero.
    peak: AtomicU64,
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
        self.0.peak.fetch_max(self.0.charged.fetch_add(bytes, Relaxed) + bytes, Relaxed);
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
        let Totals { charged, peak, .. } = &*self.ledger.0;
        let was_last = charged.fetch_sub(self.bytes, Relaxed) == self.bytes;
        if was_last && peak.swap(0, Relaxed) >= WORTH_RETURNING {
            return_free_memory();
        }
    }
}

/// Gives the system the memory that has been freed. glibc keeps small blocks for itself, and a
/// buffer is made of nothing else.
pub(crate) fn return_free_memory() {
    #[cfg(all(feature = "native", target_os = "linux", target_env = "gnu", not(miri)))]
    {
        #[expect(unsafe_code, reason = "the standard library cannot ask this of the allocator")]
        // SAFETY: this is glibc's signature. The call only takes the allocator's own locks.
        unsafe extern "C" {
            safe fn malloc_trim(keep: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

/// Frames that a save has borrowed. While this lives, as many bytes of evicted frames count as the
/// save's memory and not against the budget. Otherwise a slow save would eat the history.
#[derive(Debug, Default)]
#[must_use = "the frames count against the budget again when this is dropped"]
pub struct Loan {
    ledger: Ledger,
    bytes: u64,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.ledger.0.lent.fetch_sub(self.bytes, Relaxed);
    }
}
