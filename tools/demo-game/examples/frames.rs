//! Writes the demo game to standard output as raw RGBA frames.
//!
//! ```sh
//! cargo run --release --example frames -- 640x360 20 100 | gifreplay encode - --size 640x360 -o demo.gif
//! ```

use std::error::Error;
use std::io::{self, Write};

const USAGE: &str = "usage: frames [WIDTHxHEIGHT [FPS [FRAMES]]]";

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index, default: &str| std::env::args().nth(index).unwrap_or(default.into());
    let size = argument(1, "640x360");
    let (width, height) = size.split_once('x').ok_or(USAGE)?;
    let (width, height) = (width.parse().or(Err(USAGE))?, height.parse().or(Err(USAGE))?);
    gifreplay::check_size(width, height)?;
    let fps = argument(2, "20").parse().ok().filter(|&fps| fps >= 0.01).ok_or(USAGE)?;
    let count = argument(3, "100").parse().or(Err(USAGE))?;

    let mut output = io::stdout().lock();
    for frame in demo_game::footage(width, height, fps).take(count) {
        match output.write_all(&frame) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            written => written?,
        }
    }
    Ok(output.flush()?)
}
