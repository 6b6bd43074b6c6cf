//! The sound, and its place beside the picture.

use crate::{
    footage::{RATE, clip, flash_and_beep, music},
    player::{Player, export, mp4, number},
};

#[test]
fn a_beep_stays_with_its_flash_after_a_pause_and_a_trim() {
    let player = Player::of(&flash_and_beep(), mp4());
    let flash = player.frame_times()[player.frames().iter().position(|it| it[0] > 128).unwrap()];
    let beep = player.samples().iter().position(|sample| sample.abs() > 0.2).unwrap();
    let beep = beep as f64 / f64::from(RATE);
    assert!((flash - 2.0).abs() < 0.001 && (beep - flash).abs() < 0.005, "{flash} {beep}");
}

/// Ten seconds are four of the encoder's pieces, so a bad join would show as one bad stretch.
#[test]
fn sound_is_in_place_and_whole() {
    for (rate, channels, stored_rate) in
        [(48_000, 2, 48_000), (44_100, 1, 44_100), (37_800, 2, 48_000)]
    {
        let silent = clip((16, 16), 10, 1, |_| vec![0; 16 * 16 * 3]);
        let clip = silent.with_sound(&music(10.0, rate, channels), rate, channels).unwrap();
        let player = Player::of(&clip, mp4());
        let sound = &player.probe("streams")[1];
        assert_eq!((&sound["profile"], &sound["channels"]), (&"LC".into(), &channels.into()));
        assert_eq!(number(&sound["sample_rate"]), f64::from(stored_rate));
        assert_eq!(number(&player.probe("format")["duration"]), 10.0);

        let (wanted, heard) = (music(10.0, stored_rate, channels), player.samples());
        assert!((0..2048).contains(&(heard.len() - wanted.len())));
        // The clip's ends fade.
        let stretches = wanted.chunks(1024).zip(heard.chunks(1024)).skip(2).rev().skip(3);
        for (wanted, heard) in stretches {
            let error: f32 = wanted.iter().zip(heard).map(|(a, b)| (a - b).powi(2)).sum();
            let power: f32 = wanted.iter().map(|sample| sample * sample).sum();
            assert!(error < power / 50.0, "at {rate} Hz, the error is {}", error / power);
        }
    }
}

#[test]
fn sound_and_frames_are_interleaved() {
    let packets = Player::of(&flash_and_beep(), mp4()).probe("packets");
    let mut packets = packets.as_array().unwrap().clone();
    packets.sort_by_key(|packet| number(&packet["pos"]) as u64);
    let times: Vec<_> = packets.iter().map(|packet| number(&packet["pts_time"])).collect();
    assert!(times.len() > 200 && times.is_sorted_by(|earlier, later| *later > earlier - 0.6));
}

/// ffmpeg's muxer writes the group for the same packets, so its boxes are the reference.
#[test]
fn sound_has_the_roll_group_that_apples_players_need() {
    let ours = export(&flash_and_beep(), mp4()).0;
    let theirs = Player::new(&ours).remuxed();
    for name in [b"sgpd", b"sbgp"] {
        let [ours, theirs] = [&ours, &theirs].map(|file| {
            let start = file.windows(4).position(|bytes| bytes == name).unwrap() - 4;
            &file[start..][..usize::from(file[start + 3])]
        });
        assert_eq!(ours, theirs);
    }
}
