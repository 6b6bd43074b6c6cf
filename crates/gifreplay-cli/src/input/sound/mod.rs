//! Sound from a file, as mono or stereo samples that are decoded as they are needed.

mod speakers;
mod tracks;
mod wav;

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, ensure};
use gifreplay::SoundChunks;

pub use self::tracks::SoundTracks;
use self::wav::Wav;
use super::ffmpeg::Probe;
use crate::args::TrackChoice;

/// The sample frames in a chunk.
const CHUNK_FRAMES: usize = 4096;

pub trait SoundSource: Send + Sync {
    fn sample_rate(&self) -> u32;

    /// 1 or 2.
    fn channels(&self) -> u16;

    /// The highest sample that may be left to clip.
    fn allowed_peak(&self) -> f32 {
        1.0
    }

    /// The samples from `start` seconds on.
    fn open(&self, start: f64) -> Result<SoundChunks>;
}

/// The file of `--audio`. An uncompressed WAV needs no ffmpeg.
pub fn open_sound(path: &Path, choice: Option<&TrackChoice>) -> Result<Arc<dyn SoundSource>> {
    // A pipe could not be read twice, and opening it would wait for a writer.
    ensure!(path.metadata()?.is_file(), "it is not an ordinary file");
    if let Some(wav) = Wav::open(path).filter(|_| choice.is_none()) {
        return Ok(Arc::new(wav));
    }
    const HINT: &str = "--audio takes a WAV file, or any sound that ffmpeg reads";
    let probe = Probe::of_sound(path).context(HINT)?;
    let tracks = SoundTracks::new(&probe, probe.file_start()).context(HINT)?;
    Ok(Arc::new(tracks.choose(choice)?))
}
