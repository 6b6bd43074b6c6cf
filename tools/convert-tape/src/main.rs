//! Turns a tape into JSON, or JSON into a tape: `convert-tape < run.tape > run.json`.

use std::io::{self, Read, Write};

use gifreplay_tape::Tape;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut stored = Vec::new();
    io::stdin().read_to_end(&mut stored)?;
    let tape = Tape::from_bytes(&stored).map_err(|error| error.to_string())?;
    let was_json = !stored.starts_with(b"GRTAPE");
    let converted = if was_json { tape.to_bytes() } else { tape.to_json().into_bytes() };
    Ok(io::stdout().write_all(&converted)?)
}
