//! A recording as numbered PNG files.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{self, Path, PathBuf},
};

use gifreplay::Image;
use png::Compression;

use crate::{Error, Result, Sink, Take, job::Jobs, png_file::RgbImage};

/// Writes `000000.png`, `000001.png` and so on, without loss, into a folder of their own.
#[derive(Debug)]
pub struct PngSink {
    folder: PathBuf,
    /// The absolute path, which survives a change of the working folder.
    target: PathBuf,
    made_folder: bool,
    frames: u64,
    jobs: Jobs<()>,
    finished: bool,
}

impl PngSink {
    /// Makes the folder. If `run` already has something in it, the frames go to `run_001`.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self> {
        let wanted = folder.as_ref();
        let (mut folder, mut number) = (wanted.to_owned(), 0);
        loop {
            let made_folder = !folder.exists();
            let target = path::absolute(&folder).map_err(Error::saving(&folder))?;
            if claim(&target).map_err(Error::saving(&folder))? {
                let jobs = Jobs::new();
                return Ok(Self { folder, target, made_folder, frames: 0, jobs, finished: false });
            }
            number += 1;
            let mut name = wanted.file_name().unwrap_or("frames".as_ref()).to_owned();
            name.push(format!("_{number:03}"));
            folder = wanted.with_file_name(name);
        }
    }
}

/// Making the first file is what takes a folder, so two recordings can never share one.
fn claim(folder: &Path) -> io::Result<bool> {
    let claimed = fs::create_dir_all(folder).and_then(|()| match fs::read_dir(folder)?.next() {
        Some(_) => Ok(false),
        None => File::create_new(frame_path(folder, 0)).map(|_| true),
    });
    claimed.or_else(|error| match error.kind() {
        ErrorKind::AlreadyExists if folder.symlink_metadata().is_ok() => Ok(false),
        _ => Err(error),
    })
}

fn frame_path(folder: &Path, frame: u64) -> PathBuf {
    folder.join(format!("{frame:06}.png"))
}

impl Sink for PngSink {
    fn write(&mut self, image: &Image, _: &Take) -> Result<()> {
        let (path, picture) = (frame_path(&self.target, self.frames), RgbImage::new(image));
        self.frames += 1;
        self.jobs.start(move || {
            let file = File::create(&path);
            file.and_then(|file| picture.write_png(file, Compression::Fast))
                .map_err(Error::saving(&path))
        })?;
        Ok(())
    }

    fn finish(mut self: Box<Self>, _: &Take) -> Result<Option<PathBuf>> {
        while self.jobs.wait_for_oldest()?.is_some() {}
        self.finished = true;
        Ok(Some(self.folder.clone()))
    }
}

impl Drop for PngSink {
    fn drop(&mut self) {
        if self.finished {
            return;
        }
        // The error that brought us here has been reported, and these would only hide it.
        while !matches!(self.jobs.wait_for_oldest(), Ok(None)) {}
        for frame in 0..self.frames.max(1) {
            _ = fs::remove_file(frame_path(&self.target, frame));
        }
        if self.made_folder {
            _ = fs::remove_dir(&self.target);
        }
    }
}
