//! What the overlay looks like, at several sizes.
//!
//! After a change that is meant, run these with `UPDATE_PICTURES=1` and look at the new pictures.

use std::{
    env,
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use gifreplay::{
    Label, ReplayOptions, Strings,
    front_end::{Choice, EditorControl, EditorPage},
};
use gifreplay_ui::{PixelPainter, Rect, Theme, Window, fonts};

use crate::rig::{Rig, STEP, UNWRITTEN_VIDEO};

const WINDOWS: [(u32, u32); 7] =
    [(640, 360), (533, 320), (360, 640), (720, 1280), (1280, 720), (1920, 1080), (3840, 2160)];

/// A pointer keeps hold of a handle, so that the preview stands still and no estimate is shown: its
/// figure would change with the encoder.
fn posed(window: (u32, u32), page: EditorPage) -> Rig {
    posed_in(Theme::default(), window, page)
}

/// Its CSS properties have the same names.
fn manuals_theme() -> Theme {
    let mut theme = Theme::default();
    for line in include_str!("../../../../docs/topics/overlay.md").lines() {
        if let Some(property) = line.strip_prefix("  --gifreplay-") {
            let (name, value) = property.trim_end_matches(';').split_once(": ").unwrap();
            theme.set(name, value).unwrap();
        }
    }
    theme
}

fn posed_in(theme: Theme, window: (u32, u32), page: EditorPage) -> Rig {
    let options = ReplayOptions::default().quick_save(STEP * 24);
    // The portrait pictures are of a game with video, where the header is at its fullest.
    let has_video = window.0 < window.1;
    let mut rig = Rig::new(if has_video { options.video(UNWRITTEN_VIDEO) } else { options });
    rig.window = window;
    *rig.ui.theme_mut() = theme;
    rig.replay.open();
    rig.replay.editor_mut().unwrap().press(0, 0.4, 0.1);
    rig.key("Shift");
    if page != EditorPage::Trim {
        rig.replay.activate(EditorControl::Page(page));
    }
    if page == EditorPage::Options {
        rig.replay.choose(Choice::Format, 1);
        rig.replay.choose(Choice::Cap, 3);
        rig.replay.choose(Choice::Shape, 1);
    }
    rig.idle(10);
    rig
}

#[test]
fn the_pictures_are_as_they_were() {
    use EditorPage::{Options, Settings, Trim};
    let mut differing = Vec::new();
    let usual = [
        (Trim, (640, 360)),
        (Options, (640, 360)),
        (Trim, (360, 640)),
        (Options, (720, 1280)),
        (Settings, (1280, 720)),
        (Options, (1920, 1080)),
        (Trim, (3840, 2160)),
    ];
    let usual = usual.map(|(page, window)| (format!("{page:?}"), posed(window, page)));
    let themed = ("themed".into(), posed_in(manuals_theme(), (640, 360), Options));
    for (name, mut rig) in usual.into_iter().chain([themed]) {
        let window = rig.window;
        let name = format!("{name}-{}x{}.png", window.0, window.1).to_lowercase();
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/overlay/pictures").join(&name);
        let painted = rig.paint(&mut PixelPainter::new());
        if env::var_os("UPDATE_PICTURES").is_some() {
            write_png(&kept, window, &painted);
        }
        // Another system's sine may move an icon's edge by a shade.
        let wanted = read_png(&kept);
        if wanted.len() != painted.len()
            || wanted.iter().zip(&painted).any(|(a, b)| a.abs_diff(*b) > 3)
        {
            let evidence = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
            write_png(&evidence, window, &painted);
            differing.push(evidence);
        }
    }
    assert!(differing.is_empty(), "these differ from tests/overlay/pictures: {differing:#?}");
}

#[test]
fn repainting_only_what_changed_gives_the_same_pixels() {
    let (mut rig, mut painter) = (Rig::new(ReplayOptions::default()), PixelPainter::new());
    rig.window = (640, 360);
    for key in "F11 Up Enter Right Down Right Down Right Right Escape Up Up Left F10 F11 F10 F11"
        .split(' ')
    {
        rig.key(key);
        // A running save would move on between the two paintings.
        rig.replay.finish();
        assert!(rig.paint(&mut painter) == rig.paint(&mut PixelPainter::new()), "after {key}");
    }
}

#[test]
fn a_closed_overlay_paints_nothing_and_a_toast_only_its_own_box() {
    let (mut rig, window) = (Rig::empty(ReplayOptions::default()), Window::new(1920, 1080));
    assert!(PixelPainter::with_fonts(b"no font", fonts::BOLD).is_none());
    let mut painter = PixelPainter::with_fonts(fonts::BOLD, fonts::BOLD).unwrap();
    assert!(painter.paint(&mut rig.ui, &mut rig.replay, window).is_none());
    rig.key("F10");
    // The toast of a running save has a fixed width.
    rig.replay.finish();
    rig.idle(1);
    let layer = painter.paint(&mut rig.ui, &mut rig.replay, window).unwrap();
    let (bold_width, height) = layer.size();
    assert!(layer.has_changed() && height < 100 && layer.position().0 > 500, "{layer:?}");
    assert!(!painter.paint(&mut rig.ui, &mut rig.replay, window).unwrap().has_changed());
    let mut regular = PixelPainter::new();
    assert!(regular.paint(&mut rig.ui, &mut rig.replay, window).unwrap().size().0 < bold_width);
}

#[test]
fn texts_stay_readable_apart_and_inside_any_window_in_any_language() {
    let long = |label| format!("{label:?} {}", "Wiederholungsspeicher ".repeat(9));
    let german = Label::ALL.iter().fold(Strings::default(), |all, &one| all.with(one, long(one)));
    for strings in [Strings::default(), german] {
        let options =
            ReplayOptions::default().strings(strings).button("Upload").size_cap("Forum", 8_000_000);
        let mut rig = Rig::opened(options.video(UNWRITTEN_VIDEO));
        for page in [EditorPage::Trim, EditorPage::Settings, EditorPage::Options] {
            rig.replay.editor_mut().unwrap().set_page(page);
            assert_tidy(&mut rig);
        }
        rig.replay.activate(EditorControl::Save);
        rig.replay.finish();
        assert_tidy(&mut rig);
        // Nothing is readable here, but nothing may panic either.
        for window in [(0, 0), (1, 1), (2, 900), (900, 2), (90, 60)] {
            rig.window = window;
            rig.replay.report(&window.0);
            rig.paint(&mut PixelPainter::new());
        }
    }
}

#[test]
fn a_toast_leaves_the_title_and_the_buttons_clear() {
    let mut rig = Rig::opened(ReplayOptions::default());
    rig.replay.report(&"the device was lost");
    assert_tidy(&mut rig);
    rig.wait_for("Could not record");
}

#[test]
fn crowded_markers_show_whole_names_or_none() {
    let mut rig = Rig::empty(ReplayOptions::default());
    for frame in 0..200 {
        let recorder = rig.replay.recorder_mut();
        recorder.push(gifreplay::Frame::rgba(&[0; 64], 4, 4).unwrap(), STEP * frame).unwrap();
        recorder.mark(format!("Star {frame} caught"));
    }
    rig.key("F11");
    assert_tidy(&mut rig);
    let names: Vec<_> = rig.texts().filter(|(text, ..)| text.starts_with("St")).collect();
    assert!(
        names.len() > 3 && names.iter().all(|(name, ..)| name.ends_with(" caught")),
        "{names:?}"
    );
}

#[track_caller]
fn assert_tidy(rig: &mut Rig) {
    let overlap = |a: Rect, b: Rect| {
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
    };
    for (width, height) in WINDOWS {
        rig.window = (width, height);
        rig.idle(1);
        let texts: Vec<_> = rig.texts().collect();
        assert!(
            rig.pictures()[0].height >= 60.0,
            "the preview is {:?} in {width}x{height}",
            rig.pictures()[0]
        );
        for (index, &(text, area, font)) in texts.iter().enumerate() {
            let is_inside = area.x >= 0.0 && area.x + area.width <= width as f32;
            let is_inside = is_inside && area.y >= 0.0 && area.y + area.height <= height as f32;
            let other = texts[..index].iter().find(|other| overlap(other.1, area));
            let least = (width.min(height) / 72).max(10) as u16;
            assert!(
                is_inside && font.size >= least && other.is_none(),
                "{text:?} at {area:?} in {width}x{height}: {font:?}, {other:?}"
            );
        }
    }
}

fn write_png(path: &Path, (width, height): (u32, u32), rgba: &[u8]) {
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(rgba).unwrap();
}

fn read_png(path: &Path) -> Vec<u8> {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgba).unwrap();
    rgba
}
