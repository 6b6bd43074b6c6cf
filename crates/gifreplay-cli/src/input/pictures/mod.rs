//! Picture files as frames: PNG, JPEG, WebP and GIF, still or animated.
//!
//! The files play one after another. A still picture is one frame at the input's rate, and an
//! animation's frames keep their own delays.

mod canvas;
mod colour;
mod decode;
mod gif;
mod picture;
mod png;
mod tone_map;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    vec,
};

use alphanumeric_sort::compare_str;
use anyhow::{Context, Result, bail, ensure};
use gifreplay::Frame;

use self::picture::{Corrector, Picture, PictureFile};
pub use self::{
    decode::Format,
    tone_map::{KNEE, PAPER_WHITE},
};
use super::{
    memory::Memory,
    source::{DEFAULT_FPS, Source},
};
use crate::report::warning;

/// GIF's delays are whole hundredths of a second, so an even rate has delays that differ by one.
const DELAY_ROUNDING: f64 = 0.0101;

/// A file's first frame.
pub fn read_picture(path: &Path, max_memory: Option<u64>) -> Result<Picture> {
    let mut file = OpenFile::open(path, &Memory::new(max_memory))?;
    file.next(&mut Corrector::default())?.with_context(|| format!("{} is empty", path.display()))
}

pub struct PictureFiles {
    /// The files that have not been started, each with the delays of its frames.
    waiting: vec::IntoIter<(PathBuf, Vec<f64>)>,
    frame_count: u64,
    fps: f64,
    has_alpha: bool,
    memory: Memory,
    path: PathBuf,
    /// The current file's delays, from the next frame on.
    delays: vec::IntoIter<f64>,
    delay: f64,
    file: Option<OpenFile>,
    /// The frames of the current file that have been passed and not yet decoded.
    undecoded: usize,
    picture: Option<Picture>,
    corrector: Corrector,
}

impl PictureFiles {
    pub fn new(paths: Vec<PathBuf>, memory: &Memory) -> Self {
        let mut has_alpha = false;
        let surveyed = |path: PathBuf| {
            let (delays, may_be_clear) = survey(&path, memory);
            has_alpha |= may_be_clear;
            (path, delays)
        };
        let files = paths.into_iter().map(surveyed).collect();
        Self::of_files(files, has_alpha, memory)
    }

    fn of_files(files: Vec<(PathBuf, Vec<f64>)>, has_alpha: bool, memory: &Memory) -> Self {
        let delays = || files.iter().flat_map(|(_, delays)| delays.iter().copied());
        let (shortest, longest) = (delays().fold(f64::MAX, f64::min), delays().fold(0.0, f64::max));
        let (count, seconds) = (delays().count(), delays().sum::<f64>());
        let is_rounded = longest > shortest && longest - shortest < DELAY_ROUNDING;
        let fps = if is_rounded { count as f64 / seconds } else { shortest.recip() };
        Self {
            waiting: files.into_iter(),
            frame_count: count as u64,
            fps: fps.clamp(0.001, 1000.0),
            has_alpha,
            memory: memory.clone(),
            path: PathBuf::new(),
            delays: vec::IntoIter::default(),
            delay: 0.0,
            file: None,
            undecoded: 0,
            picture: None,
            corrector: Corrector::default(),
        }
    }

    /// The pictures among `named` or in its folders. Unless they keep the order that they were
    /// named in, they are sorted in natural order: 2.png before 10.png.
    pub fn find(named: &[PathBuf], keep_order: bool, memory: &Memory) -> Result<Self> {
        // `*` in a folder of frames also matches the GIFs that were made from them.
        let has_pngs = named.iter().any(|path| Format::of_name(path) == Some(Format::Png));
        let (mut paths, mut skipped) = (Vec::new(), Vec::new());
        for path in named {
            let name = path.display();
            let is_folder = fs::metadata(path).with_context(|| cannot_read(path))?.is_dir();
            match Format::of_name(path) {
                _ if is_folder => {
                    let found = pictures_in(path).with_context(|| cannot_read(path))?;
                    skipped.extend(found.is_empty().then(|| format!("{name}: it has no pictures")));
                    paths.extend(found);
                }
                Some(Format::Gif) if has_pngs && !keep_order => {
                    skipped.push(format!("{name}: a GIF among PNGs plays only with --keep-order"));
                }
                Some(_) => paths.push(path.clone()),
                None => skipped.push(format!("{name}: it is not a PNG, JPEG, WebP or GIF file")),
            }
        }
        if let ([folder], []) = (named, paths.as_slice()) {
            bail!("there are no PNG files in {}, and no JPEG or WebP files", folder.display());
        }
        ensure!(
            !paths.is_empty(),
            "none of the inputs is a picture file, and a video, raw or Y4M input is a single file"
        );
        skipped.iter().for_each(|reason| warning(&format!("skipped {reason}")));
        if !keep_order {
            sort_naturally(&mut paths);
        }
        Ok(Self::new(paths, memory))
    }
}

impl Source for PictureFiles {
    fn advance(&mut self) -> Result<bool> {
        if self.delays.len() == 0 {
            let Some((path, delays)) = self.waiting.next() else { return Ok(false) };
            (self.path, self.delays) = (path, delays.into_iter());
            (self.file, self.undecoded) = (None, 0);
        }
        self.delay = self.delays.next().unwrap_or_default();
        self.undecoded += 1;
        Ok(true)
    }

    fn frame(&mut self) -> Result<Frame<'_>> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(OpenFile::open(&self.path, &self.memory)?),
        };
        // An animation's frame is drawn over those before it, so they are all decoded.
        for _ in 0..std::mem::take(&mut self.undecoded) {
            self.picture = file.next(&mut self.corrector)?;
        }
        let picture = self.picture.as_ref();
        picture.with_context(|| format!("{} has lost frames", self.path.display()))?.as_frame()
    }

    fn frame_count(&self) -> Option<u64> {
        Some(self.frame_count)
    }

    fn fps(&self) -> Option<f64> {
        Some(self.fps)
    }

    fn delay(&self) -> Option<f64> {
        Some(self.delay)
    }

    fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    fn restarted(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self::of_files(self.waiting.as_slice().into(), self.has_alpha, &self.memory)))
    }
}

/// A file whose errors and warnings name it.
struct OpenFile {
    path: PathBuf,
    file: PictureFile,
}

impl OpenFile {
    fn open(path: &Path, memory: &Memory) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            file: PictureFile::open(path, memory).with_context(|| cannot_read(path))?,
        })
    }

    fn next(&mut self, corrector: &mut Corrector) -> Result<Option<Picture>> {
        let frame = self.file.frames.next().transpose().with_context(|| cannot_read(&self.path))?;
        Ok(frame.map(|frame| corrector.correct(frame.pixels, &self.file.metadata, &self.path)))
    }
}

/// The seconds that each of a file's frames lasts, and whether any may not be opaque. The rate depends
/// on all of the delays, so an animation is decoded once here, ahead of its turn. A fault counts as one
/// more frame, and is reported when that frame is used.
fn survey(path: &Path, memory: &Memory) -> (Vec<f64>, bool) {
    let still = DEFAULT_FPS.recip();
    let file = path.is_file().then(|| PictureFile::open(path, memory).ok()).flatten();
    let mut has_alpha = file.as_ref().is_some_and(|file| file.has_alpha && !file.is_animated);
    let mut delays = Vec::new();
    for frame in file.filter(|file| file.is_animated).into_iter().flat_map(|file| file.frames) {
        delays.push(frame.as_ref().map_or(Some(still), |frame| frame.delay));
        let Ok(frame) = frame else { break };
        has_alpha = has_alpha || frame.pixels.into_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX);
    }
    let delays = match delays[..] {
        [] | [None] => vec![still],
        // Browsers show a frame that has no delay for a tenth of a second.
        _ => delays.into_iter().map(|delay| delay.unwrap_or(0.1)).collect(),
    };
    (delays, has_alpha)
}

/// A folder's frames. They are of one format, so that a thumbnail or an earlier result is left out.
fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        // macOS leaves a hidden ._1.png beside 1.png on some disks and in archives.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        paths.extend(Some(entry.path()).filter(|path| !is_hidden && !path.is_dir()));
    }
    let present: HashSet<_> = paths.iter().filter_map(|path| Format::of_name(path)).collect();
    let mut formats =
        [Format::Png, Format::Jpeg, Format::WebP].into_iter().filter(|it| present.contains(it));
    let Some(chosen) = formats.next() else { return Ok(Vec::new()) };
    for other in formats {
        warning(&format!("skipped the {other} files in {}: it has {chosen}s", folder.display()));
    }
    paths.retain(|path| Format::of_name(path) == Some(chosen));
    sort_naturally(&mut paths);
    Ok(paths)
}

fn sort_naturally(paths: &mut [PathBuf]) {
    paths.sort_by(|a, b| compare_str(a.to_string_lossy(), b.to_string_lossy()).then(a.cmp(b)));
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
