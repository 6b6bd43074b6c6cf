use std::fs;

use demo_game::{Game, Region};
use gifreplay::{Corner, Frame, Image, Watermark};
use gifreplay_capture::{Error, Poster, Screenshots, Tile};

use crate::support::{decode, distance, names_in, painted, pixel};

type Matrix = [[f32; 4]; 4];
type Camera = fn([f64; 4]) -> Matrix;

fn logo() -> Watermark {
    Watermark::corner(painted(6, 4, |_, _| [255, 0, 255]).as_frame(), Corner::BottomRight)
}

fn tiled(grid: u32, render: impl Fn(Tile) -> Image) -> Poster {
    let mut poster = Poster::new(grid).unwrap();
    // Backwards, since readbacks may arrive in any order.
    for tile in poster.tiles().collect::<Vec<_>>().into_iter().rev() {
        assert!(!poster.is_complete());
        poster.add(tile, render(tile).as_frame()).unwrap();
    }
    assert!(poster.is_complete());
    poster
}

#[test]
fn a_screenshot_is_exact_has_the_watermark_and_never_overwrites() {
    let home = tempfile::tempdir().unwrap();
    let shots = Screenshots::new(home.path().join("game/screenshots")).watermark(logo());
    let mut picture = painted(65, 37, |x, y| [x as u8 * 3, y as u8 * 5, 9]);
    let saves: Vec<_> = (0..3).map(|_| shots.save(picture.as_frame())).collect();
    let paths: Vec<_> = saves.into_iter().map(|save| save.wait().unwrap()).collect();

    let names = ["screenshot.png", "screenshot_001.png", "screenshot_002.png"];
    assert_eq!(names_in(shots.folder()), names);
    logo().apply(&mut picture).unwrap();
    assert_eq!(pixel(&picture, 54, 27), [255, 0, 255]);
    let decoded = decode(&paths[2]);
    assert_eq!((&*decoded.facts["codec_name"], decoded.frames), ("png", vec![picture]));
}

#[test]
fn a_name_stays_a_name() {
    let home = tempfile::tempdir().unwrap();
    let picture = painted(1, 1, |_, _| [0; 3]);
    for (name, file) in [
        ("../World 1.2: Ünder?", "_World 1.2_ Ünder_.png"),
        ("boss.png", "boss.png"),
        ("", "screenshot.png"),
        ("nul", "_nul.png"),
        (&"a".repeat(300), &("a".repeat(200) + ".png")),
    ] {
        let saving = Screenshots::new(home.path()).name(name).save(picture.as_frame());
        assert_eq!(saving.wait().unwrap(), home.path().join(file));
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("taken"), "").unwrap();
    let shots = Screenshots::new(home.path().join("taken"));
    let error = shots.save(painted(1, 1, |_, _| [0; 3]).as_frame()).wait().unwrap_err();
    assert!(matches!(&error, Error::File { path, .. } if path.starts_with(shots.folder())));
}

#[test]
fn a_poster_of_the_demo_game_is_one_large_render_with_one_watermark() {
    let mut game = Game::new(1);
    game.play_for(std::time::Duration::from_secs(5));
    let poster = tiled(3, |tile| {
        let [left, right, bottom, top] = tile.bounds([0.0, 1.0, 1.0, 0.0]);
        let mut rgba = vec![0; 161 * 91 * 4];
        game.render_into(&mut rgba, 161, 91, Region { left, top, right, bottom });
        Frame::rgba(&rgba, 161, 91).unwrap().to_image()
    });
    let home = tempfile::tempdir().unwrap();
    let path = Screenshots::new(home.path()).watermark(logo()).save_poster(poster).wait().unwrap();

    let mut whole = Frame::rgba(&game.render(483, 273), 483, 273).unwrap().to_image();
    logo().apply(&mut whole).unwrap();
    assert_eq!(path, home.path().join("poster.png"));
    assert_eq!(decode(&path).frames, [whole]);
}

/// Draws a tilted wall, with stripes so fine that a tenth of a pixel's shift changes the colours.
fn render(camera: Matrix, width: u32, height: u32, y_up: f64) -> Image {
    let clip = |point: [f64; 4]| {
        [0, 1, 3].map(|axis| (0..4).map(|i| f64::from(camera[i][axis]) * point[i]).sum::<f64>())
    };
    let (across, up) = (clip([1.0, 0.1, 0.4, 0.0]), clip([0.0, 1.0, -0.5, 0.0]));
    let origin = clip([0.0, 0.0, -5.0, 1.0]);
    painted(width, height, |x, y| {
        let x = (f64::from(x) + 0.5) / f64::from(width) * 2.0 - 1.0;
        let y = (1.0 - (f64::from(y) + 0.5) / f64::from(height) * 2.0) * y_up;
        // The point of the wall whose x/w and y/w are the pixel's.
        let [a, b, o] = [across, up, origin].map(|[cx, cy, w]| [cx - x * w, cy - y * w]);
        let cross = |p: [f64; 2], q: [f64; 2]| p[0] * q[1] - p[1] * q[0];
        let (u, v) = (cross(b, o) / cross(a, b), cross(o, a) / cross(a, b));
        [u * 19.0, v * 23.0, u + v].map(|phase| (128.0 + 120.0 * phase.sin()) as u8)
    })
}

fn frustum([left, right, bottom, top]: [f64; 4]) -> Matrix {
    let (width, height) = (right - left, top - bottom);
    let lean = [(right + left) / width, (top + bottom) / height, -1.02, -1.0];
    let (x, y) = ([2.0 / width, 0.0, 0.0, 0.0], [0.0, 2.0 / height, 0.0, 0.0]);
    [x, y, lean, [0.0, 0.0, -2.02, 0.0]].map(|column| column.map(|value| value as f32))
}

fn orthographic([left, right, bottom, top]: [f64; 4]) -> Matrix {
    let (width, height) = (right - left, top - bottom);
    let shift = [-(right + left) / width, -(top + bottom) / height, -1.0, 1.0];
    let (x, y) = ([2.0 / width, 0.0, 0.0, 0.0], [0.0, 2.0 / height, 0.0, 0.0]);
    [x, y, [0.0, 0.0, -0.02, 0.0], shift].map(|column| column.map(|value| value as f32))
}

#[test]
fn tiles_of_perspective_and_orthographic_cameras_leave_no_seams() {
    let cameras: [(Camera, _); 2] =
        [(frustum, [-0.7, 0.6, -0.3, 0.4]), (orthographic, [-3.0, 4.0, -2.0, 1.5])];
    for (camera, view) in cameras {
        let y_down = camera(view).map(|[x, y, z, w]| [x, -y, z, w]);
        let ways: [&dyn Fn(Tile) -> Image; 3] = [
            &|tile| render(tile.projection(camera(view)), 47, 26, 1.0),
            &|tile| render(tile.projection_y_down(y_down), 47, 26, -1.0),
            &|tile| render(camera(tile.bounds(view)), 47, 26, 1.0),
        ];
        for grid in 1..=4 {
            let whole = render(camera(view), 47 * grid, 26 * grid, 1.0);
            for way in ways {
                assert!(distance(tiled(grid, way).stitch().unwrap().rgba(), whole.rgba()) <= 1);
            }
        }
    }
}

#[test]
fn a_poster_refuses_what_cannot_be_stitched() {
    let message = |error: Error| error.to_string();
    assert!(Poster::new(0).is_err() && Poster::new(65).is_err());

    let mut poster = Poster::default();
    let tiles: Vec<Tile> = poster.tiles().collect();
    assert_eq!(tiles.len(), 9);
    let blank = |width| painted(width, 2, |_, _| [0; 3]);
    let too_wide = poster.add(tiles[0], blank(30_000).as_frame()).unwrap_err();
    assert!(message(too_wide).starts_with("the size 90000x6 is past the limit"));
    poster.add(tiles[0], blank(4).as_frame()).unwrap();
    let resized = poster.add(tiles[1], blank(5).as_frame()).unwrap_err();
    assert_eq!(message(resized), "invalid tile: it is 5x2, not 4x2");
    assert!(Poster::new(2).unwrap().add(tiles[8], blank(4).as_frame()).is_err());
    assert_eq!(message(poster.stitch().unwrap_err()), "the poster has no tile in column 1, row 0");
}
