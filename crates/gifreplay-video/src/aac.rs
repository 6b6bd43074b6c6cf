//! Codes a clip's sound as AAC-LC, a few seconds at a time.
//!
//! The encoder works only on the whole of its input, which would take memory in proportion to the
//! clip's length. So it is run on *pieces* that overlap. A packet depends only on the samples around
//! it, so within an overlap both pieces soon give the very same packet, and they are joined there.
//!
//! It also spends nothing on silence. So where a size cap has lowered the bitrate, the sound is coded
//! again with a higher setting until it uses what it was given.

use std::{iter, mem, time::Duration};

use gifreplay::{Result, SoundReader, format::FormatOptions};
use rusty_aac::{AacEncoder, AacEncoderConfig, WindowShape};

use crate::{
    failed,
    mp4::{Media, PACKET_SAMPLES, Track},
};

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
/// A track that uses this share of its bitrate is good enough, and so is any after this many passes.
const MIN_FILL: f64 = 0.95;
const MAX_PASSES: usize = 6;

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
        let (channels, packet) = (f64::from(sound.channels()), packet_seconds(coded_rate(sound)));
        // The last packet is padded, and the decoder's delay takes one more.
        let seconds = ((duration.as_secs_f64() / packet).ceil() + 1.0) * packet;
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

fn coded_rate(sound: &SoundReader) -> u32 {
    Some(sound.sample_rate()).filter(|rate| RATES.contains(rate)).unwrap_or(RATES[0])
}

fn packet_seconds(sample_rate: u32) -> f64 {
    PACKET_SAMPLES as f64 / f64::from(sample_rate)
}

pub struct SoundEncoder {
    reader: SoundReader,
    /// The mean bitrate that is wanted, and the encoder's setting in this pass.
    bitrate: u32,
    setting: u32,
    passes: usize,
    /// The largest track so far that is within the bitrate.
    best: Option<Track>,
    /// Interleaved, from the start of the next piece.
    samples: Vec<f32>,
    /// The last piece's packets from there on.
    overlap: Vec<Vec<u8>>,
    pub track: Track,
    options: FormatOptions,
}

impl SoundEncoder {
    pub fn new(reader: SoundReader, bitrate: u32, options: &FormatOptions) -> Result<Self> {
        let (sample_rate, channels) = (coded_rate(&reader), reader.channels());
        Ok(Self {
            reader: reader.with_sample_rate(sample_rate)?,
            bitrate,
            setting: bitrate,
            passes: 0,
            best: None,
            samples: Vec::new(),
            overlap: Vec::new(),
            track: Track::new(Media::Sound { sample_rate, channels, bitrate }, options),
            options: options.clone(),
        })
    }

    /// Codes one piece. Returns whether the track is complete.
    pub fn step(&mut self) -> Result<bool> {
        if !self.code_piece()? {
            return Ok(false);
        }
        let channels = f64::from(self.reader.channels());
        let (least, full) = (MIN_BITRATE_PER_CHANNEL * channels, BITRATE_PER_CHANNEL * channels);
        let seconds = self.track.sample_count() as f64 * packet_seconds(self.reader.sample_rate());
        let fill = self.track.bytes() as f64 * 8.0 / seconds / f64::from(self.bitrate);
        let aim = f64::midpoint(MIN_FILL, 1.0);
        let setting = (f64::from(self.setting) * aim / fill).clamp(least, full) as u32;
        if f64::from(self.bitrate) >= full || (MIN_FILL..=1.0).contains(&fill) {
            return Ok(true);
        }

        let is_best =
            fill <= 1.0 && self.best.as_ref().is_none_or(|it| it.bytes() < self.track.bytes());
        if setting == self.setting || self.passes + 1 == MAX_PASSES {
            if let Some(best) = self.best.take().filter(|_| !is_best) {
                self.track = best;
            }
            return Ok(true);
        }
        let next = Self {
            setting,
            passes: self.passes + 1,
            ..Self::new(self.reader.clone(), self.bitrate, &self.options)?
        };
        let last = mem::replace(self, next);
        self.best = if is_best { Some(last.track) } else { last.best };
        Ok(false)
    }

    /// Returns whether the piece was the last.
    fn code_piece(&mut self) -> Result<bool> {
        let packet_length = PACKET_SAMPLES * usize::from(self.reader.channels());
        let is_last = !self.fill((PIECE_PACKETS + OVERLAP_PACKETS) * packet_length)?;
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
    fn fill(&mut self, length: usize) -> Result<bool> {
        let mut filled = self.samples.len();
        self.samples.resize(length, 0.0);
        while let read @ 1.. = self.reader.try_read(&mut self.samples[filled..])? {
            filled += read;
        }
        self.samples.truncate(filled);
        Ok(filled == length)
    }

    fn encode(&self) -> Result<Vec<Vec<u8>>> {
        // This window leaks less of a tone into other bands, which gains 4 to 8 dB on one.
        let (bitrate_bps, window_shape) = (self.setting, WindowShape::Kbd);
        let config = AacEncoderConfig { bitrate_bps, window_shape, ..Default::default() };
        let (mut encoder, reader) = (AacEncoder::new(config), &self.reader);
        encoder.push_pcm(&self.samples, reader.channels(), reader.sample_rate()).map_err(failed)?;
        encoder.finish();
        Ok(iter::from_fn(|| Some(encoder.next_packet().ok()?.data)).collect())
    }
}
