//! What is recorded, with more than one plain camera.

use super::*;

const MAGENTA: [u8; 3] = [255, 0, 255];

fn record(game: &Game) -> Picture {
    game.tell("clear");
    game.play(3);
    game.tell("save");
    game.saved_gif().frames.pop().unwrap()
}

#[test]
fn an_hdr_camera_is_recorded_as_the_player_sees_it() {
    let screen = Screen::start();
    let game = Game::launch(&screen, "small");
    // Half a light of 6 over the red quarter is (3.5, 3, 3), which Reinhard maps to 228, 225, 225.
    game.tell("hdr, cover 6 0.5");
    let window = game.wait_for_picture("tone mapping", |window| {
        is_near(window.pixel(10, 10), [228, 225, 225])
            && is_near(window.pixel(310, 190), [128, 128, 128])
    });
    assert!(looks_like(&record(&game), &window));

    game.wait_for_picture("a toast", |now| !looks_like(now, &window));
    game.tell("save");
    assert!(looks_like(&record(&game), &window));
}

#[test]
fn the_window_has_every_camera_and_a_chosen_camera_only_itself() {
    let screen = Screen::start();
    let game = Game::launch(&screen, "small");
    // Bevy moves the UI to the last camera.
    game.tell("minimap");
    let window = game.wait_for_picture("the minimap", |window| {
        (window.pixel(210, 110), window.pixel(270, 140)) == (MAGENTA, [128, 128, 128])
    });
    game.tell("save");
    game.wait_for_picture("a toast outside the minimap", |now| {
        !looks_like(now, &window) && now.pixel(270, 140) == [128, 128, 128]
    });
    assert!(looks_like(&record(&game), &window));
    game.tell("poster");
    assert!(game.wait_for_line("failed a poster").contains("ReplayCamera"));

    game.tell("choose-minimap");
    let minimap = record(&game);
    assert_eq!((minimap.width, minimap.height), (80, 50));
    assert!([(1, 1), (78, 1), (1, 48)].iter().all(|&(x, y)| is_near(minimap.pixel(x, y), MAGENTA)));
    assert!(is_near(minimap.pixel(78, 48), [128, 128, 128]));

    game.wait_for_picture("the toast to go", |now| *now == window);
    assert_eq!(game.ask("cameras"), "2");
}

#[test]
fn pixel_art_is_exact_with_no_setting() {
    let screen = Screen::start();
    let game = Game::launch(&screen, "any-width");
    game.tell("pixel-art");
    let art = window_test::pixel_art((900, 510), (960, 640));
    game.wait_for_picture("the art", |window| window.pixel(31, 66) == art.pixel(31, 66));
    game.play(10);
    game.tell("save");
    game.saved_gif().frames.iter().for_each(window_test::assert_pixel_art);
}
