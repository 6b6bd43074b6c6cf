//! PNG files in a folder.

use std::path::{Path, PathBuf};

use gifreplay::{Frame, Image, PendingFile, Watermark, safe_file_name, task::Task};
use png::Compression;

use super::{Poster, backlog};
use crate::{Error, Result, png_file::RgbImage};

/// Saves screenshots and posters as PNG files, off the game's thread.
///
/// A file appears whole or not at all, and never replaces another: `screenshot.png`, then
/// `screenshot_001.png`. The default folder is `screenshots`, in the working folder.
///
/// One thread writes them in turn. A save returns at once, unless 128 MB of pictures are still
/// waiting, and then it waits for room.
#[derive(Clone, Debug)]
pub struct Screenshots {
    folder: PathBuf,
    name: Option<String>,
    watermark: Option<Watermark>,
}

impl Default for Screenshots {
    fn default() -> Self {
        Self::new("screenshots")
    }
}

impl Screenshots {
    /// Saves into `folder`, which is made when it is first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), name: None, watermark: None }
    }

    /// Names the files, in place of `screenshot` and `poster`. `.png` is added, and a character
    /// that some system does not allow in a file's name becomes `_`.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Draws a watermark on each picture. A poster gets one, on the whole.
    #[must_use]
    pub fn watermark(self, watermark: Watermark) -> Self {
        Self { watermark: Some(watermark), ..self }
    }

    /// Where the files go.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Copies the frame, and saves it in the background.
    pub fn save(&self, frame: Frame<'_>) -> SavingScreenshot {
        backlog::add(frame.width() as usize * frame.height() as usize * 4, || {
            let image = frame.to_image();
            self.writer("screenshot", move || Ok(image))
        })
    }

    /// Stitches and saves a poster, in the background.
    pub fn save_poster(&self, poster: Poster) -> SavingScreenshot {
        backlog::add(poster.bytes(), || self.writer("poster", move || poster.stitch()))
    }

    fn writer<P: FnOnce() -> Result<Image>>(
        &self,
        usual_name: &str,
        picture: P,
    ) -> impl FnOnce() -> Result<PathBuf> + use<P> {
        let name = self.name.as_deref().map(|name| name.strip_suffix(".png").unwrap_or(name));
        let name = name.filter(|name| !name.trim().is_empty()).unwrap_or(usual_name);
        let path = self.folder.join(format!("{}.png", safe_file_name(name)));
        let watermark = self.watermark.clone();
        move || {
            let mut image = picture()?;
            if let Some(watermark) = watermark {
                watermark.apply(&mut image)?;
            }
            let mut file = PendingFile::create(&path)?;
            let written = RgbImage::new(&image).write_png(&mut file, Compression::Balanced);
            written.map_err(Error::saving(&path))?;
            Ok(file.commit()?)
        }
    }
}

/// A screenshot or a poster on its way to a file. If this is dropped the save goes on, and the
/// program's `exit` waits for it.
pub type SavingScreenshot = Task<PathBuf, Error>;
