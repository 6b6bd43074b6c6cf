//! H.264 pictures from an FLV stream.
//!
//! In bare H.264 a picture is known to have ended only when the next begins, a frame later. FLV
//! gives each one's length first.

use std::io::{self, ErrorKind, Read};

const VIDEO_TAG: u8 = 9;
const H264: u8 = 7;
const CONFIGURATION: u8 = 0;
const PICTURE: u8 = 1;
const IDR_SLICE: u8 = 5;
const SEQUENCE_PARAMETERS: u8 = 7;
const START_CODE: [u8; 4] = [0, 0, 0, 1];

pub struct Picture {
    pub annex_b: Vec<u8>,
    pub is_keyframe: bool,
}

pub struct Pictures<R> {
    stream: R,
    /// The SPS and PPS, with start codes.
    parameters: Vec<u8>,
    /// The bytes in a NAL unit's length.
    length_bytes: usize,
}

impl<R: Read> Pictures<R> {
    pub fn new(mut stream: R) -> io::Result<Self> {
        let mut header = [0; 9];
        stream.read_exact(&mut header)?;
        if !header.starts_with(b"FLV") {
            return Err(not_h264());
        }
        Ok(Self { stream, parameters: Vec::new(), length_bytes: 4 })
    }

    /// At the stream's end, the error is `UnexpectedEof`.
    pub fn read(&mut self) -> io::Result<Picture> {
        loop {
            // The size of the tag before, then this one's kind, size, time and stream.
            let mut header = [0; 15];
            self.stream.read_exact(&mut header)?;
            let mut body = vec![0; big_endian(&header[5..8])];
            self.stream.read_exact(&mut body)?;
            if header[4] != VIDEO_TAG {
                continue;
            }
            match body.split_first_chunk::<5>().filter(|([codec, ..], _)| codec & 0x0F == H264) {
                Some(([_, CONFIGURATION, _, _, _], [])) => {}
                Some(([_, CONFIGURATION, _, _, _], data)) => {
                    self.configure(data).ok_or_else(not_h264)?
                }
                Some(([_, PICTURE, _, _, _], data)) => {
                    return self.picture(data).ok_or_else(not_h264);
                }
                Some(_) => {}
                None => return Err(not_h264()),
            }
        }
    }

    fn configure(&mut self, record: &[u8]) -> Option<()> {
        let (&[.., lengths], mut rest) = record.split_first_chunk::<5>()?;
        self.length_bytes = usize::from(lengths & 3) + 1;
        self.parameters.clear();
        // The SPS's count shares its byte, and the PPS's does not.
        for mask in [0x1F, 0xFF] {
            for _ in 0..rest.split_off_first()? & mask {
                self.parameters.extend([&START_CODE, take_unit(&mut rest, 2)?].concat());
            }
        }
        Some(())
    }

    fn picture(&self, mut data: &[u8]) -> Option<Picture> {
        let mut units = Vec::new();
        while !data.is_empty() {
            units.push(take_unit(&mut data, self.length_bytes)?);
        }
        let has = |kind| units.iter().any(|unit| unit.first().is_some_and(|b| b & 0x1F == kind));
        let is_keyframe = has(IDR_SLICE);
        // A viewer can then join at any keyframe.
        let lacks_parameters = is_keyframe && !has(SEQUENCE_PARAMETERS);
        let mut annex_b = if lacks_parameters { self.parameters.clone() } else { Vec::new() };
        for unit in units {
            annex_b.extend(START_CODE);
            annex_b.extend(unit);
        }
        Some(Picture { annex_b, is_keyframe })
    }
}

fn take_unit<'a>(data: &mut &'a [u8], length_bytes: usize) -> Option<&'a [u8]> {
    let length = big_endian(data.split_off(..length_bytes)?);
    data.split_off(..length)
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn not_h264() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "gave a stream that is not H.264")
}
