//! The stream for a network.

use gifreplay::Frame;
use gifreplay_video::{LiveEncoder, LiveFrame};

use crate::{
    footage::waves,
    player::{Player, psnr},
};

const SIZE: (u32, u32) = (160, 90);

fn encode(encoder: &mut LiveEncoder, numbers: std::ops::Range<u32>) -> Vec<LiveFrame> {
    let pixels = numbers.map(|number| waves(SIZE, number));
    pixels.map(|it| encoder.encode(Frame::rgb(&it, SIZE.0, SIZE.1).unwrap()).unwrap()).collect()
}

fn key_frames(frames: &[LiveFrame]) -> Vec<usize> {
    (0..frames.len()).filter(|&index| frames[index].is_key_frame).collect()
}

fn joined(frames: &[LiveFrame]) -> Vec<u8> {
    frames.iter().flat_map(|frame| frame.annex_b.clone()).collect()
}

#[test]
fn a_receiver_can_join_at_a_forced_key_frame() {
    let mut encoder = LiveEncoder::new(SIZE.0, SIZE.1, 30.0, 400_000).unwrap();
    assert_eq!(key_frames(&encode(&mut encoder, 0..10)), [0]);
    encoder.force_key_frame();
    let frames = encode(&mut encoder, 10..310);
    assert_eq!(key_frames(&frames), [0]);

    let player = Player::new(&joined(&frames));
    let video = &player.probe("streams")[0];
    assert_eq!(
        [&video["profile"], &video["color_transfer"]],
        ["Constrained Baseline", "iec61966-2-1"]
    );
    let shown = player.frames();
    assert_eq!(shown.len(), 300);
    assert!((10..).zip(&shown).all(|(number, shown)| psnr(&waves(SIZE, number), shown) > 28.0));
    assert!(encoder.encode(Frame::rgb(&[0; 12], 2, 2).unwrap()).is_err());
}

#[test]
fn it_follows_the_bitrate() {
    let mut encoder = LiveEncoder::new(SIZE.0, SIZE.1, 30.0, 1).unwrap();
    for (bitrate, key_frames_wanted) in [(400_000, 1), (380_000, 0), (120_000, 1), (300_000, 1)] {
        encoder.set_bitrate(bitrate);
        let frames = encode(&mut encoder, 0..90);
        assert_eq!(key_frames(&frames).len(), key_frames_wanted);
        let share = joined(&frames).len() as f64 * 8.0 / 3.0 / f64::from(bitrate);
        assert!((0.8..1.2).contains(&share), "{bitrate}: {share}");
        let largest = frames.iter().map(|frame| frame.annex_b.len()).max().unwrap();
        assert!(largest * 8 * 30 < 6 * bitrate as usize, "{bitrate}: {largest}");
    }
}
