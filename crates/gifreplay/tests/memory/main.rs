//! The budget, against what the recorder really allocates.

mod counting;
#[cfg(feature = "video")]
mod video;

use std::{io, time::Duration};

use counting::{Meter, alone, calls, calls_on_this_thread};
use gifreplay::{
    Alpha, Capture, Clip, Error, Frame, FrameLayout, GifOptions, Image, PixelFormat, Recorder,
};
use test_models::footage::{noise, offline, painted, take, tick};

/// What the test runner may allocate meanwhile, for the threads of other tests.
const RUNNER_BYTES: u64 = 20_000;

/// Pictures that between them take every path through the packer.
fn hard_pictures(width: u32, height: u32) -> Vec<Image> {
    let grain = noise(width, height, 9);
    let random = |x: u32, y: u32| grain.rgba()[(y * width + x) as usize * 4];
    vec![
        noise(width, height, 1),
        // As many short copies as there can be.
        painted(width, height, |x, y| [random(x / 9, y) & 15, (x % 9 * 28) as u8, 0]),
        painted(width, height, |x, y| [random(x, y) / 2, 0, 0]),
        // Short streams that repeat, which go to zstd.
        painted(width, height, |x, y| [(x * x / 5 + y) as u8 * u8::from(y < 20), y as u8, 0]),
        noise(width, height, 2),
    ]
}

/// On one thread, since others would free their memory some time after the export has returned.
fn export(clip: &Clip) {
    clip.write_gif(io::sink(), GifOptions::default().threads(1)).unwrap();
}

/// Leaves out the allocation with which an export tries the system, whose pages are never touched.
fn export_peak(clip: &Clip, options: GifOptions, meter: &Meter) -> u64 {
    let mut export = clip.export(options).unwrap();
    meter.take_peak();
    while let gifreplay::Step::Working(_) = export.step(&mut io::sink()).unwrap() {}
    meter.take_peak()
}

fn accounted(recorder: &Recorder) -> u64 {
    recorder.flush().unwrap();
    let stats = recorder.stats();
    stats.bytes() + stats.working_bytes() + stats.clip_bytes()
}

#[test]
fn the_budget_holds_through_resizes_held_clips_and_markers() {
    let _alone = alone();
    // The last is too large to queue.
    let windows =
        [(320, 180), (181, 333), (400, 225), (1280, 720)].map(|(w, h)| hard_pictures(w, h));
    for (budget, compact) in [(6_000_000, false), (9_000_000, true)] {
        let meter = Meter::start();
        let builder = offline().max_width(320).compact(compact).budget_bytes(budget);
        let (mut recorder, mut held) = (builder.build().unwrap(), None);
        for index in 0..400 {
            let picture = &windows[index / 25 % 4][index % 5];
            recorder.push(picture.as_frame(), tick(index as u64)).unwrap();
            recorder.mark("checkpoint");
            match index % 130 {
                60 => held = Some(recorder.clip()),
                120 => drop(held.take()),
                _ => {}
            }
            if index % 7 == 0 {
                assert!(accounted(&recorder) + RUNNER_BYTES >= meter.live());
            }
        }
        let peak = meter.take_peak();
        assert!(peak <= budget && peak > budget * 3 / 4, "a peak of {peak} in {budget}");
        assert!(recorder.stats().dropped_frames() > 0, "the clips never filled the budget");
        drop((recorder, held));
        assert!(meter.live() <= RUNNER_BYTES);
    }
}

#[test]
fn the_least_budget_that_is_accepted_holds() {
    let _alone = alone();
    for (width, height) in [(64, 36), (640, 360), (1, 3000), (1920, 1080)] {
        let pictures = hard_pictures(width, height);
        let mut budget = 0;
        while let Err(Error::BudgetTooSmall { needed, .. }) =
            (offline().budget_bytes(budget).build())
                .and_then(|mut recorder| recorder.push(pictures[0].as_frame(), tick(0)))
        {
            budget = needed;
        }
        let meter = Meter::start();
        let mut recorder = offline().budget_bytes(budget).build().unwrap();
        (0..10).for_each(|index| take(&mut recorder, &pictures[index % 5], tick(index as u64)));
        recorder.flush().unwrap();
        let peak = meter.take_peak();
        assert!(peak <= budget, "{width}x{height} peaked at {peak} in {budget}");
        assert_eq!(recorder.stats().dropped_frames(), 0);
    }
}

#[test]
fn many_tiny_frames_are_counted_with_their_bookkeeping() {
    let _alone = alone();
    let (picture, meter) = (noise(4, 4, 0), Meter::start());
    let mut recorder = offline().seconds(f64::INFINITY).budget_mb(5).build().unwrap();
    (0..15_000).for_each(|index| take(&mut recorder, &picture, tick(index)));
    let clip = recorder.clip();
    assert!(clip.frame_count() < 15_000 && meter.take_peak() <= 5_000_000);
}

/// The one in docs/topics/recording.md.
#[cfg(all(feature = "native", feature = "zstd"))]
#[test]
fn working_memory_follows_the_published_formula() {
    let _alone = alone();
    for (width, height, slots, slot_bytes) in [
        (320, 180, 4, 320 * 180 * 4),
        (640, 360, 4, 640 * 360 * 4),
        (1920, 1080, 2, 1920 * 1080 * 4),
        (3840, 2160, 4, 640 * 360 * 4),
    ] {
        let pixels = vec![7; width as usize * height as usize * 4];
        let (meter, mut recorder) = (Meter::start(), Recorder::new());
        recorder.push(Frame::rgba(&pixels, width, height).unwrap(), tick(0)).unwrap();
        recorder.flush().unwrap();
        let (width, height) = recorder.capture_size(width, height);
        let formula = u64::from(width * height) * 23 + slots * slot_bytes + 1_100_000;
        let working = recorder.stats().working_bytes();
        assert!(meter.take_peak() <= working && working <= formula, "{working} against {formula}");
        assert!(formula - working < 300_000, "{working} against {formula}");
    }
}

#[cfg(feature = "native")]
#[test]
fn the_games_thread_allocates_nothing_once_warm() {
    let _alone = alone();
    // Queued as it is, queued to be scaled, and scaled first.
    for (width, height, megabytes) in [(640, 360, 150), (1280, 720, 150), (1280, 720, 15)] {
        let picture = noise(width, height, 0);
        let (mut pixels, layout) =
            (picture.rgba().to_vec(), FrameLayout::new(PixelFormat::Rgba, width, height));
        let mut recorder = Recorder::builder().budget_mb(megabytes).build().unwrap();
        take(&mut recorder, &picture, tick(0));
        let (before, mut taken) = (calls_on_this_thread(), 0);
        for index in 1..60 {
            let time = tick(index) / 2;
            let capture = match index % 3 {
                0 => recorder.hand_over(&mut pixels, layout, time),
                _ => recorder.push(picture.as_frame(), time),
            };
            taken += u64::from(capture.unwrap() == Capture::Taken);
            if index % 16 == 0 {
                assert!(accounted(&recorder) > 0);
            }
        }
        assert_eq!(calls_on_this_thread(), before);
        assert!(taken >= 6 && taken + recorder.stats().shed_frames() == 29);
    }
}

#[test]
fn exporting_a_long_clip_of_noise_takes_no_more_memory_than_a_short_one() {
    let _alone = alone();
    let mut recorder = offline().build().unwrap();
    (0..600).for_each(|index| take(&mut recorder, &noise(96, 54, index), tick(index)));
    let [short, long] = [7, 30].map(|seconds| {
        let (clip, meter) = (recorder.clip().last(Duration::from_secs(seconds)), Meter::start());
        export_peak(&clip, GifOptions::default().threads(1), &meter)
    });
    // The GIF itself grows by 3 MB, and the frames by 9 MB.
    assert!(long < short + short / 4 + 100_000, "{long} bytes against {short}");
}

/// The one in docs/topics/size-and-quality.md.
#[cfg(feature = "native")]
#[test]
fn an_exports_memory_follows_the_published_formula() {
    let _alone = alone();
    // The last is too large for frames to be queued.
    for (width, height, threads) in [(64, 36, 1), (480, 270, 4), (1344, 756, 2u64)] {
        let mut recorder = offline().max_width(width).build().unwrap();
        // Enough for a segment on each thread, where there are several.
        let frames = if threads == 4 { 85 } else { 8 };
        (0..frames)
            .for_each(|index| take(&mut recorder, &noise(width, height, index), tick(index)));
        let (clip, pixels) = (recorder.clip(), u64::from(width * height));
        let lanes = if pixels > 1_000_000 { threads.div_ceil(3) } else { threads };
        let formula = threads * (8 * pixels + 4_000_000)
            + lanes * (20 * pixels + 20 * pixels + (48 * pixels).min(12_000_000))
            + if lanes > 1 { lanes * 4_000_000 } else { 0 };
        let options =
            GifOptions::default().preset(gifreplay::Preset::Fast).threads(threads as usize);

        let meter = Meter::start();
        let refusal = clip.export(options.clone().max_memory(formula - 1)).unwrap_err();
        assert!(matches!(refusal, Error::NotEnoughMemory { needed, .. } if needed == formula));
        assert!(meter.take_peak() < 2 * RUNNER_BYTES, "it is refused before anything is allocated");

        let peak = export_peak(&clip, options.max_memory(formula), &meter);
        assert!(
            peak <= formula && (pixels < 100_000 || peak > formula / 2),
            "{peak} against {formula}"
        );
    }
}

#[test]
fn an_hour_of_saves_resizes_and_pauses_grows_neither_memory_nor_work() {
    const BUDGET: u64 = 1_600_000;
    let _alone = alone();
    let windows =
        [(32, 18), (48, 27), (20, 30)].map(|(width, height)| hard_pictures(width, height));
    let meter = Meter::start();
    let mut recorder = offline().max_width(32).budget_bytes(BUDGET).build().unwrap();
    let mut clock = Duration::ZERO;
    // For each ten minutes: the memory at its end, and how often it was asked for.
    let tenths = [(); 6].map(|()| {
        let mut recording_calls = 0;
        for _minute in 0..10 {
            let before = calls();
            for index in 0..1200 {
                clock += tick(1);
                take(&mut recorder, &windows[index / 200 % 3][index % 5], clock);
                if index % 300 == 0 {
                    recorder.mark("lap");
                    recorder.pause();
                    clock += Duration::from_secs(9);
                    recorder.resume();
                }
            }
            assert!(accounted(&recorder) <= BUDGET && meter.take_peak() <= BUDGET);
            recording_calls += calls() - before;
            export(&recorder.clip().last(tick(4)));
            // An export's own memory is outside the budget.
            meter.take_peak();
        }
        (meter.live(), recording_calls)
    });
    let (first, last) = (tenths[0], tenths[5]);
    assert!(last.0 <= first.0 + RUNNER_BYTES && last.1 <= first.1 + first.1 / 50, "{tenths:?}");
    assert_eq!(recorder.stats().dropped_frames(), 0);
}

#[test]
fn playing_backwards_holds_a_few_frames_however_long_the_clip_is() {
    let _alone = alone();
    // Little changes, so there are many frames between two key frames.
    let mut recorder = offline().fps(60).max_width(1280).build().unwrap();
    for index in 0..90 {
        let picture = painted(1280, 720, |x, y| [u8::from(x == index) * 255, (y / 90) as u8, 0]);
        take(&mut recorder, &picture, Duration::from_secs(index.into()) / 60);
    }
    let peak_of = |clip: Clip| {
        let (meter, mut frames) = (Meter::start(), clip.into_frames());
        while frames.next_frame().unwrap().is_some() {}
        meter.take_peak()
    };
    let (forwards, backwards) = (peak_of(recorder.clip()), peak_of(recorder.clip().reverse()));
    assert!(backwards <= forwards + (24 << 20), "{backwards} against {forwards}");
}

#[test]
fn the_budget_holds_for_frames_with_alpha() {
    let _alone = alone();
    const BUDGET: u64 = 7_000_000;
    let windows = [(320, 180), (1280, 720)].map(|(width, height)| hard_pictures(width, height));
    let meter = Meter::start();
    let mut recorder = offline().max_width(320).budget_bytes(BUDGET).build().unwrap();
    for index in 0..60 {
        // Shifted by a byte, the colours are the alpha.
        let picture = &windows[index / 30][index % 5];
        let frame = Frame::rgba(&picture.rgba()[1..], picture.width(), picture.height() - 1);
        let alpha = if index % 10 == 9 { Alpha::Ignore } else { Alpha::Keep };
        let capture = recorder.push(frame.unwrap().with_alpha(alpha), tick(index as u64));
        assert_eq!(capture.unwrap(), Capture::Taken);
        let accounted = accounted(&recorder);
        assert!(meter.live() <= accounted + RUNNER_BYTES && meter.take_peak() <= BUDGET, "{index}");
    }
}

#[cfg(all(feature = "native", target_os = "linux", target_env = "gnu"))]
#[test]
fn the_system_gets_the_buffer_back() {
    let _alone = alone();
    let resident = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
    };
    let pictures = [0, 1].map(|seed| noise(320, 180, seed));
    for is_kept in [true, false] {
        let (mut recorder, mut others) = (offline().build().unwrap(), Vec::new());
        for index in 0..200 {
            take(&mut recorder, &pictures[index % 2], tick(index as u64));
            // A game's own blocks lie between the buffer's, and keep the heap from shrinking.
            others.push(recorder.clip().frame_count().to_string());
        }
        let (full, held) = (resident(), recorder.stats().bytes());
        let mut kept = is_kept.then_some(recorder);
        kept.iter_mut().for_each(Recorder::clear);
        assert!(held > 20_000_000 && resident() + held * 3 / 4 < full, "{full}, {}", resident());
    }
}
