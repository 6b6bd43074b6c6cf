//! The game's frames, from `addon/capture.gd`.

use std::time::Duration;

use gifreplay::Frame;
use godot::prelude::*;

use crate::{
    library::GifReplayLibrary,
    options::{signed, unsigned},
};

#[godot_api(secondary)]
impl GifReplayLibrary {
    /// Whether to capture the frame that is drawn now. If so, a `submit` must follow.
    #[func]
    fn claim_capture(&mut self, now_usec: i64) -> bool {
        self.with(|it| {
            let now = Duration::from_micros(now_usec.unsigned_abs());
            let ticket = it.replay.recorder_mut().ticket(now);
            ticket.map(|ticket| it.tickets.push_back(ticket)).is_some()
        })
    }

    #[func]
    fn capture_size(&mut self, source: Vector2i) -> Vector2i {
        let (width, height) = unsigned(source);
        self.with(|it| signed(it.replay.recorder().capture_size(width, height)))
    }

    /// Takes the pixels of the oldest claimed capture, or none if they could not be read.
    #[func]
    fn submit(&mut self, rgba: PackedByteArray, size: Vector2i) {
        self.with(|it| {
            let (Some(ticket), (width, height)) = (it.tickets.pop_front(), unsigned(size)) else {
                return;
            };
            if rgba.is_empty() {
                return it.replay.report(&"the renderer did not return the picture");
            }
            let frame = Frame::rgba(rgba.as_slice(), width, height);
            let submitted = frame.and_then(|frame| it.replay.recorder_mut().submit(ticket, frame));
            if let Err(error) = submitted {
                it.replay.report(&error);
            }
        });
    }
}
