//! YUV4MPEG2 streams.
//!
//! The `y4m` crate is not used because it lacks layouts that ffmpeg writes (4:1:1, alpha, and 9, 14
//! and 16 bits), and reports a truncated frame as a clean end.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail, ensure};
use gifreplay::Frame;

use super::{Source, Stream, read_frame, reserve, yuv::Layout};
use crate::args::{Size, YuvMatrix};

pub const MAGIC: &[u8] = b"YUV4MPEG2 ";
const FRAME_MARK: &str = "FRAME";
const MAX_LINE: u64 = 4096;

pub struct Y4mFrames {
    stream: Stream,
    layout: Layout,
    fps: Option<f64>,
    length: Option<u64>,
    frames_read: u64,
    planes: Vec<u8>,
    rgba: Vec<u8>,
}

impl Y4mFrames {
    pub fn new(mut stream: Stream, length: Option<u64>, matrix: YuvMatrix) -> Result<Self> {
        let header = read_line(&mut stream)?.context("its Y4M header is truncated")?;
        let field = |tag: &str| header.split(' ').skip(1).find_map(|field| field.strip_prefix(tag));
        let side = |tag, name| {
            let side = field(tag).and_then(|side| side.parse().ok());
            side.with_context(|| format!("its Y4M header has no valid {name}"))
        };
        let size = Size { width: side("W", "width")?, height: side("H", "height")? };
        gifreplay::check_size(size.width, size.height)?;

        let name = field("C").unwrap_or("420");
        let mut layout = Layout::named(name, size, matrix)
            .with_context(|| format!("its Y4M colour layout, C{name}, is unknown"))?;
        if let Some(range) = field("XCOLORRANGE=") {
            layout.full_range = range == "FULL";
        }
        let fps = field("F").map(frame_rate).transpose()?.flatten();
        let (planes, rgba) = Default::default();
        Ok(Self { stream, layout, fps, length, frames_read: 0, planes, rgba })
    }
}

impl Source for Y4mFrames {
    fn advance(&mut self) -> Result<bool> {
        if self.stream.fill_buf()?.is_empty() {
            return Ok(false);
        }
        self.frames_read += 1;
        let number = self.frames_read;
        let is_marked = read_line(&mut self.stream)?.is_some_and(|l| l.starts_with(FRAME_MARK));
        ensure!(is_marked, "frame {number} is damaged or truncated: it has no {FRAME_MARK} line");
        read_frame(&mut self.stream, &mut self.planes, self.layout.frame_bytes(), number)?;
        Ok(true)
    }

    fn frame(&mut self) -> Result<Frame<'_>> {
        let Size { width, height } = self.layout.size;
        if self.rgba.is_empty() {
            let bytes = width as usize * height as usize * 4;
            reserve(&mut self.rgba, bytes)?;
            self.rgba.resize(bytes, 0);
        }
        self.layout.convert(&self.planes, &mut self.rgba);
        Ok(Frame::rgba(&self.rgba, width, height)?)
    }

    fn fps(&self) -> Option<f64> {
        self.fps
    }

    fn frame_count(&self) -> Option<u64> {
        Some(self.length? / (self.layout.frame_bytes() + FRAME_MARK.len() + 1) as u64)
    }
}

/// A line without its end, or `None` if it has no end.
fn read_line(stream: &mut Stream) -> Result<Option<String>> {
    let mut line = Vec::new();
    stream.take(MAX_LINE).read_until(b'\n', &mut line)?;
    Ok(line.strip_suffix(b"\n").map(|line| String::from_utf8_lossy(line).trim_end().into()))
}

/// `None` for 0:0, which is how Y4M says that the rate is unknown.
fn frame_rate(ratio: &str) -> Result<Option<f64>> {
    match ratio.split_once(':').map(|(above, below)| (above.parse::<u32>(), below.parse::<u32>())) {
        Some((Ok(0), Ok(0))) => Ok(None),
        Some((Ok(frames), Ok(seconds))) => Ok(Some(f64::from(frames) / f64::from(seconds))),
        _ => bail!("its Y4M frame rate, F{ratio}, is not a ratio"),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;

    use super::*;

    const HEADER: &str = "W[0-9] H[0-9] (F[0-9]:[0-9] )?(XCOLORRANGE=FULL )?\
                          C(411|420|422|444|mono)(alpha|p?(0|9|16|17))?";

    proptest! {
        #[test]
        fn any_stream_gives_frames_or_an_error(header in HEADER, planes in any::<[u8; 600]>()) {
            let text = format!("YUV4MPEG2 {header}\nFRAME\n");
            let stream = Box::new(Cursor::new([text.as_bytes(), &planes].concat()));
            if let Ok(mut frames) = Y4mFrames::new(stream, None, YuvMatrix::Bt709) {
                prop_assert!(frames.advance().unwrap());
                prop_assert!(frames.frame().is_ok());
            }
        }
    }
}
