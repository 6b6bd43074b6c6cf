//! Writes an MP4 (ISO/IEC 14496-12) with its index at the front, so that it plays while it downloads.
//!
//! The index gives the size of every *sample* (a frame, or a packet of sound), so it cannot be written
//! until all are coded. They wait in a nameless file beside the destination, and are then copied out in *chunks* of half a
//! second from each track in turn.

mod index;

use std::{
    collections::VecDeque,
    io::{self, Read, Seek, Write},
    mem,
};

use gifreplay::{Result, format::FormatOptions};
use tempfile::SpooledTempFile;

use crate::{failed, h264::ParameterSets};

/// The video's ticks in a second. All the usual rates divide it, and so do NTSC's.
pub const TIMESCALE: u32 = 120_000;
const CHUNKS_A_SECOND: u64 = 2;
/// A track stays in memory up to this size, so a short clip needs no temporary file.
pub const BYTES_IN_MEMORY: usize = 4 << 20;
/// The samples of each channel in an AAC packet. The decoder's output is late by as many.
pub const PACKET_SAMPLES: usize = 1024;

pub enum Media {
    Video { size: (u32, u32), parameter_sets: ParameterSets },
    Sound { sample_rate: u32, channels: u16, bitrate: u32 },
}

struct Sample {
    bytes: u32,
    ticks: u32,
    /// Whether a decoder can start here.
    is_sync: bool,
}

pub struct Track {
    media: Media,
    samples: Vec<Sample>,
    data: SpooledTempFile,
}

impl Track {
    pub fn new(media: Media, options: &FormatOptions) -> Self {
        let data = match options.scratch_folder() {
            Some(folder) => SpooledTempFile::new_in(BYTES_IN_MEMORY, folder),
            None => SpooledTempFile::new(usize::MAX),
        };
        Self { media, samples: Vec::new(), data }
    }

    pub fn push(&mut self, sample: &[u8], ticks: u32, is_sync: bool) -> Result<()> {
        self.samples.push(Sample { bytes: sample.len() as u32, ticks, is_sync });
        Ok(self.data.write_all(sample)?)
    }

    pub fn sample_count(&self) -> usize {
        self.samples.len()
    }

    pub fn bytes(&self) -> u64 {
        self.samples.iter().map(|sample| u64::from(sample.bytes)).sum()
    }

    fn ticks(&self) -> u64 {
        self.samples.iter().map(|sample| u64::from(sample.ticks)).sum()
    }

    fn timescale(&self) -> u32 {
        match self.media {
            Media::Video { .. } => TIMESCALE,
            Media::Sound { sample_rate, .. } => sample_rate,
        }
    }
}

/// Samples of one track that lie together in the file.
struct Chunk {
    track: usize,
    /// The half second in which its samples start.
    slot: u64,
    samples: u32,
    bytes: u64,
}

/// The layout of a file, and what is still to be written of it.
pub struct Layout {
    header: Vec<u8>,
    chunks: VecDeque<Chunk>,
    pub bytes: u64,
}

impl Layout {
    /// The first track is the video.
    pub fn new(tracks: &mut [&mut Track], comment: &str) -> Result<Self> {
        let mut chunks: Vec<Chunk> = Vec::new();
        for (index, track) in tracks.iter_mut().enumerate() {
            track.data.rewind()?;
            let mut ticks = 0;
            for sample in &track.samples {
                let slot = ticks * CHUNKS_A_SECOND / u64::from(track.timescale());
                let bytes = u64::from(sample.bytes);
                match chunks.last_mut().filter(|last| (last.track, last.slot) == (index, slot)) {
                    Some(last) => {
                        (last.samples, last.bytes) = (last.samples + 1, last.bytes + bytes)
                    }
                    None => chunks.push(Chunk { track: index, slot, samples: 1, bytes }),
                }
                ticks += u64::from(sample.ticks);
            }
        }
        chunks.sort_by_key(|chunk| chunk.slot);
        let header = index::header(tracks, &chunks, comment);
        let bytes = header.len() as u64 + chunks.iter().map(|chunk| chunk.bytes).sum::<u64>();
        Ok(Self { header, chunks: chunks.into(), bytes })
    }

    /// Writes one more chunk of the same tracks. Returns whether the file is whole.
    pub fn write_some(&mut self, tracks: &mut [&mut Track], out: &mut dyn Write) -> Result<bool> {
        out.write_all(&mem::take(&mut self.header))?;
        let Some(chunk) = self.chunks.pop_front() else { return Ok(out.flush().map(|()| true)?) };
        let data = &mut tracks[chunk.track].data;
        if io::copy(&mut data.take(chunk.bytes), out)? < chunk.bytes {
            return Err(failed("its temporary file was cut short"));
        }
        Ok(false)
    }
}
