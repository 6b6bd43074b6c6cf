//! Times the overlay's saves of a raw clip at 20 fps, which is played there and back to any length.

use std::{
    env,
    error::Error,
    fs, io, thread,
    time::{Duration, Instant},
};

use gifreplay::{
    Clip, EditorInput, Frame, GifOptions, InstantReplay, Recorder, ReplayOptions, SegmentCache,
    WhenBusy,
    front_end::{EditorControl, TrimHandle, code_segment},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TICK: Duration = Duration::from_millis(50);
const GAME_FRAME: Duration = Duration::from_micros(16_667);
const SIMULATED_CORES: usize = 16;

fn main() -> Result<()> {
    let [_, path, width, height] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: save-time CLIP.rgba WIDTH HEIGHT".into());
    };
    let (width, height, raw): (u32, u32, _) = (width.parse()?, height.parse()?, fs::read(path)?);
    let frames = Vec::from_iter(raw.chunks(width as usize * height as usize * 4));
    println!("seconds  cold ms  ready ms  moved handle, of cold  Save ms  longest game frame ms");
    for seconds in [2, 8, 30, 60] {
        let folder = tempfile::tempdir()?;
        let recorder = Recorder::builder().fps(20).seconds(70).budget_mb(2000).max_width(width);
        let options = ReplayOptions::default()
            .recorder(recorder.when_busy(WhenBusy::Wait))
            .quick_save(Duration::from_secs(seconds))
            .folder(&folder)
            .settings_file(folder.path().join("settings.toml"));
        let mut replay = InstantReplay::new(options)?;
        let there_and_back = frames.iter().chain(frames.iter().rev()).cycle();
        for (pixels, n) in there_and_back.zip(0..seconds as u32 * 20 + 27) {
            replay.recorder_mut().push(Frame::rgba(pixels, width, height)?, TICK * n)?;
        }
        let clip = replay.recorder().clip().last(Duration::from_secs(seconds));
        let cold = timed(|| clip.write_gif(io::sink(), GifOptions::default()))?;
        print!("{seconds:7} {cold:8.0}");
        time_overlay(&mut replay, cold);
        if seconds == 30 {
            simulate(&clip)?;
        }
    }
    Ok(())
}

fn time_overlay(replay: &mut InstantReplay, cold: f64) {
    let is_exact = |replay: &InstantReplay| replay.editor().is_some_and(|it| it.is_size_exact());
    let mut longest = Duration::ZERO;
    replay.open();
    let ready = play_until(replay, &mut longest, is_exact);
    let moved = [TrimHandle::Start, TrimHandle::End].map(|handle| {
        replay.editor_mut().into_iter().for_each(|it| it.set_focus(EditorControl::Handle(handle)));
        replay.input(EditorInput::SecondBack);
        play_until(replay, &mut longest, is_exact) / cold
    });
    replay.activate(EditorControl::Save);
    let save = play_until(replay, &mut longest, |replay| replay.saved().is_some());
    let longest = longest.as_secs_f64() * 1e3;
    println!(" {ready:9.0} {:14.2} {:6.2} {save:9.0} {longest:14.1}", moved[0], moved[1]);
}

/// Runs a game at 60 fps that shows the preview, and gives the milliseconds until `is_done`.
fn play_until(
    replay: &mut InstantReplay,
    longest: &mut Duration,
    is_done: fn(&InstantReplay) -> bool,
) -> f64 {
    let started = Instant::now();
    loop {
        let frame = Instant::now();
        replay.update(GAME_FRAME);
        replay.preview();
        if is_done(replay) {
            return started.elapsed().as_secs_f64() * 1e3;
        }
        thread::sleep(GAME_FRAME.saturating_sub(frame.elapsed()));
        *longest = frame.elapsed().max(*longest);
    }
}

/// Times each segment and the serial part on one thread, and deals the segments out to many.
fn simulate(clip: &Clip) -> Result<()> {
    let options = GifOptions::default().threads(1);
    let mut export = clip.export(options.clone())?;
    export.step(&mut io::sink())?;
    let mut segments = Vec::new();
    while let Some((_, parcel)) = export.lend_segment()? {
        segments.push(timed(|| code_segment(&parcel, &options))?);
    }
    let cached = options.cache(&SegmentCache::new(usize::MAX));
    let whole = timed(|| clip.write_gif(io::sink(), cached.clone()))?;
    let serial = timed(|| clip.write_gif(io::sink(), cached.clone()))?;
    // The export keeps the first for itself.
    segments.insert(0, segments.first().copied().unwrap_or(whole));
    let mut cores = [0.0; SIMULATED_CORES];
    for segment in &segments {
        cores.sort_by(f64::total_cmp);
        cores[0] += segment;
    }
    let parallel = cores.into_iter().fold(0.0, f64::max) + serial;
    let (count, speed_up) = (segments.len(), whole / parallel);
    println!(
        "        {count} segments, {serial:.0} ms serial: {speed_up:.1}x on {SIMULATED_CORES} cores"
    );
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> gifreplay::Result<T>) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64() * 1e3)
}
