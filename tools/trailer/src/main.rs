//! Tapes a run of the demo game at an uneven frame rate, replays it at a fixed step, and writes a
//! GIF, a 60 fps AVI and a poster.
//!
//! `cargo run --release -p trailer -- DIR`

use std::{env, path::PathBuf, process::ExitCode, time::Duration};

fn main() -> ExitCode {
    let Some(folder) = env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: trailer DIR");
        return ExitCode::from(2);
    };
    match trailer::shoot(&folder, (1280, 720), Duration::from_secs(6)) {
        Ok(paths) => {
            paths.iter().for_each(|path| println!("Saved {}", path.display()));
            println!("A second replay of the tape gave identical frames.");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
