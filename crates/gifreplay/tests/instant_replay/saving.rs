use gifreplay::{Choice, EditorInput, EditorPhase, GifOptions, Label, Strings, TrimHandle};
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
    replay.editor_mut().unwrap().set_handle(TrimHandle::End, FRAME * 30);
    let events = run_until(&mut replay, |replay| {
        replay.thumbnails().len() == replay.thumbnail_count()
            && replay.status().unwrap().text().starts_with("About")
    });
    assert!(matches!(events[..], [ReplayEvent::Opened]));
    let reds: Vec<_> = replay.thumbnails().iter().map(|image| image.rgba()[0]).collect();
    assert!(reds.iter().zip((2..40).step_by(4)).all(|(red, mid)| red.abs_diff(mid) <= 1));

    click(&mut replay, EditorControl::Save);
    let events = run_until(&mut replay, |replay| replay.saved_path().is_some());
    let [ReplayEvent::Saved(saved)] = &events[..] else { panic!("{events:?}") };
    assert_eq!(replay.status().unwrap().text(), format!("Saved {}", saved.path().display()));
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
    assert_eq!(replay.status().unwrap().text(), format!("Échec : {cause}"));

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

    assert_eq!(replay.notice().unwrap().text(), format!("Saved {}", path.display()));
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
