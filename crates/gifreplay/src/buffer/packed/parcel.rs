//! Packed frames as bytes, for a worker that shares no memory with this one.

use std::sync::Arc;

use borsh::{
    BorshDeserialize, BorshSerialize,
    io::{ErrorKind, Result},
};

use super::{FrameData, PackedFrame, Payload};
use crate::ledger::Ledger;

impl PackedFrame {
    /// Its place in `list`. If it is new there, it is added after the frames that it is predicted from.
    pub(crate) fn place_among(&self, list: &mut Vec<Self>) -> u32 {
        let place = list.iter().rposition(|known| known.is(self)).unwrap_or_else(|| {
            self.0.parent.as_ref().map(|parent| parent.place_among(list));
            list.push(self.clone());
            list.len() - 1
        });
        place as u32
    }

    /// Writes a list that [`Self::place_among`] has made.
    pub(crate) fn write_all(list: &mut Vec<Self>, out: &mut Vec<u8>) -> Result<()> {
        (list.len() as u32).serialize(out)?;
        for PackedFrame(frame) in list.clone() {
            // Only an `Encoder` holds deltas, and it lends nothing.
            let Payload::Compressed(pages) = &frame.payload else {
                return Err(ErrorKind::InvalidInput.into());
            };
            let parent = frame.parent.as_ref().map(|parent| parent.place_among(list));
            let FrameData { width, height, has_alpha, scene, probes, .. } = &*frame;
            (width, height, has_alpha, scene, probes, pages, parent).serialize(out)?;
        }
        Ok(())
    }

    pub(crate) fn read_all(bytes: &mut &[u8]) -> Result<Vec<Self>> {
        let mut list: Vec<Self> = Vec::new();
        for _ in 0..u32::deserialize(bytes)? {
            let (width, height, has_alpha, scene, probes, pages, parent): (
                _,
                _,
                _,
                _,
                _,
                _,
                Option<u32>,
            ) = BorshDeserialize::deserialize(bytes)?;
            let parent = parent.and_then(|place| list.get(place as usize).cloned());
            let (payload, charge) = (Payload::Compressed(pages), Ledger::default().charge(0));
            let frame =
                FrameData { width, height, has_alpha, scene, payload, probes, parent, charge };
            list.push(Self(Arc::new(frame)));
        }
        Ok(list)
    }
}
