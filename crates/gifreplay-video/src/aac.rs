//! Codes a clip's sound as AAC-LC, a few seconds at a time.
//!
//! The encoder works only on the whole of its input, which would take memory in proportion to the
//! clip's length. So it is run on *pieces* that overlap. A packet depends only on the samples around
//! it, so within an overlap both pieces soon give the very same packet, and they are joined there.

use std::{iter, time::Duration};

use gifreplay::{FormatOptions, Result, SoundReader};
use rusty_aac::{AacEncoder, AacEncoderConfig, WindowShape};

use crate::{
    failed,
    mp4::{Media, Track},
};

/// The samples of each channel in a packet. The decoder's output is late by as many.
pub const PACKET_SAMPLES: usize = 1024;
const PIECE_PACKETS: usize = 128;
const OVERLAP_PACKETS: usize = 16;
/// Every player and site takes these rates. Any other is resampled to the first.
const RATES: [u32; 2] = [48_000, 44_100];
/// The encoder spends as much on faint bands as on loud ones, so a clean tone needs more than is usual.
const BITRATE_PER_CHANNEL: f64 = 128_000.0;
const MIN_BITRATE_PER_CHANNEL: f64 = 12_000.0;
/// The share of a size cap that is kept for sound, unless that is under its lowest bitrate.
const SHARE_OF_CAP: f64 = 0.2;
/// The share of what the video leaves of a cap that sound then adds. The rest is a margin.
const SHARE_OF_SPARE: f64 = 0.9;

/// Chooses the bitrate of a clip's sound.
#[derive(Clone, Copy)]
pub struct SoundBudget {
    seconds: f64,
    full: f64,
    /// The bitrate that it has whatever the video needs.
    pub reserved: u32,
}

impl SoundBudget {
    pub fn new(sound: &SoundReader, duration: Duration, max_bytes: Option<u64>) -> Self {
        let (channels, seconds) = (f64::from(sound.channels()), duration.as_secs_f64());
        let (least, full) = (MIN_BITRATE_PER_CHANNEL * channels, BITRATE_PER_CHANNEL * channels);
        let share = max_bytes.map_or(full, |bytes| bytes as f64 * 8.0 * SHARE_OF_CAP / seconds);
        Self { seconds, full, reserved: share.clamp(least, full) as u32 }
    }

    /// The bitrate that it can have if the file leaves `spare_bytes` of its cap.
    pub fn raised(&self, spare_bytes: f64) -> u32 {
        let more = spare_bytes.max(0.0) * 8.0 * SHARE_OF_SPARE / self.seconds;
        (f64::from(self.reserved) + more).min(self.full) as u32
    }

    pub fn bytes(&self, bitrate: u32) -> f64 {
        f64::from(bitrate) * self.seconds / 8.0
    }
}

pub struct SoundEncoder {
    reader: SoundReader,
    bitrate: u32,
    /// Interleaved, from the start of the next piece.
    samples: Vec<f32>,
    /// The last piece's packets from there on.
    overlap: Vec<Vec<u8>>,
    pub track: Track,
}

impl SoundEncoder {
    pub fn new(mut reader: SoundReader, bitrate: u32, options: &FormatOptions) -> Result<Self> {
        if !RATES.contains(&reader.sample_rate()) {
            reader = reader.with_sample_rate(RATES[0])?;
        }
        let (sample_rate, channels) = (reader.sample_rate(), reader.channels());
        let track = Track::new(Media::Sound { sample_rate, channels, bitrate }, options);
        Ok(Self { reader, bitrate, samples: Vec::new(), overlap: Vec::new(), track })
    }

    /// Codes one piece. Returns whether it was the last.
    pub fn step(&mut self) -> Result<bool> {
        let packet_length = PACKET_SAMPLES * usize::from(self.reader.channels());
        let is_last = !self.fill((PIECE_PACKETS + OVERLAP_PACKETS) * packet_length);
        let mut packets = self.encode()?;

        // A piece's first packet lacks the samples before it, so the join is never there.
        let same = iter::zip(&self.overlap, &packets).skip(1).position(|(old, new)| old == new);
        let join = same.map_or(self.overlap.len() / 2, |index| index + 1);
        packets[..join].swap_with_slice(&mut self.overlap[..join]);
        if !is_last {
            self.overlap = packets.drain(PIECE_PACKETS..).take(OVERLAP_PACKETS).collect();
            self.samples.drain(..PIECE_PACKETS * packet_length);
        }
        for packet in packets {
            self.track.push(&packet, PACKET_SAMPLES as u32, true)?;
        }
        Ok(is_last)
    }

    /// Reads until it holds `length` samples. Returns whether there were so many.
    fn fill(&mut self, length: usize) -> bool {
        let mut filled = self.samples.len();
        self.samples.resize(length, 0.0);
        while let read @ 1.. = self.reader.read(&mut self.samples[filled..]) {
            filled += read;
        }
        self.samples.truncate(filled);
        filled == length
    }

    fn encode(&self) -> Result<Vec<Vec<u8>>> {
        // This window leaks less of a tone into other bands, which gains 4 to 8 dB on one.
        let (bitrate_bps, window_shape) = (self.bitrate, WindowShape::Kbd);
        let config = AacEncoderConfig { bitrate_bps, window_shape, ..Default::default() };
        let (mut encoder, reader) = (AacEncoder::new(config), &self.reader);
        encoder.push_pcm(&self.samples, reader.channels(), reader.sample_rate()).map_err(failed)?;
        encoder.finish();
        Ok(iter::from_fn(|| Some(encoder.next_packet().ok()?.data)).collect())
    }
}
