//! The *boxes* that come before an MP4's samples, and describe them: section 8 of
//! [ISO/IEC 14496-12](https://www.iso.org/standard/83102.html).
//!
//! A box is its length, a four-letter name and its fields, all big-endian. The muxers on offer write
//! neither colour tags nor an edit list, without which sound is 21 ms late, and they hold a file with
//! its index at the front in memory.

use super::{Chunk, Media, PACKET_SAMPLES, TIMESCALE, Track};
use crate::h264::COLOUR_TAGS;

/// 1.0, with 16 bits after the point.
const ONE: u32 = 0x1_0000;
const IDENTITY_MATRIX: [u32; 9] = [ONE, 0, 0, 0, ONE, 0, 0, 0, 0x4000_0000];
/// Most boxes start with a version and three bytes of flags. Version 1 has 64-bit times.
const VERSION_0: &[u8] = &[0; 4];
const VERSION_1: &[u8] = &[1, 0, 0, 0];
/// When it was made and changed. The file tells neither.
const NO_DATES: &[u8] = &[0; 16];
/// Past this many bytes of samples, an offset may need 64 bits.
const LARGE_FILE: u64 = 4_000_000_000;

/// All that comes before the first chunk.
pub fn header(tracks: &[&mut Track], chunks: &[Chunk], comment: &str) -> Vec<u8> {
    let data_bytes: u64 = chunks.iter().map(|chunk| chunk.bytes).sum();
    let is_large = data_bytes > LARGE_FILE;
    let file_type = boxed(b"ftyp", &[b"isom", &words([512]), b"isomiso2avc1mp41"]);
    let data_header = if is_large {
        [&words([1]), &b"mdat"[..], &(data_bytes + 16).to_be_bytes()].concat()
    } else {
        [&words([data_bytes as u32 + 8]), &b"mdat"[..]].concat()
    };
    let with_data_at = |start: usize| {
        let placed = Placed { chunks, start: start as u64, is_large };
        [&file_type[..], &movie(tracks, &placed, comment), &data_header].concat()
    };
    // The offsets count the header itself, whose length does not depend on them.
    with_data_at(with_data_at(0).len())
}

/// The chunks, and where the first of them lies in the file.
struct Placed<'a> {
    chunks: &'a [Chunk],
    start: u64,
    is_large: bool,
}

fn movie(tracks: &[&mut Track], placed: &Placed<'_>, comment: &str) -> Vec<u8> {
    let duration = tracks[0].ticks().to_be_bytes();
    let (speed_and_volume, next_track) = (words([ONE, 0x100_0000, 0, 0]), tracks.len() as u32 + 1);
    let time = [VERSION_1, NO_DATES, &words([TIMESCALE]), &duration].concat();
    let rest = [speed_and_volume, words(IDENTITY_MATRIX), words([0, 0, 0, 0, 0, 0, next_track])];
    let mut parts = boxed(b"mvhd", &[&time, &rest.concat()]);
    for (index, track) in tracks.iter().enumerate() {
        let header = track_header(track, index, &duration);
        parts.extend(boxed(b"trak", &[&header, &media(track, index, placed)]));
    }
    if !comment.is_empty() {
        let utf8 = boxed(b"data", &[&words([1, 0]), comment.as_bytes()]);
        let items = boxed(b"ilst", &[&boxed(b"\xA9cmt", &[&utf8])]);
        parts.extend(boxed(b"udta", &[&boxed(b"meta", &[VERSION_0, &handler(b"mdir"), &items])]));
    }
    boxed(b"moov", &[&parts])
}

/// With an edit list, which cuts the decoder's delay and the last packet's padding off the sound.
fn track_header(track: &Track, index: usize, duration: &[u8; 8]) -> Vec<u8> {
    let (volume, (width, height), delay) = match track.media {
        Media::Video { size, .. } => (0, size, 0),
        Media::Sound { .. } => (0x100_0000, (0, 0), PACKET_SAMPLES as u64),
    };
    let (enabled, id) = ([1, 0, 0, 3], words([index as u32 + 1, 0]));
    let shape =
        [words([0, 0, 0, volume]), words(IDENTITY_MATRIX), words([width << 16, height << 16])];
    let edit = [&words([1]), &duration[..], &delay.to_be_bytes(), &words([ONE])].concat();
    [
        boxed(b"tkhd", &[&enabled, NO_DATES, &id, duration, &shape.concat()]),
        boxed(b"edts", &[&boxed(b"elst", &[VERSION_1, &edit])]),
    ]
    .concat()
}

fn media(track: &Track, index: usize, placed: &Placed<'_>) -> Vec<u8> {
    let time = [words([track.timescale()]), track.ticks().to_be_bytes().into()].concat();
    let no_language = [0x55, 0xC4, 0, 0];
    let header = boxed(b"mdhd", &[VERSION_1, NO_DATES, &time, &no_language]);
    let (kind, kind_header) = match track.media {
        Media::Video { .. } => (b"vide", boxed(b"vmhd", &[&words([1, 0, 0])])),
        Media::Sound { .. } => (b"soun", boxed(b"smhd", &[&words([0, 0])])),
    };
    let in_this_file = boxed(b"dinf", &[&table(b"dref", &[boxed(b"url ", &[&words([1])])])]);
    let description = table(b"stsd", &[description(&track.media)]);
    let tables =
        boxed(b"stbl", &[&description, &sample_tables(track), &chunk_tables(index, placed)]);
    let information = boxed(b"minf", &[&kind_header, &in_this_file, &tables]);
    boxed(b"mdia", &[&header, &handler(kind), &information])
}

/// What a decoder must know before the first sample (ISO/IEC 14496-14 and -15).
fn description(media: &Media) -> Vec<u8> {
    let first_data_source = words([0, 1]);
    match media {
        Media::Video { size: (width, height), parameter_sets: sets } => {
            let [sps, pps] = [&sets.sps, &sets.pps]
                .map(|set| [&(set.len() as u16).to_be_bytes()[..], set].concat());
            // Lengths take four bytes, and there is one set of each kind.
            let sets_box = [&[1], &sets.sps[1..4], &[0xFF, 0xE1], &sps, &[1], &pps].concat();
            // The High profile goes on to say 4:2:0, and 8 bits.
            let high: &[u8] = if sets.sps[1] == 100 { &[0xFD, 0xF8, 0xF8, 0] } else { &[] };
            let tags = COLOUR_TAGS.map(|tag| [0, tag]);
            let fields: [&[u8]; 7] = [
                &first_data_source,
                &words([0, 0, 0, 0, width << 16 | height, 72 * ONE, 72 * ONE, 0]),
                &[0, 1],              // One frame in a sample.
                &[0; 32],             // No name for the encoder.
                &[0, 24, 0xFF, 0xFF], // Colour, with no palette.
                &boxed(b"avcC", &[&sets_box, high]),
                &boxed(b"colr", &[b"nclx", tags.as_flattened(), &[0]]),
            ];
            boxed(b"avc1", &fields)
        }
        &Media::Sound { sample_rate, channels, bitrate } => {
            let descriptor = |tag: u8, body: &[&[u8]]| {
                let body = body.concat();
                [&[tag, body.len() as u8], &body[..]].concat()
            };
            let config = rusty_aac::audio_specific_config_bytes(sample_rate, channels);
            // MPEG-4 audio, and the size of a decoder's buffer.
            let kind = [0x40, 0x15, 0, 0x06, 0];
            let decoder = descriptor(4, &[&kind, &words([bitrate; 2]), &descriptor(5, &[&config])]);
            let stream = descriptor(3, &[&[0; 3], &decoder, &descriptor(6, &[&[2]])]);
            let layout = words([0, 0, u32::from(channels) << 16 | 16, 0, sample_rate << 16]);
            boxed(b"mp4a", &[&first_data_source, &layout, &boxed(b"esds", &[VERSION_0, &stream])])
        }
    }
}

/// Each sample's length in time and in bytes, and those at which a decoder can start.
fn sample_tables(Track { samples, media, .. }: &Track) -> Vec<u8> {
    let runs = samples.chunk_by(|a, b| a.ticks == b.ticks);
    let times: Vec<_> = runs.map(|run| words([run.len() as u32, run[0].ticks])).collect();
    let sizes = words(samples.iter().map(|sample| sample.bytes));
    let mut tables = table(b"stts", &times);
    tables.extend(boxed(b"stsz", &[VERSION_0, &words([0, samples.len() as u32]), &sizes]));
    if let Media::Video { .. } = media {
        let starts = (1..).zip(samples).filter(|(_, sample)| sample.is_sync);
        tables.extend(table(b"stss", &starts.map(|(n, _)| words([n])).collect::<Vec<_>>()));
    } else {
        tables.extend(roll_group(samples.len() as u32));
    }
    tables
}

/// Says that each packet needs the one before it. Without this, Apple's players take the decoder's
/// delay to be 2112 samples, whatever the edit list says.
fn roll_group(packets: u32) -> Vec<u8> {
    let distance = (-1_i16).to_be_bytes();
    let description =
        boxed(b"sgpd", &[VERSION_1, b"roll", &words([distance.len() as u32, 1]), &distance]);
    [description, boxed(b"sbgp", &[VERSION_0, b"roll", &words([1, packets, 1])])].concat()
}

/// How many samples each of a track's chunks has, where that changes, and where each chunk lies.
fn chunk_tables(track: usize, placed: &Placed<'_>) -> Vec<u8> {
    let (mut counts, mut offsets, mut offset, mut samples) = (vec![], vec![], placed.start, 0);
    for chunk in placed.chunks {
        if chunk.track == track {
            offsets.push(offset.to_be_bytes()[if placed.is_large { 0 } else { 4 }..].to_vec());
            if chunk.samples != samples {
                samples = chunk.samples;
                counts.push(words([offsets.len() as u32, samples, 1]));
            }
        }
        offset += chunk.bytes;
    }
    let name = if placed.is_large { b"co64" } else { b"stco" };
    [table(b"stsc", &counts), table(name, &offsets)].concat()
}

fn handler(kind: &[u8; 4]) -> Vec<u8> {
    boxed(b"hdlr", &[VERSION_0, &[0; 4], kind, &[0; 13]])
}

fn table(name: &[u8; 4], entries: &[Vec<u8>]) -> Vec<u8> {
    boxed(name, &[VERSION_0, &words([entries.len() as u32]), &entries.concat()])
}

fn boxed(name: &[u8; 4], fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.concat();
    [&words([body.len() as u32 + 8]), &name[..], &body].concat()
}

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_be_bytes).collect()
}
