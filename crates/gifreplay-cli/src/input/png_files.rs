//! PNG files as frames.

use std::{
    fs::{self, File},
    io::BufReader,
    path::{Path, PathBuf},
    vec,
};

use alphanumeric_sort::compare_str;
use anyhow::{Context, Result, anyhow, ensure};
use gifreplay::Frame;
use png::{ColorType, Decoder, DecodingError, Transformations};

use super::{Source, reserve};

pub const MAGIC: &[u8] = b"\x89PNG\r\n\x1a\n";

pub fn is_png_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

pub struct PngFiles {
    count: u64,
    paths: vec::IntoIter<PathBuf>,
    current: PathBuf,
    picture: PngPicture,
}

impl PngFiles {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let (current, picture) = Default::default();
        Self { count: paths.len() as u64, paths: paths.into_iter(), current, picture }
    }

    /// The PNGs among `named` or in its folders, in natural order: 2.png before 10.png.
    pub fn find(named: &[PathBuf]) -> Result<Self> {
        let mut paths = Vec::new();
        for path in named {
            add_pngs(path, &mut paths).with_context(|| cannot_read(path))?;
        }
        ensure!(
            !paths.is_empty(),
            match named {
                [folder] => format!("there are no PNG files in {}", folder.display()),
                _ =>
                    "none of the inputs is a PNG file, and raw or Y4M input is a single file".into(),
            }
        );
        paths.sort_by(|a, b| compare_str(a.to_string_lossy(), b.to_string_lossy()).then(a.cmp(b)));
        Ok(Self::new(paths))
    }
}

fn add_pngs(path: &Path, paths: &mut Vec<PathBuf>) -> Result<()> {
    if !fs::metadata(path)?.is_dir() {
        paths.extend(is_png_name(path).then(|| path.into()));
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        // macOS leaves a hidden ._1.png beside 1.png on some disks and in archives.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let path = entry.path();
        if is_png_name(&path) && !is_hidden && !path.is_dir() {
            paths.push(path);
        }
    }
    Ok(())
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

impl Source for PngFiles {
    fn advance(&mut self) -> Result<bool> {
        Ok(self.paths.next().map(|path| self.current = path).is_some())
    }

    fn frame(&mut self) -> Result<Frame<'_>> {
        self.picture.load(&self.current)
    }

    fn frame_count(&self) -> Option<u64> {
        Some(self.count)
    }

    fn has_alpha(&self) -> bool {
        true
    }
}

/// Memory to decode PNGs into.
#[derive(Default)]
pub struct PngPicture {
    decoded: Vec<u8>,
    from_grey: Vec<u8>,
}

impl PngPicture {
    /// Reads any colour type and depth as 8-bit RGB, or RGBA if it has transparency.
    pub fn load(&mut self, path: &Path) -> Result<Frame<'_>> {
        self.decode(path).with_context(|| cannot_read(path))
    }

    fn decode(&mut self, path: &Path) -> Result<Frame<'_>> {
        let mut decoder = Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        gifreplay::check_size(width, height)?;

        let mut reader = decoder.read_info().map_err(damaged)?;
        let is_still = reader.info().animation_control.is_none_or(|apng| apng.num_frames <= 1);
        ensure!(is_still, "it is an animated PNG; give each frame as a file of its own");
        let bytes = reader.output_buffer_size().context("it is too large")?;
        if self.decoded.len() != bytes {
            reserve(&mut self.decoded, bytes)?;
            self.decoded.resize(bytes, 0);
        }
        let color_type = reader.next_frame(&mut self.decoded).map_err(damaged)?.color_type;

        Ok(match color_type {
            ColorType::Rgb => Frame::rgb(&self.decoded, width, height)?,
            ColorType::Rgba => Frame::rgba(&self.decoded, width, height)?,
            grey => {
                reserve(&mut self.from_grey, width as usize * height as usize * 4)?;
                self.from_grey.extend(self.decoded.chunks(grey.samples()).flat_map(|pixel| {
                    [pixel[0], pixel[0], pixel[0], pixel.get(1).copied().unwrap_or(u8::MAX)]
                }));
                Frame::rgba(&self.from_grey, width, height)?
            }
        })
    }
}

fn damaged(error: DecodingError) -> anyhow::Error {
    anyhow!("it is not a valid PNG: {error}")
}
