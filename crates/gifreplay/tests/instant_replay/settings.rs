use gifreplay::front_end::Choice;
use tempfile::{TempDir, tempdir};

use super::*;

const VERSION_1: &str = include_str!("settings_v1.toml");

fn version_1() -> PlayerSettings {
    player(false, 15.0, 50_000_000)
}

fn start_with(file: impl AsRef<[u8]>) -> (InstantReplay, PathBuf, TempDir) {
    let home = tempdir().unwrap();
    let path = home.path().join("settings.toml");
    fs::write(&path, file).unwrap();
    (InstantReplay::new(options(home.path()).settings_file(&path)).unwrap(), path, home)
}

#[test]
fn a_version_1_file_reads_the_same_however_it_was_saved() {
    let utf16 = format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        VERSION_1.into(),
        format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")).into_bytes(),
        utf16,
        [b"# r\xe9glages\n", VERSION_1.as_bytes()].concat(),
        "  budget_mb=50.0 # less\n\n\tfps = 15.0\nenabled = false".into(),
    ] {
        let (mut replay, ..) = start_with(&file);
        assert_eq!((replay.settings(), warnings(&mut replay)), (version_1(), vec![]));
        let recorder = replay.recorder();
        assert_eq!((recorder.fps(), recorder.budget_bytes()), (15.0, 50_000_000));
        assert!(recorder.is_paused());
    }
}

#[test]
fn the_manuals_file_has_the_defaults() {
    let manual = include_str!("../../../../docs/topics/files.md");
    let file = manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    let (mut replay, ..) = start_with(file);
    assert_eq!((replay.settings(), warnings(&mut replay)), (PlayerSettings::default(), vec![]));
}

#[test]
fn a_missing_key_takes_the_games_value() {
    assert_eq!(start_with("fps = 30").0.settings(), player(true, 30.0, 150_000_000));
    assert_eq!(start_with("").0.settings(), PlayerSettings::default());
}

#[test]
fn changes_in_the_overlay_apply_at_once_and_survive_a_restart() {
    let home = tempdir().unwrap();
    let mut replay = InstantReplay::new(options(home.path())).unwrap();
    play(&mut replay, 0..5);
    replay.open();
    for (choice, index) in [(Choice::Recording, 0), (Choice::CaptureRate, 1), (Choice::Budget, 0)] {
        replay.choose(choice, index);
    }
    replay.close();
    play(&mut replay, 5..10);
    assert!(replay.recorder().clip().is_empty());
    assert_eq!(fs::read_to_string(home.path().join("config/settings.toml")).unwrap(), VERSION_1);
    assert_eq!(InstantReplay::new(options(home.path())).unwrap().settings(), version_1());
}

#[test]
fn the_length_is_the_games_own_until_the_player_picks_one() {
    let home = tempdir().unwrap();
    let endless = Recorder::builder().seconds(f64::INFINITY).when_busy(WhenBusy::Wait);
    let start = || InstantReplay::new(options(home.path()).recorder(endless.clone())).unwrap();
    let mut replay = start();
    play(&mut replay, 0..250);
    replay.open();
    let editor = replay.editor().unwrap();
    let own = editor.options(Choice::Length)[editor.chosen(Choice::Length)];
    assert_eq!(replay.option_text(own).0, "No limit");
    replay.choose(Choice::Budget, 0);
    assert_eq!((start().settings().seconds, replay.recorder().clip().frame_count()), (None, 250));

    replay.choose(Choice::Length, 0);
    replay.close();
    assert_eq!(replay.recorder().clip().frame_count(), 200);
    assert_eq!((start().settings().seconds, start().recorder().seconds()), (Some(10.0), 10.0));
    replay.set_settings(PlayerSettings::default()).unwrap();
    assert_eq!([replay.recorder().seconds(), start().recorder().seconds()], [f64::INFINITY; 2]);
}

#[test]
fn less_length_or_memory_costs_nothing_until_the_overlay_closes() {
    let home = tempdir().unwrap();
    let mut replay = InstantReplay::new(options(home.path())).unwrap();
    play(&mut replay, 0..250);
    replay.open();
    for (choice, index) in [(Choice::Length, 0), (Choice::Budget, 0), (Choice::Length, 2)] {
        replay.choose(choice, index);
    }
    assert_eq!(replay.recorder().budget_bytes(), 150_000_000);
    replay.close();
    let recorder = replay.recorder();
    assert_eq!((recorder.clip().frame_count(), recorder.budget_bytes()), (250, 50_000_000));
}

#[test]
fn a_rewrite_changes_no_byte_but_the_value() {
    let keys = |fps| {
        format!(
            "version=1\r\n  enabled = true\nfps = {fps} #x\nbudget_mb = 1_50.0\n\n[mine]\nfps=3"
        )
    };
    let utf16 = |text: String, to: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to).collect();
    let forms: [&dyn Fn(String) -> Vec<u8>; 5] = [
        &|keys| [b"# r\xe9glages \x81\x80\n", keys.as_bytes()].concat(),
        &|keys| [b"\xef\xbb\xbf# \x90\xdd\x92\xe8\n", keys.as_bytes()].concat(),
        &|keys| format!("\u{feff}# réglages\n{keys}").into(),
        &|keys| utf16(format!("\u{feff}# 設定\n{keys}"), u16::to_le_bytes),
        &|keys| utf16(format!("\u{feff}{keys}"), u16::to_be_bytes),
    ];
    for form in forms {
        let (mut replay, path, _home) = start_with(form(keys(10)));
        replay.set_settings(player(true, 15.0, 150_000_000)).unwrap();
        assert_eq!(fs::read(path).unwrap(), form(keys(15)));
    }
    let (mut replay, path, _home) = start_with("fps = 10\n[mine]\na = 1");
    replay.set_settings(version_1()).unwrap();
    let wanted = "fps = 15\nversion = 1\nenabled = false\nbudget_mb = 50\n[mine]\na = 1";
    assert_eq!(fs::read_to_string(path).unwrap(), wanted);
}

#[test]
fn a_rewrite_keeps_the_line_endings() {
    let (mut replay, path, _home) = start_with("# mine\r\nfps = 10\r\n");
    replay.set_settings(version_1()).unwrap();
    let wanted = "# mine\r\nfps = 15\r\nversion = 1\r\nenabled = false\r\nbudget_mb = 50\r\n";
    assert_eq!(fs::read_to_string(path).unwrap(), wanted);
}

#[cfg(unix)]
#[test]
fn a_rewrite_keeps_the_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let (mut replay, path, _home) = start_with("fps = 10");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    replay.set_settings(version_1()).unwrap();
    assert!(fs::read_to_string(&path).unwrap().contains("fps = 15"));
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_rewrite_keeps_comments_and_unknown_keys() {
    let (mut replay, path, _home) = start_with("# mine\nfps = 10 # slow laptop\nfsp = 3\n");
    assert!(warnings(&mut replay)[0].contains("the key \"fsp\" is ignored"));
    replay.set_settings(player(true, 12.5, 64_500_000)).unwrap();
    let kept = "# mine\nfps = 12.5 # slow laptop\nfsp = 3\n";
    let added = "version = 1\nenabled = true\nbudget_mb = 64.5\n";
    assert_eq!(fs::read_to_string(path).unwrap(), [kept, added].concat());
}

#[test]
fn a_broken_file_gives_its_cause_and_the_defaults_and_is_left_alone() {
    for (file, cause) in [
        ("enabled = false\nfps = = 3", "line 2: "),
        ("enabled = \"no\"", "enabled must be true or false"),
        ("enabled = false\nfps = nan", "fps must be a number above zero"),
        ("budget_mb = -5", "budget_mb must be a number above zero"),
        ("seconds = 0", "seconds must be a number above zero"),
        ("fps = 10\nseconds = 1e-9", "invalid seconds"),
        ("fps = 1e9", "invalid fps"),
        ("fps = 10\nbudget_mb = 0.000001", "too small"),
        ("version = 2\nfps = 10", "it is version 2, and this game reads version 1"),
        (&"#".repeat(200_000), "it is over 100000 bytes"),
    ] {
        let (mut replay, path, _home) = start_with(file);
        let told = warnings(&mut replay).concat();
        assert!(told.contains(cause) && told.contains(path.to_str().unwrap()), "{told}");
        let shown = replay.notice().unwrap().text().to_owned();
        assert!(shown.contains(cause) && !shown.contains(path.to_str().unwrap()), "{shown}");
        assert_eq!((replay.settings(), replay.recorder().fps()), (Default::default(), 20.0));

        replay.set_settings(version_1()).unwrap();
        assert!(warnings(&mut replay)[0].starts_with("The replay settings were not kept"));
        assert_eq!((replay.settings(), &*fs::read_to_string(path).unwrap()), (version_1(), file));
    }
}

#[test]
fn the_games_pause_and_the_overlay_do_not_end_each_other() {
    let (mut replay, ..) = start_with("");
    replay.open();
    replay.set_paused(true);
    replay.close();
    assert!(replay.recorder().is_paused());
    replay.open();
    replay.set_paused(false);
    assert!(replay.recorder().is_paused());
    replay.close();
    assert!(!replay.recorder().is_paused());
}
