//! A file's sound tracks, each decoded by an ffmpeg of its own, and placed by their timestamps.

use std::{collections::VecDeque, io, iter};

use anyhow::{Context, Result};
use gifreplay::SoundChunks;

use super::{
    CHUNK_FRAMES, SoundSource,
    speakers::{self, Gains, SPEAKERS},
};
use crate::{
    args::TrackChoice,
    input::ffmpeg::{Probe, Process, SoundStream, with_timings},
    report::warning,
};

const RATE: u32 = 48_000;
/// Sound that is up to this many seconds from its timestamps has drifted, and is resampled to meet
/// them. Any further off, it has a gap or an overlap.
const MAX_DRIFT: f64 = 0.03;
/// A seek goes this many seconds further back, since a file may store sound well before its frames.
const SEEK_MARGIN: f64 = 5.0;
/// A lossy codec overshoots full scale by up to 3 dB where its source was loud, and players clip that.
const CODEC_OVERSHOOT: f32 = std::f32::consts::SQRT_2;

#[derive(Clone)]
pub struct SoundTracks {
    probe: Probe,
    /// The time that the input starts at, on the file's own clock.
    origin: f64,
    streams: Vec<SoundStream>,
}

impl SoundTracks {
    /// `None` if the file has no sound.
    pub fn new(probe: &Probe, origin: f64) -> Option<Self> {
        let streams = probe.sound_streams();
        (!streams.is_empty()).then(|| Self { probe: probe.clone(), origin, streams })
    }

    /// Keeps the tracks that are chosen, or else the one that a player would play.
    pub fn choose(self, choice: Option<&TrackChoice>) -> Result<Self> {
        let (all, count) = (&self.streams, self.streams.len());
        let streams = match choice {
            Some(TrackChoice::All) => all.clone(),
            Some(TrackChoice::Numbers(numbers)) => {
                let stream = |&number: &usize| {
                    let missing =
                        || format!("there is no sound track {number}: the input has {count}");
                    all.get(number - 1).cloned().with_context(missing)
                };
                numbers.iter().map(stream).collect::<Result<_>>()?
            }
            None => {
                let index = all.iter().position(|stream| stream.is_default).unwrap_or(0);
                if count > 1 {
                    warning(&format!(
                        "the input has {count} sound tracks, and only track {} is used: \
                         --audio-track N chooses one, and --audio-track all mixes them",
                        index + 1
                    ));
                }
                vec![all[index].clone()]
            }
        };
        Ok(Self { streams, ..self })
    }

    fn start_track(&self, stream: &SoundStream, start: f64) -> Result<Track> {
        let seek = Some(self.origin + start - SEEK_MARGIN).filter(|_| start > SEEK_MARGIN);
        let mut command = self.probe.command(seek, &[]);
        // In an MPEG stream, ffmpeg counts time from the first of the streams that are in use.
        command.args(self.probe.copy_all()).args(["-f", "null", "-"]);
        let pan =
            if self.channels() == 1 { String::new() } else { format!(",{}", pan(&stream.layout)) };
        // `async` is the most samples a second that resampling may add or drop.
        let filters = format!(
            "aresample={RATE}:async=1000:min_hard_comp={MAX_DRIFT},aformat=sample_fmts=flt{pan}"
        );
        command.args(["-map", &stream.specifier, "-af", &filters, "-c:a", "pcm_f32le"]);
        command.args(["-ac", &self.channels().to_string()]).args(with_timings("f32le"));
        let origin = self.probe.on_ffmpegs_clock(self.origin + start, seek);
        Ok(Track {
            ffmpeg: Process::start(command, Some(origin))?,
            channels: self.channels().into(),
            position: None,
            silence: 0,
            samples: VecDeque::new(),
            packet: Vec::new(),
        })
    }
}

impl SoundSource for SoundTracks {
    fn sample_rate(&self) -> u32 {
        RATE
    }

    fn channels(&self) -> u16 {
        if self.streams.iter().all(|stream| stream.layout == "mono") { 1 } else { 2 }
    }

    fn allowed_peak(&self) -> f32 {
        match &self.streams[..] {
            [only] if only.layout == "mono" || only.layout == "stereo" => CODEC_OVERSHOOT,
            _ => 1.0,
        }
    }

    fn open(&self, start: f64) -> Result<SoundChunks> {
        let tracks = self.streams.iter().map(|stream| self.start_track(stream, start));
        let mut tracks = tracks.collect::<Result<Vec<_>>>()?;
        let length = CHUNK_FRAMES * usize::from(self.channels());
        let mut mix = move || {
            let (mut chunk, mut longest) = (vec![0.0; length], 0);
            for track in &mut tracks {
                longest = longest.max(track.add_to(&mut chunk)?);
            }
            chunk.truncate(longest);
            anyhow::Ok((longest > 0).then_some(chunk))
        };
        Ok(Box::new(iter::from_fn(move || mix().map_err(io::Error::other).transpose())))
    }
}

/// ffmpeg's filter that makes stereo of a layout. Its own downmix lowers mono, leaves out some
/// speakers, and refuses channels that have no names.
fn pan(layout: &str) -> String {
    let numbered = |(index, gains)| (format!("c{index}"), gains);
    let channels: Vec<(String, Gains)> = match layout.strip_suffix(" channels").map(str::parse) {
        _ if layout == "mono" => vec![numbered((0, [1.0; 2]))],
        Some(Ok(count)) => {
            speakers::gains(count, None).into_iter().enumerate().map(numbered).collect()
        }
        _ => SPEAKERS.map(|(name, gains)| (name.into(), gains)).into(),
    };
    let [left, right] = [0, 1].map(|side| {
        let terms = channels.iter().map(|(name, gains)| format!("{}*{name}", gains[side]));
        terms.collect::<Vec<_>>().join("+")
    });
    format!("pan=stereo|FL={left}|FR={right}")
}

struct Track {
    ffmpeg: Process,
    channels: i64,
    /// Where the packets so far end, in samples from the start. It is negative before that.
    position: Option<i64>,
    /// What is still to be played: this many silent samples, and then the latest packet's.
    silence: usize,
    samples: VecDeque<f32>,
    packet: Vec<u8>,
}

impl Track {
    /// Adds its next samples to `chunk`. Returns how many, which is fewer only at its end.
    fn add_to(&mut self, chunk: &mut [f32]) -> Result<usize> {
        let mut filled = 0;
        while filled < chunk.len() && (!self.samples.is_empty() || self.read_packet()?) {
            let silent = self.silence.min(chunk.len() - filled);
            (self.silence, filled) = (self.silence - silent, filled + silent);
            let count = self.samples.len().min(chunk.len() - filled);
            iter::zip(&mut chunk[filled..], self.samples.drain(..count))
                .for_each(|(sum, it)| *sum += it);
            filled += count;
        }
        Ok(filled)
    }

    /// Returns false at the end.
    fn read_packet(&mut self) -> Result<bool> {
        let Some(timing) = self.ffmpeg.next_timing()? else {
            return self.ffmpeg.finish().map(|()| false);
        };
        self.ffmpeg.read_packet(&mut self.packet, timing.bytes)?;
        let samples_in = |seconds: f64| {
            ((seconds * f64::from(RATE)).round() as i64).saturating_mul(self.channels)
        };
        let stated = samples_in(timing.start);
        let follows_on = |position: &i64| position.abs_diff(stated) <= samples_in(MAX_DRIFT) as u64;
        let start = self.position.filter(follows_on).unwrap_or(stated);
        let played = self.position.unwrap_or(0).max(0);
        let samples = self.packet.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        let end = start.saturating_add(samples.len() as i64);
        self.position = Some(self.position.map_or(end, |position| position.max(end)));
        self.silence += start.saturating_sub(played).max(0) as usize;
        self.samples.extend(samples.skip(played.saturating_sub(start).max(0) as usize));
        Ok(true)
    }
}
