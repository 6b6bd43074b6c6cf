//! The game's frames, from `addon/capture.gd`.

use std::time::Duration;

use gifreplay::{Filter, Frame, adapter::GpuRead};
use godot::prelude::*;

use crate::{
    library::GifReplayLibrary,
    options::{signed, unsigned},
};

#[godot_api(secondary)]
impl GifReplayLibrary {
    /// What to read back of the frame that is drawn now, if a capture is due. A `submit` must follow for
    /// each, in order. `art_scale` is zero unless the project is known to be pixel art.
    #[func]
    fn claim_reads(
        &mut self,
        now_usec: i64,
        source: Vector2i,
        art_scale: f64,
    ) -> Array<VarDictionary> {
        let (now, (width, height)) =
            (Duration::from_micros(now_usec.unsigned_abs()), unsigned(source));
        self.with(|it| {
            let recorder = it.replay.recorder_mut();
            recorder.set_art_scale(Some(art_scale));
            let reads = recorder.reads(now, width, height);
            let described = reads.iter().map(describe).collect();
            it.reads.extend(reads);
            described
        })
    }

    /// Takes the pixels of the oldest claimed read, or none if they could not be read.
    #[func]
    fn submit(&mut self, rgba: PackedByteArray) {
        self.with(|it| {
            let Some(read) = it.reads.pop_front() else { return };
            let (width, height) = read.size();
            if rgba.is_empty() {
                return it.replay.report(&"the renderer did not return the picture");
            }
            let frame = Frame::rgba(rgba.as_slice(), width, height);
            let submitted =
                frame.and_then(|frame| it.replay.recorder_mut().submit_read(read, frame));
            if let Err(error) = submitted {
                it.replay.report(&error);
            }
        });
    }
}

fn describe(read: &GpuRead) -> VarDictionary {
    let [x, y, width, height] = read.area();
    vdict! {
        "kind" => read.kind() as i32,
        "area" => Rect2i::new(signed((x, y)), signed((width, height))),
        "size" => signed(read.size()),
        "is_art" => read.is_pixel_art(),
        "is_sharp" => read.filter() == Filter::Nearest,
    }
}
