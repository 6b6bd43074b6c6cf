use gifreplay::{
    EditorInput, GifOptions, Label, Strings,
    front_end::{Choice, EditorPage, EditorPhase, TrimHandle},
};
use tempfile::tempdir;

use super::*;

#[test]
fn the_overlay_saves_what_is_between_its_handles_and_is_not_recorded() {
    let home = tempdir().unwrap();
    let mut replay = InstantReplay::new(options(home.path())).unwrap();
    play(&mut replay, 0..40);
    replay.open();
    play(&mut replay, 40..60);
    assert_eq!(replay.preview().map(|(index, image)| (index, image.rgba()[0])), Some((20, 20)));
    replay.editor_mut().unwrap().nudge(TrimHandle::End, -10);
    let events = run_until(&mut replay, |replay| {
        replay.thumbnails().len() == replay.thumbnail_count()
            && replay.editor().unwrap().is_size_exact()
    });
    assert!(matches!(events[..], [ReplayEvent::Opened]));
    let reds: Vec<_> = replay.thumbnails().iter().map(|image| image.rgba()[0]).collect();
    assert!(reds.iter().zip((2..40).step_by(4)).all(|(red, mid)| red.abs_diff(mid) <= 1));

    click(&mut replay, EditorControl::Save);
    let events = run_until(&mut replay, |replay| replay.saved().is_some());
    let [ReplayEvent::Saved(saved)] = &events[..] else { panic!("{events:?}") };
    assert_eq!(
        replay.status().unwrap().text(),
        format!("Saved {}", saved.path().file_name().unwrap().display())
    );
    assert_eq!(decode(&fs::read(saved.path()).unwrap()), ((20..30).collect(), 50));

    click(&mut replay, EditorControl::Close);
    play(&mut replay, 60..70);
    assert_eq!(replay.recorder().clip().frame_count(), 50);
}

#[test]
fn the_main_button_follows_the_save() {
    let home = tempdir().unwrap();
    let mut replay = InstantReplay::new(options(home.path())).unwrap();
    play(&mut replay, 0..20);
    replay.input(EditorInput::Confirm);
    assert_eq!((replay.main_button(), replay.is_saving()), (None, false));
    replay.open();
    let save = Some((EditorControl::Save, Label::Save));
    assert_eq!(replay.main_button(), save);
    replay.input(EditorInput::Confirm);
    assert_eq!(replay.main_button(), Some((EditorControl::Cancel, Label::Cancel)));
    replay.finish();
    assert_eq!(replay.main_button(), Some((EditorControl::Reveal, Label::OpenFolder)));
    replay.activate(EditorControl::Page(EditorPage::Options));
    replay.choose(Choice::Rate, 1);
    assert_eq!(replay.main_button(), save);
    assert_eq!(replay.editor().unwrap().focus(), EditorControl::Choice(Choice::Rate));
}

#[test]
fn closing_the_overlay_leaves_the_games_own_pause() {
    let home = tempdir().unwrap();
    let mut replay = InstantReplay::new(options(home.path())).unwrap();
    replay.recorder_mut().pause();
    replay.toggle();
    replay.toggle();
    assert!(replay.recorder().is_paused());
}

#[test]
fn a_failed_save_shows_its_cause_and_keeps_the_clip() {
    let home = tempdir().unwrap();
    let folder = home.path().join("replays");
    fs::write(&folder, "in the way").unwrap();
    let strings = Strings::default().with(Label::SaveFailed, "Échec : {}");
    let mut replay = InstantReplay::new(options(home.path()).strings(strings)).unwrap();
    play(&mut replay, 0..20);
    replay.open();
    click(&mut replay, EditorControl::Save);
    let events = run_until(&mut replay, |replay| replay.status().unwrap().is_error());
    let Some(ReplayEvent::SaveFailed(cause)) = events.last() else { panic!("{events:?}") };
    assert!(cause.contains(folder.to_str().unwrap()), "{cause}");
    let shown = replay.status().unwrap().text().to_owned();
    assert!(shown.starts_with("Échec : cannot save ") && shown.contains("replays"), "{shown}");
    assert!(!shown.contains(home.path().to_str().unwrap()), "{shown}");

    fs::remove_file(&folder).unwrap();
    click(&mut replay, EditorControl::Save);
    run_until(&mut replay, |replay| *replay.editor().unwrap().phase() == EditorPhase::Saved);
    assert_eq!(decode_only_file(&folder), ((0..20).collect(), 100));
}

#[test]
fn quitting_finishes_running_and_waiting_saves() {
    let home = tempdir().unwrap();
    let options = options(home.path()).file_name("{kind}/a").variable("kind", "quick");
    let mut replay = InstantReplay::new(options).unwrap();
    play(&mut replay, 0..40);
    replay.quick_save();
    replay.set_variable("kind", "whole");
    replay.save(&replay.recorder().clip());
    replay.update(FRAME);
    drop(replay);
    assert_eq!(decode_only_file(&home.path().join("replays/quick")), ((20..40).collect(), 100));
    assert_eq!(decode_only_file(&home.path().join("replays/whole")), ((0..40).collect(), 200));
}

#[test]
fn variables_reach_the_name_and_the_comment_as_text() {
    let home = tempdir().unwrap();
    let options = options(home.path())
        .file_name("{project_name} {hero}")
        .gif(GifOptions::default().comment("{hero} in {project_name}"))
        .variable("hero", "../{timestamp}");
    let mut replay = InstantReplay::new(options).unwrap();
    play(&mut replay, 0..2);
    replay.quick_save();
    replay.finish();
    let path = home.path().join("replays").join("Comet .._{timestamp}.gif");
    assert!(String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("../{timestamp} in Comet"));

    assert_eq!(replay.notice().unwrap().text(), "Saved Comet .._{timestamp}.gif");
    run_until(&mut replay, |replay| replay.notice().is_none());
}

#[test]
fn a_developers_mistake_is_named_at_the_start() {
    let home = tempdir().unwrap();
    let options = || options(home.path());
    for (options, cause) in [
        (options().file_name("{lvl}"), "\"lvl\"; the known ones are: project_name, timestamp"),
        (options().file_name("../x"), "not a name inside the replays folder"),
        (options().gif(GifOptions::default().comment("{lvl}")), "\"lvl\""),
        (options().recorder(Recorder::builder().fps(0.0)), "invalid fps"),
        (options().quick_save(Duration::ZERO), "invalid quick save"),
    ] {
        let error = InstantReplay::new(options).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn with_nothing_recorded_a_quick_save_says_so_and_a_report_is_told_once() {
    let home = tempdir().unwrap();
    let mut replay = InstantReplay::new(options(home.path())).unwrap();
    replay.quick_save();
    assert!(matches!(replay.finish()[..], [ReplayEvent::SaveFailed(_)]));
    assert_eq!(replay.notice().unwrap().text(), "Could not save: Nothing has been recorded yet");
    replay.report(&"no device");
    replay.report(&"no device");
    assert_eq!(warnings(&mut replay), ["Could not record: no device"]);
    assert_eq!(files(home.path()), [] as [PathBuf; 0]);
}

#[test]
fn each_quick_save_gives_a_file_until_too_many_wait() {
    let home = tempdir().unwrap();
    let mut replay = InstantReplay::new(options(home.path()).file_name("a")).unwrap();
    for press in 0..9 {
        play(&mut replay, press * 20..press * 20 + 20);
        replay.quick_save();
    }
    assert_eq!(replay.notice().unwrap().text(), "Could not save: Too many saves are waiting");
    let first_red = |event| match event {
        ReplayEvent::Saved(saved) => Some(decode(&fs::read(saved.path()).unwrap()).0[0]),
        _ => None,
    };
    let saved: Vec<_> = replay.finish().into_iter().filter_map(first_red).collect();
    assert_eq!(saved, [0, 20, 40, 60, 80, 100, 120, 140]);
}

#[cfg(not(windows))]
#[test]
fn exit_waits_for_running_and_waiting_saves() {
    let (_, home) = own_process::in_own_process(|options| {
        let mut replay = InstantReplay::new(options).unwrap();
        play(&mut replay, 0..40);
        let large = replay.recorder().clip().with_width(1500).unwrap();
        replay.save(&large);
        replay.quick_save();
        std::process::exit(0);
    });
    let saved = files(&home.path().join("replays"));
    let mut lengths = Vec::from_iter(saved.iter().map(|path| decode(&fs::read(path).unwrap()).1));
    lengths.sort_unstable();
    assert_eq!(lengths, [100, 200]);
}

#[test]
fn a_start_removes_what_a_killed_run_left_and_nothing_that_is_being_written() {
    let home = tempdir().unwrap();
    let folder = home.path().join("replays/level 1");
    let pending = gifreplay::PendingFile::create(folder.join("other.gif")).unwrap();
    for name in [".gifreplay-abc123.tmp", "notes.tmp"] {
        fs::write(folder.join(name), "half").unwrap();
    }
    drop(InstantReplay::new(options(home.path()).file_name("level 1/a")).unwrap());
    let mut left = [pending.commit().unwrap(), folder.join("notes.tmp")];
    let mut found = files(&folder);
    left.sort();
    found.sort();
    assert_eq!(found, left);
}

#[test]
fn saves_that_wait_their_turn_cost_the_recording_nothing() {
    let home = tempdir().unwrap();
    let recorder = Recorder::builder().budget_mb(4).seconds(600).when_busy(WhenBusy::Wait);
    // A host with no threads saves nothing until it is updated.
    let options = options(home.path()).recorder(recorder);
    let mut replay = InstantReplay::with_host(options, hosted::Browser::default()).unwrap();
    let play_noise = |replay: &mut InstantReplay, frames: std::ops::Range<u32>| {
        for n in frames {
            let noise = (0..64 * 36 * 3u32)
                .map(|at| ((at + n * 7919).wrapping_mul(at ^ 0x9E37_79B9) >> 13) as u8);
            let pixels = Vec::from_iter(noise);
            replay.recorder_mut().push(Frame::rgb(&pixels, 64, 36).unwrap(), FRAME * n).unwrap();
        }
        replay.recorder().stats()
    };
    let full = play_noise(&mut replay, 0..900);
    assert!(full.frames() < 800, "{full:?}");
    (0..3).for_each(|_| replay.save(&replay.recorder().clip().with_width(2).unwrap()));
    let later = play_noise(&mut replay, 900..1500);
    assert!(later.dropped_frames() == 0 && later.frames() + 20 >= full.frames(), "{later:?}");
    assert!(later.export_bytes() <= full.bytes());
}
