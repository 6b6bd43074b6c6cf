//! The samples themselves: formats, limits and fidelity.

use std::{f64::consts::TAU, time::Duration};

use gifreplay::{Clip, ClipBuilder, Frame, SoundInput};

use test_models::game::{Game, samples_of};

/// A clip of this many tenths of a second.
pub fn blank(tenths: usize) -> Clip {
    let mut builder = ClipBuilder::default();
    for _ in 0..tenths {
        builder.push(Frame::rgb(&[0; 3], 1, 1).unwrap(), Duration::from_millis(100)).unwrap();
    }
    builder.finish(10.0).unwrap()
}

pub fn tone(hertz: f64, rate: u32, seconds: f64) -> Vec<f32> {
    let times = (0..(f64::from(rate) * seconds) as u32).map(|n| f64::from(n) / f64::from(rate));
    times.map(|time| (time * hertz * TAU).sin() as f32 / 2.0).collect()
}

/// In a tenth of a second from the middle, the power of all that is not the tone, in dB of the tone's.
pub fn distortion(samples: &[f32], hertz: f64, rate: u32) -> f64 {
    let middle = &samples[samples.len() / 2..][..rate as usize / 10];
    let angle = |index: usize| index as f64 / f64::from(rate) * hertz * TAU;
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        let terms = middle.iter().enumerate().map(|(n, &sample)| term(sample.into(), angle(n)));
        terms.sum::<f64>() / middle.len() as f64
    };
    let (sine, cosine) = (2.0 * mean(&|x, a| x * a.sin()), 2.0 * mean(&|x, a| x * a.cos()));
    assert!((sine.hypot(cosine) - 0.5).abs() < 0.01, "the tone is at {}", sine.hypot(cosine));
    10.0 * (mean(&|x, a| (x - sine * a.sin() - cosine * a.cos()).powi(2)) / 0.125).log10()
}

/// Records a second at 20 fps, with `push` giving each frame's sound after it.
fn recorded(rate: u32, channels: u16, mut push: impl FnMut(&mut SoundInput, usize)) -> Vec<f32> {
    let mut recorder = Game::settings().fps(20).build().unwrap();
    let mut input = recorder.sound_input(rate, channels).unwrap();
    for index in 0..20 {
        let time = Duration::from_millis(50 * index as u64);
        recorder.push(Frame::rgb(&[0; 3], 1, 1).unwrap(), time).unwrap();
        push(&mut input, index);
    }
    samples_of(&recorder.clip())
}

#[test]
fn sound_with_a_true_clock_comes_back_exactly_however_it_is_pushed() {
    let source: Vec<_> =
        (0..88_200u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 16) as i16).collect();
    let floats: Vec<_> = source.iter().map(|&sample| f32::from(sample) / 32768.0).collect();
    let part = |index: usize| index * 4410..(index + 1) * 4410;
    for samples in [
        recorded(44_100, 2, |input, index| input.push_i16(&source[part(index)])),
        recorded(44_100, 2, |input, index| input.push(&floats[part(index)])),
        recorded(44_100, 2, |input, index| {
            floats[part(index)].chunks(1).for_each(|x| input.push(x))
        }),
        recorded(44_100, 2, |input, index| {
            source[part(index)].chunks(7).for_each(|x| input.push_i16(x))
        }),
    ] {
        // All but the fades at the ends.
        assert!(samples[360..88_200 - 360] == floats[360..88_200 - 360]);
    }
}

#[test]
fn what_is_too_loud_is_clipped_and_what_is_no_number_is_silent() {
    let samples = recorded(8000, 1, |input, _| {
        input.push(&[3.0, f32::NEG_INFINITY, f32::NAN, 0.25].repeat(100));
    });
    assert_eq!(samples[400..404], [32767.0 / 32768.0, -1.0, 0.0, 0.25]);
}

#[test]
fn surround_sound_is_mixed_down_to_its_own_sides() {
    let expected = [[0.5, 0.0], [0.0, 0.5], [0.354; 2], [0.0; 2], [0.354, 0.0], [0.0, 0.354]];
    for (channel, expected) in expected.into_iter().enumerate() {
        let frame: [f32; 6] = std::array::from_fn(|index| if index == channel { 0.5 } else { 0.0 });
        let samples =
            recorded(8000, 6, |input, _| frame.repeat(400).chunks(5).for_each(|x| input.push(x)));
        assert!(
            (0..2).all(|side| (samples[800 + side] - expected[side]).abs() < 0.001),
            "{channel}"
        );
    }
}

#[test]
fn loud_surround_sound_is_limited_and_not_distorted() {
    let loud = tone(220.0, 8000, 1.0).into_iter().flat_map(|sample| [sample * 1.8; 6]);
    let loud = Vec::from_iter(loud);
    for samples in [
        recorded(8000, 6, |input, index| input.push(&loud[index * 2400..][..2400])),
        samples_of(&blank(10).with_sound(&loud, 8000, 6).unwrap()),
    ] {
        let halved_left = Vec::from_iter(samples.iter().step_by(2).map(|sample| sample / 2.0));
        assert!(distortion(&halved_left, 220.0, 8000) < -45.0);
    }
}

#[test]
fn resampling_keeps_a_tone_pure_and_drops_what_would_alias() {
    let resampled = |hertz, from, to| {
        let clip = blank(10).with_sound(&tone(hertz, from, 1.0), from, 1).unwrap();
        let mut samples = vec![0.0; 200_000];
        let len = clip.sound().unwrap().with_sample_rate(to).unwrap().read(&mut samples);
        assert_eq!(len, to as usize);
        samples[..len].to_vec()
    };
    for (hertz, from, to) in
        [(440.0, 44_100, 48_000), (15e3, 44_100, 48_000), (9e3, 192_000, 48_000)]
    {
        let distortion = distortion(&resampled(hertz, from, to), hertz, to);
        assert!(distortion < -70.0, "{hertz} Hz: {distortion} dB");
    }
    assert!(resampled(32e3, 96_000, 48_000)[1000..47_000].iter().all(|sample| sample.abs() < 2e-4));
}

#[test]
fn the_samples_do_not_depend_on_the_size_of_the_reads() {
    let clip =
        blank(3).with_sound(&tone(440.0, 8000, 1.0), 8000, 2).unwrap().with_speed(0.9).unwrap();
    let (mut reader, mut samples, mut piece) = (clip.sound().unwrap(), Vec::new(), [0.0; 7]);
    while let len @ 1.. = reader.read(&mut piece) {
        samples.extend_from_slice(&piece[..len]);
    }
    assert!(samples == samples_of(&clip));
}

#[test]
fn given_sound_is_padded_with_silence_or_removed() {
    let clip = blank(10).with_sound(&[0.5; 4000], 8000, 1).unwrap();
    let samples = samples_of(&clip);
    assert!(samples[3900] == 0.5 && samples[4000..].iter().all(|&sample| sample == 0.0));
    assert!(clip.with_sound(&[], 8000, 1).unwrap().sound().is_none());
    assert!(blank(0).with_sound(&[0.5; 8], 8000, 1).unwrap().sound().is_none());
}

#[test]
fn a_rate_or_channels_out_of_range_are_refused_by_name() {
    let mut recorder = Game::settings().build().unwrap();
    for (rate, channels, message) in [
        (48, 2, "invalid sample rate: 48 Hz is not from 8000 to 384000"),
        (48_000, 0, "invalid channels: 0 is not from 1 to 8"),
        (48_000, 9, "invalid channels: 9 is not from 1 to 8"),
    ] {
        assert_eq!(recorder.sound_input(rate, channels).unwrap_err().to_string(), message);
        assert_eq!(blank(1).with_sound(&[], rate, channels).unwrap_err().to_string(), message);
    }
}
