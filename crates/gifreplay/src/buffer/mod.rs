//! The rolling buffer: packing, eviction and the budget.

mod codec;
mod ledger;
mod markers;
mod packed;
mod ring;

pub(crate) use codec::{COMPACT_MAX_ERROR, FrameEncoder};
pub(crate) use ledger::Charge;
pub use packed::{PackedFrame, Packer, Unpacker};
pub(crate) use ring::{Moment, Ring, Stored};
