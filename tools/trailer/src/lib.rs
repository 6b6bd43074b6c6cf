//! Shoots a trailer of the demo game: tapes a run, and plays the tape into files.

mod run;

use std::{
    error::Error,
    hash::{DefaultHasher, Hasher},
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use demo_game::{Game, Region};
use gifreplay::{Corner, Frame, GifOptions, PendingFile, Watermark};
use gifreplay_capture::{AviSink, FixedStep, GifSink, Poster, Recording, Screenshots};
use gifreplay_tape::{Deck, Playback, Tape};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Size = (u32, u32);

const FPS: f64 = 60.0;

/// Writes a tape, a GIF, an AVI and a poster into `folder`, and returns their paths.
pub fn shoot(folder: &Path, size: Size, length: Duration) -> Result<Vec<PathBuf>> {
    let tape = run::tape_a_run(length)?;
    let saved_tape = tape.to_bytes();
    let mut tape_file = PendingFile::create(folder.join("trailer.tape"))?;
    tape_file.write_all(&saved_tape)?;

    let logo = logo()?;
    let settings = Recording::builder().fps(FPS).watermark(logo.clone());
    let gif = GifSink::new(folder.join("trailer.gif"), GifOptions::default())?.max_fps(30.0)?;
    let mut gif = settings.clone().max_width(640).start(gif)?;
    let mut avi = settings.start(AviSink::new(folder.join("trailer.avi"))?)?;
    let mut best_moment = run::new_game();
    let first = replay(tape, size, |game, frame, time| {
        if time <= length / 2 {
            best_moment.clone_from(game);
        }
        gif.push(frame)?;
        Ok(avi.push(frame)?)
    })?;
    let (gif, avi) = (gif.finish(), avi.finish());
    let poster = Screenshots::new(folder).watermark(logo).save_poster(poster(&best_moment, size)?);

    let second = replay(Tape::from_bytes(&saved_tape)?, size, |_, _, _| Ok(()))?;
    let mut paths = vec![tape_file.commit()?];
    for video in [gif, avi] {
        paths.extend(video.wait()?.path().map(Path::to_owned));
    }
    paths.push(poster.wait()?);
    if first == second { Ok(paths) } else { Err("two replays of the tape differ".into()) }
}

/// Plays the tape at a fixed step, and returns a hash of every pixel.
fn replay(
    tape: Tape,
    (width, height): Size,
    mut show: impl FnMut(&Game, Frame<'_>, Duration) -> Result<()>,
) -> Result<u64> {
    let (mut game, mut deck) = (run::new_game(), Deck::playing(tape, Playback::ByTime));
    let (mut step, mut hasher) = (FixedStep::new(FPS)?, DefaultHasher::new());
    let mut pixels = game.render(width, height);
    while !deck.is_finished() {
        run::update(&mut game, &mut deck, step.advance())?;
        game.render_into(&mut pixels, width, height, Region::FULL);
        hasher.write(&pixels);
        show(&game, Frame::rgba(&pixels, width, height)?, step.time())?;
    }
    Ok(hasher.finish())
}

fn poster(game: &Game, (width, height): Size) -> Result<Poster> {
    let (mut poster, mut pixels) = (Poster::default(), game.render(width, height));
    for tile in poster.tiles() {
        let [left, right, bottom, top] = tile.bounds([0.0, 1.0, 1.0, 0.0]);
        game.render_into(&mut pixels, width, height, Region { left, top, right, bottom });
        poster.add(tile, Frame::rgba(&pixels, width, height)?)?;
    }
    Ok(poster)
}

/// A rewind sign. A real game would load its logo from a file.
fn logo() -> Result<Watermark> {
    let places = (0..256_i32).flat_map(|y| (0..384).map(move |x| (x, y)));
    let is_inside = |(x, y): (i32, i32)| 3 * (y - 128).abs() < 2 * (x % 192);
    let pixels: Vec<u8> = places.flat_map(|place| [u8::from(is_inside(place)) * 255; 4]).collect();
    let logo = Watermark::corner(Frame::rgba(&pixels, 384, 256)?, Corner::BottomRight);
    Ok(logo.use_alpha().opacity(0.6).relative_width(0.022).margin(3))
}
