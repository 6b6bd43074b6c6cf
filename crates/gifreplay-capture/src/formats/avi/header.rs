//! An AVI's header. Its length is fixed, so it is written again when the totals are known.

pub const MAX_SEGMENTS: usize = 1024;
/// Stream 0, compressed video.
pub const FRAME_ID: &[u8; 4] = b"00dc";
const HAS_INDEX: u32 = 0x10;

#[derive(Clone, Copy, Default)]
pub struct Video {
    pub size: (u32, u32),
    /// Frames in a number of seconds.
    pub rate: (u32, u32),
}

#[derive(Debug, Default)]
pub struct Totals {
    pub segments: Vec<Segment>,
    pub largest_frame: u32,
}

#[derive(Debug)]
pub struct Segment {
    /// Where its index is in the file.
    pub index: u64,
    pub index_bytes: u32,
    pub frames: u32,
}

pub fn header(video: Video, totals: &Totals) -> Vec<u8> {
    let Video { size: (width, height), rate: (rate, scale) } = video;
    let Totals { segments, largest_frame } = totals;
    let frames = segments.iter().map(|segment| segment.frames).sum();
    let first_frames = segments.first().map_or(0, |segment| segment.frames);
    let frame_micros = (1e6 * f64::from(scale) / f64::from(rate)).round() as u32;
    let peak_rate = (f64::from(*largest_frame) * f64::from(rate) / f64::from(scale)) as u32;

    // The fields of AVIMAINHEADER, AVISTREAMHEADER and BITMAPINFOHEADER, in order.
    let main = [
        [frame_micros, peak_rate, 0, HAS_INDEX, first_frames, 0, 1],
        [*largest_frame, width, height, 0, 0, 0, 0],
    ];
    let stream = [
        [id(b"vids"), id(b"MJPG"), 0, 0, 0, scale, rate],
        [0, frames, *largest_frame, u32::MAX, 0, 0, width | height << 16],
    ];
    let format = [40, width, height, 1 | 24 << 16, id(b"MJPG"), width * height * 3, 0, 0, 0, 0];

    // Four words to an entry, in an index of indexes.
    let mut index = vec![4, segments.len() as u32, id(FRAME_ID), 0, 0, 0];
    for &Segment { index: at, index_bytes, frames } in segments {
        index.extend([at as u32, (at >> 32) as u32, index_bytes, frames]);
    }
    index.resize(6 + 4 * MAX_SEGMENTS, 0);
    let mut extended = [0; 62];
    extended[0] = frames;

    let part = |name, fields: &[u32]| chunk(name, &words(fields));
    let stream =
        [part(b"strh", stream.as_flattened()), part(b"strf", &format), part(b"indx", &index)];
    let extended = list(b"odml", &[part(b"dmlh", &extended)]);
    list(b"hdrl", &[part(b"avih", main.as_flattened()), list(b"strl", &stream), extended])
}

/// Chunks are padded to an even length.
pub fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
}

fn list(name: &[u8; 4], chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"LIST", &[&name[..], &chunks.concat()].concat())
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn id(name: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*name)
}
