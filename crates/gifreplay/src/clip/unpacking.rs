//! Unpacks frames in the order that a clip's edits have left them.
//!
//! A packed frame is predicted from the one before, back to a key frame, so only reading forwards is
//! cheap. Two edits read otherwise, and both are served by looking at the frames that are coming:
//!
//! - Backwards, each frame would start again from its key frame. So the coming frames that are passed
//!   on the way are kept, within a fixed allowance.
//! - A crossfade reads two stretches in turn. So each gets a *cursor*: an unpacker of its own.

use crate::{
    buffer::{PackedFrame, Unpacker},
    error::Result,
    frame::Image,
};

/// The pictures that are kept for reading backwards take this much, or are [`MIN_KEPT`].
const KEPT_BYTES: usize = 24 << 20;
/// With a key frame at least every 30 frames, this many make a frame cost at most three unpackings.
const MIN_KEPT: usize = 6;
/// No more lie between two key frames.
const MAX_KEPT: usize = 30;

#[derive(Default)]
pub(super) struct Unpacking {
    /// The second allocates nothing until it is needed.
    cursors: [Unpacker; 2],
    kept: Vec<(PackedFrame, Image)>,
    #[cfg(test)]
    frames_unpacked: usize,
}

impl Unpacking {
    /// The pixels of `frame`. `coming` are the frames that will probably be asked for next.
    pub(super) fn unpack(
        &mut self,
        frame: &PackedFrame,
        coming: &mut dyn Iterator<Item = &PackedFrame>,
    ) -> Result<&Image> {
        if let Some(index) = self.kept.iter().position(|(kept, _)| kept.is(frame)) {
            return Ok(&self.kept[index].1);
        }
        let bytes = frame.width() as usize * frame.height() as usize * 4;
        let coming: Vec<_> = coming.take((KEPT_BYTES / bytes).clamp(MIN_KEPT, MAX_KEPT)).collect();
        let is_coming = |frame: &PackedFrame| coming.iter().any(|coming| coming.is(frame));
        self.kept.retain(|(kept, _)| is_coming(kept));

        let leads_to = |cursor: &Unpacker, frame: &PackedFrame| {
            frame.lineage().any(|earlier| cursor.holds(earlier))
        };
        let is_free = |cursor: &Unpacker| !coming.iter().any(|coming| leads_to(cursor, coming));
        let on_the_way = self.cursors.iter().position(|cursor| leads_to(cursor, frame));
        let chosen = on_the_way.or_else(|| self.cursors.iter().position(is_free));
        let cursor = &mut self.cursors[chosen.unwrap_or(0)];

        let passed: Vec<_> = frame.lineage().take_while(|earlier| !cursor.holds(earlier)).collect();
        #[cfg(test)]
        {
            self.frames_unpacked += passed.len();
        }
        for &earlier in passed.iter().skip(1).rev() {
            if is_coming(earlier) && !self.kept.iter().any(|(kept, _)| kept.is(earlier)) {
                self.kept.push((earlier.clone(), cursor.unpack(earlier)?.clone()));
            }
        }
        cursor.unpack(frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{buffer::Packer, frame::Frame};

    /// The unpackings that it takes to read 60 frames of a size in `order`.
    fn cost(width: u32, order: impl Iterator<Item = usize>) -> usize {
        let (mut packer, mut pixels) = (Packer::new(false), vec![0; width as usize * 1000 * 3]);
        let pack = |number: u8| {
            pixels[0] = number;
            packer.pack(&Frame::rgb(&pixels, width, 1000).unwrap().to_image())
        };
        let packed: Vec<_> = (0..60).map(pack).collect();
        assert!(packed.iter().filter(|frame| frame.is_key()).count() <= 4);
        let (order, mut unpacking) = (Vec::from_iter(order), Unpacking::default());
        for (at, &number) in order.iter().enumerate() {
            let mut coming = order[at + 1..].iter().map(|&number| &packed[number]);
            let image = unpacking.unpack(&packed[number], &mut coming).unwrap();
            assert_eq!(usize::from(image.rgba()[0]), number);
        }
        unpacking.frames_unpacked
    }

    #[test]
    fn backwards_and_in_turns_cost_little_more_than_forwards() {
        let in_turns = || (0..20).flat_map(|number| [40 + number, number]);
        assert_eq!(cost(8, 0..60), 60);
        assert_eq!(cost(8, (0..60).rev()), 60);
        assert_eq!(cost(8, in_turns()), 40);
        assert!(cost(8, in_turns().rev()) <= 60);
        // Too large for a whole chain to be kept.
        assert!(cost(1100, (0..60).rev()) <= 3 * 60);
    }
}
