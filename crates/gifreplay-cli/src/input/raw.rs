//! Frames of bare pixels, one after another.

use std::{fs::File, io::Read};

use anyhow::{Context, Result, bail, ensure};
use gifreplay::{Frame, PixelFormat};
use memmap2::{Mmap, MmapOptions};

use super::{
    memory::Memory,
    pixels::read_frame,
    powershell::{Detector, Reencoded},
    source::{Source, Stream},
};
use crate::args::{RawFormat, Size};

const HINT: &str = "it is cut short, or --size or --pixel-format is wrong";
/// For a smaller frame, the calls that map it cost more than copying it.
const SMALLEST_MAPPED: usize = 128 << 10;
/// How much of a file of the wrong length is read to find out why.
const SAMPLE_BYTES: u64 = 1 << 20;

pub struct RawFrames {
    pixels: Pixels,
    size: Size,
    format: PixelFormat,
    frame_bytes: usize,
    frame_count: Option<u64>,
    frames_read: u64,
    /// Only a pipe has one. A file that PowerShell wrote does not hold whole frames.
    detector: Option<Detector>,
}

enum Pixels {
    Read(Stream, Vec<u8>),

    /// The encoder takes each frame straight from the system's cache, which saves a third of the
    /// time spent on input, and a skipped frame costs nothing. Only one frame is mapped at a time,
    /// so memory does not grow with the file.
    Mapped(File, Option<Mmap>),
}

impl RawFrames {
    /// `file` is the one that `stream` reads, if that is not a pipe.
    pub fn new(
        mut stream: Stream,
        file: Option<File>,
        size: Size,
        format: RawFormat,
        memory: &Memory,
    ) -> Result<Self> {
        let format = match format {
            RawFormat::Rgba => PixelFormat::Rgba,
            RawFormat::Bgra => PixelFormat::Bgra,
            RawFormat::Rgb => PixelFormat::Rgb,
        };
        memory.reserve(size.width, size.height, format.bytes_per_pixel() as u64)?;
        let frame_bytes = size.width as usize * size.height as usize * format.bytes_per_pixel();
        let length = file.as_ref().map(File::metadata).transpose()?.map(|file| file.len());
        let mut detector = Detector::new(format.bytes_per_pixel());
        if let Some(length) = length.filter(|length| !length.is_multiple_of(frame_bytes as u64)) {
            let mut sample = Vec::new();
            stream.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
            ensure!(!detector.is_reencoded(&sample, length <= SAMPLE_BYTES), Reencoded);
            bail!("{HINT}: its {length} bytes are not whole {size} frames of {frame_bytes} bytes");
        }
        let detector = length.is_none().then_some(detector);
        let frame_count = length.map(|length| length / frame_bytes as u64);
        let pixels = match file {
            Some(file) if frame_bytes >= SMALLEST_MAPPED => Pixels::Mapped(file, None),
            _ => Pixels::Read(stream, Vec::new()),
        };
        Ok(Self { pixels, size, format, frame_bytes, frame_count, frames_read: 0, detector })
    }
}

impl Source for RawFrames {
    fn advance(&mut self) -> Result<bool> {
        let Pixels::Read(stream, pixels) = &mut self.pixels else {
            self.frames_read += 1;
            return Ok(Some(self.frames_read) <= self.frame_count);
        };
        if stream.fill_buf()?.is_empty() {
            return Ok(false);
        }
        self.frames_read += 1;
        let read = read_frame(stream, pixels, self.frame_bytes, self.frames_read);
        if let Some(detector) = &mut self.detector {
            ensure!(!detector.is_reencoded(pixels, read.is_err()), Reencoded);
        }
        read.context(HINT).map(|()| true)
    }

    fn frame(&mut self) -> Result<Frame<'_>> {
        let pixels: &[u8] = match &mut self.pixels {
            Pixels::Read(_, pixels) => pixels,
            Pixels::Mapped(file, mapped) => {
                let number = self.frames_read;
                let frame = map_frame(file, self.frame_bytes, number);
                mapped.insert(frame.with_context(|| format!("cannot read frame {number}"))?)
            }
        };
        Ok(Frame::new(pixels, self.format, self.size.width, self.size.height)?)
    }

    fn frame_count(&self) -> Option<u64> {
        self.frame_count
    }
}

/// Maps frame `number`, from 1.
#[allow(unsafe_code, reason = "it saves a copy of every frame")]
fn map_frame(file: &File, bytes: usize, number: u64) -> Result<Mmap> {
    let end = number * bytes as u64;
    ensure!(file.metadata()?.len() >= end, "the input became shorter while it was being read");
    // SAFETY: the range is within the file, and this process never writes to it. Its bytes are only
    // copied out as colours, so another program's write gives wrong colours, as it would to a read.
    // One that shortens the file during this very frame ends this process, before it has named
    // its output.
    Ok(unsafe {
        MmapOptions::new().offset(end - bytes as u64).len(bytes).map_copy_read_only(file)
    }?)
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn a_mapped_file_that_shrinks_is_an_error() {
        let file = tempfile::tempfile().unwrap();
        file.set_len(2 << 20).unwrap();
        let (size, own) = (Size { width: 512, height: 512 }, file.try_clone().ok());
        let mut frames =
            RawFrames::new(Box::new(io::empty()), own, size, RawFormat::Rgba, &Memory::new(None))
                .unwrap();
        assert!(frames.advance().unwrap());
        file.set_len(1000).unwrap();
        assert!(format!("{:#}", frames.frame().unwrap_err()).contains("became shorter"));
    }
}
