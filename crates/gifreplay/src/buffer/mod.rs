//! The rolling buffer: packing, eviction and the budget.

mod codec;
mod ledger;
mod markers;
mod packed;
mod ring;

pub(crate) use codec::{COMPACT_MAX_ERROR, FrameEncoder};
pub(crate) use ledger::Charge;
#[cfg_attr(not(any(test, feature = "internals")), expect(unused_imports))]
pub use packed::Packer;
pub use packed::{PackedFrame, Unpacker};
pub(crate) use ring::{Moment, Ring, Stored};
