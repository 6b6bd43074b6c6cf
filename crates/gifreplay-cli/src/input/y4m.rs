//! [YUV4MPEG2 streams](https://linux.die.net/man/5/yuv4mpeg).
//!
//! The `y4m` crate is not used because it lacks layouts that ffmpeg writes (4:1:1, alpha, and 9, 14
//! and 16 bits), and reports a truncated frame as a clean end.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail, ensure};
use gifreplay::Frame;
use image::{RgbaImage, imageops};

use super::{
    memory::Memory,
    pixels::{display_width, read_frame, zeroed},
    powershell::Reencoded,
    source::{Source, Stream},
    yuv::{Layout, usual_matrix},
};
use crate::args::{Size, YuvMatrix};

pub const MAGIC: &[u8] = b"YUV4MPEG2 ";
const FRAME_MARK: &str = "FRAME";
const MAX_LINE: u64 = 4096;

pub struct Y4mFrames {
    stream: Stream,
    layout: Layout,
    /// The width in square pixels.
    shown_width: u32,
    fps: Option<f64>,
    length: Option<u64>,
    frames_read: u64,
    planes: Vec<u8>,
    rgba: RgbaImage,
    stretched: RgbaImage,
}

impl Y4mFrames {
    pub fn new(
        mut stream: Stream,
        length: Option<u64>,
        matrix: Option<YuvMatrix>,
        memory: &Memory,
    ) -> Result<Self> {
        let header = read_line(&mut stream)?.context("its Y4M header is truncated")?;
        ensure!(!header.ends_with('\r'), Reencoded);
        let field = |tag: &str| header.split(' ').skip(1).find_map(|field| field.strip_prefix(tag));
        let side = |tag, name| {
            let side = field(tag).and_then(|side| side.parse().ok());
            side.with_context(|| format!("its Y4M header has no valid {name}"))
        };
        let size = Size { width: side("W", "width")?, height: side("H", "height")? };
        gifreplay::check_size(size.width, size.height)?;

        let name = field("C").unwrap_or("420");
        // Y4M has no field for the matrix. This one is from our own writer.
        let matrix = matrix.or(field("XMATRIX=BT601").and(Some(YuvMatrix::Bt601)));
        let mut layout = Layout::named(name, size, matrix.unwrap_or(usual_matrix(size)))
            .with_context(|| format!("its Y4M colour layout, C{name}, is unknown"))?;
        if let Some(range) = field("XCOLORRANGE=") {
            layout.full_range = range == "FULL";
        }
        let fps = field("F").map(frame_rate).transpose()?.flatten();
        let aspect = field("A").and_then(parse_ratio).map(|(width, height)| width / height);
        let shown_width = display_width(size.width, aspect.unwrap_or(1.0));
        let planes =
            (layout.frame_bytes() as u64).div_ceil(u64::from(size.width) * u64::from(size.height));
        // Stretching goes by way of a picture in floats.
        let rgba = if shown_width == size.width { 4 } else { 28 };
        memory.reserve(shown_width.max(size.width), size.height, planes + rgba)?;
        let (planes, rgba, stretched) = Default::default();
        Ok(Self {
            stream,
            layout,
            shown_width,
            fps,
            length,
            frames_read: 0,
            planes,
            rgba,
            stretched,
        })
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
            let bytes = zeroed(width as usize * height as usize * 4)?;
            self.rgba = RgbaImage::from_raw(width, height, bytes).context("it is too large")?;
        }
        self.layout.convert(&self.planes, &mut self.rgba);
        if self.shown_width == width {
            return Ok(Frame::rgba(&self.rgba, width, height)?);
        }
        self.stretched =
            imageops::resize(&self.rgba, self.shown_width, height, imageops::CatmullRom);
        Ok(Frame::rgba(&self.stretched, self.shown_width, height)?)
    }

    fn has_alpha(&self) -> bool {
        self.layout.has_alpha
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
    Ok(line.strip_suffix(b"\n").map(|line| String::from_utf8_lossy(line).into()))
}

/// `None` for 0:0, which is how Y4M says that the rate is unknown.
fn frame_rate(ratio: &str) -> Result<Option<f64>> {
    match parse_ratio(ratio) {
        Some((0.0, 0.0)) => Ok(None),
        Some((frames, seconds)) => Ok(Some(frames / seconds)),
        None => bail!("its Y4M frame rate, F{ratio}, is not a ratio"),
    }
}

fn parse_ratio(ratio: &str) -> Option<(f64, f64)> {
    let (above, below) = ratio.split_once(':')?;
    Some((above.parse::<u32>().ok()?.into(), below.parse::<u32>().ok()?.into()))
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
            if let Ok(mut frames) = Y4mFrames::new(stream, None, Some(YuvMatrix::Bt709), &Memory::new(None)) {
                prop_assert!(frames.advance().unwrap());
                prop_assert!(frames.frame().is_ok());
            }
        }
    }
}
