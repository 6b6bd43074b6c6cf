//! Plays the SDL and raylib examples in a real window. Both libraries come from Debian testing.

use std::{
    env, fs,
    path::Path,
    process::{Child, Command},
    thread,
    time::Duration,
};

use tempfile::TempDir;
use window_test::{App, Gif, Picture, Screen, Video, is_near, wait_for};

use crate::rig::{WARNINGS, flags, package, run};

const SKY: [u8; 3] = [24, 48, 96];
const TOP_BRICK: [u8; 3] = [240, 70, 90];
/// The colour of the trim handles and the Save button.
const ACCENT: [u8; 3] = [255, 197, 61];
/// A point on the Save button, beside its text.
const SAVE: (u32, u32) = (1068, 643);
/// The handle at the filmstrip's right end, and the strip's middle.
const STRIP_END: (u32, u32) = (1068, 550);
const STRIP_MIDDLE: (u32, u32) = (668, 550);

#[test]
#[ignore = "run by `cargo xtask test-c --games`"]
fn sdl() {
    play("sdl.c", "sdl3");
}

#[test]
#[ignore = "run by `cargo xtask test-c --games`"]
fn raylib() {
    play("raylib.c", "raylib");
}

#[test]
#[ignore = "run by `cargo xtask test-c --games`"]
fn raylib_sound_keeps_its_pitch_on_each_device() {
    let home = TempDir::new().unwrap();
    let at_home = |program: &str| {
        let mut command = in_debian_testing(program);
        command.current_dir(&home).env("HOME", home.path()).env("PULSE_RUNTIME_PATH", home.path());
        command.env("PULSE_SERVER", home.path().join("native"));
        command
    };
    let flags = [
        "--load=module-null-sink sink_name=headset rate=22050",
        "--load=module-null-sink sink_name=speakers rate=44100",
        "--exit-idle-time=-1",
        "--load=module-native-protocol-unix",
    ];
    let _server = Server(at_home("pulseaudio").arg("-n").args(flags).spawn().unwrap());
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/package/programs");
    let game = home.path().join("game");
    build(&source.join("raylib_devices.c"), "raylib gifreplay-static", &game);
    wait_for("PulseAudio", || home.path().join("native").exists().then_some(()));

    assert_eq!(run(&mut at_home(game.to_str().unwrap())), "22050\n22050\n44100\n");
    for name in ["first.mp4", "moved.mp4", "reopened.mp4"] {
        let pitch = Video::open(home.path().join(name)).pitch();
        assert!((pitch - 400.0).abs() < 10.0, "{name}: {pitch}");
    }
}

/// It ends with the test, even one that fails.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn play(example: &str, library: &str) {
    let screen = Screen::start();
    let (source, game) = (package().join("examples").join(example), screen.home().join("bricks"));

    // The marked lines are all that it adds: without them, it builds with no gifreplay.
    let text = fs::read_to_string(&source).unwrap();
    let bare: Vec<_> = text.lines().filter(|line| !line.contains("// +")).collect();
    fs::write(screen.home().join("bare.c"), bare.join("\n")).unwrap();
    build(&screen.home().join("bare.c"), library, &game);

    build(&source, &format!("{library} gifreplay-static"), &game);
    let app = screen.launch(&mut in_debian_testing(game.to_str().unwrap()));
    app.wait_for_picture("the game", is_the_game);
    app.move_to((640, 5));
    pass_frames(&app, 30);

    // raylib polls, so it sees only a key or a button that is held until the next frame.
    app.hold_key("F11");
    wait_for_save_button(&app);
    app.release_key("F11");
    let whole = save(&screen, &app, 1);

    app.press(STRIP_END);
    // The preview stands still under a held handle, so no picture shows that the press was seen.
    thread::sleep(Duration::from_secs(1));
    app.move_to(STRIP_MIDDLE);
    app.wait_for_picture("the drag", |shown| {
        !is_near(shown.pixel(STRIP_END.0, STRIP_END.1), ACCENT)
    });
    app.release();
    let half = save(&screen, &app, 2);
    assert!(half.duration < whole.duration * 2 / 3, "{:?}, {:?}", half.duration, whole.duration);

    app.hold_key("Escape");
    app.wait_for_picture("the game again", is_the_game);
    app.release_key("Escape");
    pass_frames(&app, 5);
    app.hold_key("F10");
    let quick = saved(&screen, 3);
    for gif in [whole, half, quick] {
        assert_eq!((gif.frames[0].width, gif.frames[0].height), (640, 360));
        assert!(gif.frames.iter().all(is_the_game), "the overlay was recorded");
        assert!(gif.frames.iter().any(|frame| *frame != gif.frames[0]), "nothing moves");
    }
}

fn in_debian_testing(program: &str) -> Command {
    let launcher = env::var_os("DEBIAN_TESTING").expect("`cargo xtask test-c --games` names it");
    let mut command = Command::new(launcher);
    command.arg(program);
    command
}

fn build(source: &Path, libraries: &str, game: &Path) {
    let mut cc = in_debian_testing("cc");
    cc.args(["-std=c99", "-O1"]).args(WARNINGS).arg("-I").arg(package().join("examples"));
    run(cc.arg(source).args(flags(in_debian_testing("pkg-config"), libraries)).arg("-o").arg(game));
}

/// Whether it is upright and undimmed. The ball cannot be at both ends.
fn is_the_game(picture: &Picture) -> bool {
    let has = |percent: u32, colour| {
        let y = picture.height * percent / 100;
        [6, 94].iter().any(|x| is_near(picture.pixel(picture.width * x / 100, y), colour))
    };
    has(10, TOP_BRICK) && has(85, SKY)
}

/// Waits until the window has changed this often. The ball moves, or else the overlay's playhead does.
fn pass_frames(app: &App, count: u32) {
    let mut last = app.screenshot();
    for _ in 0..count {
        last = app.wait_for_picture("the next frame", |shown| *shown != last);
    }
}

/// The button is dim for as long as it ignores a press.
fn wait_for_save_button(app: &App) {
    app.wait_for_picture("Save", |shown| is_near(shown.pixel(SAVE.0, SAVE.1), ACCENT));
}

fn save(screen: &Screen, app: &App, count: usize) -> Gif {
    wait_for_save_button(app);
    app.hold_key("F10");
    let gif = saved(screen, count);
    app.release_key("F10");
    // A press would be lost while the overlay still shows the save.
    pass_frames(app, 3);
    wait_for_save_button(app);
    gif
}

/// Waits for the game's folder to have this many GIFs. Their names sort by time.
fn saved(screen: &Screen, count: usize) -> Gif {
    let path = wait_for("a GIF", || screen.files("gif").into_iter().nth(count - 1));
    assert_eq!(path.parent(), Some(&*screen.home().join(".local/share/Bricks/replays")));
    Gif::open(path)
}
