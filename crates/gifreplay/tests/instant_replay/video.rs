//! The choice of GIF or video, with a format whose file only describes what it was asked for.

use gifreplay::{
    Clip, Result, SizeCap, Step, Summary,
    format::{Format, FormatOptions, FormatSteps},
    front_end::{Choice, ChoiceValue},
};

use super::*;

const DESCRIPTION: Format = Format { extension: "txt", export: describe, estimate: describe };

fn describe(clip: Clip, options: FormatOptions) -> Result<FormatSteps> {
    Ok(Box::new(move |writer| {
        write!(writer, "{} wide, under {:?}", clip.width(), options.max_bytes())?;
        let size = (clip.width(), clip.height());
        Ok(Step::Done(Summary::new(77, size, clip.frame_count(), clip.duration(), None)))
    }))
}

fn played(options: ReplayOptions) -> InstantReplay {
    let mut replay = InstantReplay::new(options.file_name("boss.gif")).unwrap();
    for n in 0..3 {
        let pixels = [n, 0, 200].repeat(1600 * 900);
        let frame = Frame::rgb(&pixels, 1600, 900).unwrap();
        replay.recorder_mut().push(frame, FRAME * n.into()).unwrap();
    }
    replay
}

/// The file's name and width, once the one running save has ended.
fn saved(replay: &mut InstantReplay) -> (String, u32) {
    let events = replay.finish();
    let Some(ReplayEvent::Saved(saved)) = events.last() else { panic!("{events:?}") };
    (saved.path().file_name().unwrap().to_string_lossy().into(), saved.summary().width())
}

#[test]
fn the_player_chooses_video_and_quick_saves_follow() {
    let home = tempfile::tempdir().unwrap();
    let mut replay = played(options(home.path()).video(DESCRIPTION));
    replay.quick_save();
    assert_eq!(saved(&mut replay), ("boss.gif".into(), 640));

    replay.open();
    replay.choose(Choice::Format, 1);
    let x = ChoiceValue::Cap(Some(SizeCap::X));
    let caps = replay.editor().unwrap().options(Choice::Cap);
    replay.choose(Choice::Cap, caps.iter().position(|&cap| cap == x).unwrap());
    assert_eq!(replay.option_text(x).1.unwrap(), "512 MB");
    replay.choose(Choice::Cap, 1);
    run_until(&mut replay, |replay| replay.editor().unwrap().estimate() == Some(77));
    assert_eq!(replay.strings().get(replay.main_button().unwrap().1), "Save video");
    click(&mut replay, EditorControl::Save);
    assert_eq!(saved(&mut replay), ("boss.txt".into(), 1280));
    let text = fs::read_to_string(replay.saved().unwrap().path()).unwrap();
    assert_eq!(text, "1280 wide, under Some(10000000)");

    replay.close();
    replay.quick_save();
    assert_eq!(saved(&mut replay), ("boss_001.txt".into(), 1280));
    replay.save(&replay.recorder().clip());
    assert_eq!(saved(&mut replay), ("boss_001.gif".into(), 640));
    replay.save_video(&replay.recorder().clip());
    assert_eq!(saved(&mut replay), ("boss_002.txt".into(), 1280));
}

#[test]
fn a_video_is_refused_unless_the_game_has_enabled_it() {
    let home = tempfile::tempdir().unwrap();
    let mut replay = played(options(home.path()));
    replay.save_video(&replay.recorder().clip());
    let events = replay.finish();
    let [ReplayEvent::SaveFailed(cause)] = &events[..] else { panic!("{events:?}") };
    assert!(cause.contains("video is not enabled") && files(home.path()).is_empty());
}
