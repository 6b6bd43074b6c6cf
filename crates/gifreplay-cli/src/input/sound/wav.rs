//! An uncompressed [WAV file](https://www.mmsp.ece.mcgill.ca/Documents/AudioFormats/WAVE/WAVE.html).

use std::{
    fs::File,
    io::{self, BufReader},
    iter,
    path::{Path, PathBuf},
};

use anyhow::Result;
use audioadapter_buffers::direct::InterleavedSlice;
use gifreplay::SoundChunks;
use waveadapter::WavReader;

use super::{
    CHUNK_FRAMES, SoundSource,
    speakers::{self, Gains},
};
use crate::report::warning;

/// A program that writes to a pipe cannot know the length, and states about 2 or 4 GiB.
const UNKNOWN_LENGTH: u64 = 0x7FFF_0000;

pub struct Wav {
    path: PathBuf,
    sample_rate: u32,
    /// One for each channel.
    gains: Vec<Gains>,
    /// The sample frames that the file holds, whatever its header says.
    frames: usize,
    is_cut_short: bool,
}

impl Wav {
    /// `None` if it is some other file, or one that takes ffmpeg to decode or resample.
    pub fn open(path: &Path) -> Option<Self> {
        let reader = WavReader::new(File::open(path).ok()?).ok()?;
        let (header, sample_rate) = (reader.params(), reader.sample_rate() as u32);
        let bytes = path.metadata().ok()?.len().saturating_sub(header.data_offset);
        let frames = reader.frames().min(bytes.checked_div(header.frame_bytes() as u64)? as usize);
        let is_usual =
            frames > 0 && reader.channels() <= 64 && (8000..=384_000).contains(&sample_rate);
        reader.sample_format().filter(|_| is_usual).map(|_| Self {
            path: path.into(),
            sample_rate,
            gains: speakers::gains(reader.channels(), header.channel_mask()),
            frames,
            is_cut_short: frames < reader.frames() && header.data_length < UNKNOWN_LENGTH,
        })
    }
}

impl SoundSource for Wav {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn channels(&self) -> u16 {
        self.gains.len().min(2) as u16
    }

    fn open(&self, start: f64) -> Result<SoundChunks> {
        if self.is_cut_short {
            warning(&format!("{} is cut short, and the rest is silent", self.path.display()));
        }
        let mut reader = WavReader::new(BufReader::new(File::open(&self.path)?))?;
        let mut position =
            ((start * f64::from(self.sample_rate)).round() as usize).min(self.frames);
        reader.seek_to_frame(position)?;
        let (gains, end) = (self.gains.clone(), self.frames);
        Ok(Box::new(iter::from_fn(move || {
            let frames = (end - position).min(CHUNK_FRAMES);
            position += frames;
            (frames > 0).then(|| read(&mut reader, frames, &gains).map_err(io::Error::other))
        })))
    }
}

fn read(
    reader: &mut WavReader<BufReader<File>>,
    frames: usize,
    gains: &[Gains],
) -> Result<Vec<f32>> {
    let mut samples = vec![0.0; frames * gains.len()];
    reader.read_into_float(&mut InterleavedSlice::new_mut(&mut samples, gains.len(), frames)?)?;
    if gains.len() <= 2 {
        return Ok(samples);
    }
    let mix = |frame: &[f32]| {
        [0, 1].map(|side| {
            iter::zip(frame, gains).map(|(sample, gains)| sample * gains[side]).sum::<f32>()
        })
    };
    Ok(samples.chunks(gains.len()).flat_map(mix).collect())
}
