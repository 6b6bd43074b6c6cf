//! Pictures to record, and a recorder that loses none of them.

use std::time::Duration;

use gifreplay::{Capture, Frame, Image, Recorder, RecorderBuilder, WhenBusy};

pub fn offline() -> RecorderBuilder {
    Recorder::builder().when_busy(WhenBusy::Wait)
}

/// The time of frame `index` at 20 fps.
pub fn tick(index: u64) -> Duration {
    Duration::from_millis(50 * index)
}

pub fn painted(width: u32, height: u32, mut paint: impl FnMut(u32, u32) -> [u8; 3]) -> Image {
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let rgb: Vec<_> = places.map(|(x, y)| paint(x, y)).collect();
    Frame::rgb(rgb.as_flattened(), width, height).unwrap().to_image()
}

/// Pixels that nothing can compress.
pub fn noise(width: u32, height: u32, seed: u64) -> Image {
    let mut state = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    painted(width, height, |_, _| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let [.., r, g, b] = state.to_le_bytes();
        [r, g, b]
    })
}

/// Pushes a picture that must be due.
#[track_caller]
pub fn take(recorder: &mut Recorder, image: &Image, time: Duration) {
    assert_eq!(recorder.push(image.as_frame(), time).unwrap(), Capture::Taken);
}
