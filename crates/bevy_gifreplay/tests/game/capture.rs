//! Screenshots, posters and takes.

use std::{fs::File, io::BufReader};

use super::*;

fn saved_png(game: &Game) -> Picture {
    let file = BufReader::new(File::open(game.saved_path()).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let png::OutputInfo { width, height, .. } = reader.next_frame(&mut rgb).unwrap();
    let rgba = rgb.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]);
    Picture::new(width, height, rgba.collect())
}

#[test]
fn a_poster_matches_one_large_render_and_the_ui_can_be_left_out() {
    let screen = Screen::start();
    let game = Game::launch(&screen, "small no-ui");
    game.play(3);
    game.tell("save");
    let frame = game.saved_gif().frames.remove(0);
    assert!(is_near(frame.pixel(10, 10), [255, 0, 0]) && is_near(frame.pixel(230, 140), WHITE));

    for camera in ["askew", "perspective"] {
        game.resize(320, 200);
        game.wait_for_picture("a small window", |window| window.pixel(310, 190) == [128; 3]);
        game.tell(&format!("{camera}, poster"));
        let poster = saved_png(&game);
        assert_eq!(game.ask("dt"), "50ms");

        game.resize(960, 600);
        game.wait_for_picture("a large window", |window| {
            window.width == 960 && window.pixel(950, 590) == [128; 3]
        });
        game.tell("screenshot");
        let large = saved_png(&game);
        assert!(samples(&large).contains(&[0, 0, 255]));
        // A tile that is one pixel off would be over ten times this.
        assert!(poster.distance(&large) < 0.01, "{camera}: {}", poster.distance(&large));
    }
    assert_eq!(screen.files("png").len(), 4);
}

#[test]
fn a_take_has_each_frame_once_a_fixed_step_apart() {
    let screen = Screen::start();
    let game = Game::launch(&screen, "small");
    game.tell("save, screenshot");
    assert_test_card(&saved_png(&game));

    game.tell("take 20 take.gif");
    let gif = game.saved_gif();
    let reds: Vec<_> = gif.frames.iter().map(|frame| frame.pixel(30, 30)[0]).collect();
    assert_eq!(reds, (1..=20).map(|step| step * 8).collect::<Vec<u8>>());
    assert_eq!((gif.duration.as_millis(), gif.frames[0].width), (800, 320));
    assert_eq!(game.ask("dt"), "50ms");
}
