//! A recording as Motion-JPEG.

mod container;
mod header;

use std::{io, path::PathBuf};

use gifreplay::{Destination, Image, PendingFile};
use rusty_jpeg::encode::{ColorType, Encoder, SamplingFactor};

use self::{container::Container, header::Video};
use crate::{Error, Result, Sink, Take, job::Jobs};

/// A plain AVI cannot pass 4 GB, and many readers stop at 1 GiB.
const SEGMENT_BYTES: u64 = 1 << 30;

/// Writes a Motion-JPEG AVI, which players and editors open, with no ffmpeg.
///
/// Past 1 GiB the file goes on in OpenDML (AVI 2.0) segments, up to 1 TiB.
#[derive(Debug)]
pub struct AviSink {
    container: Container<PendingFile>,
    quality: u8,
    size: (u32, u32),
    jobs: Jobs<Vec<u8>>,
}

impl AviSink {
    /// Starts the file.
    pub fn new(destination: impl Into<Destination>) -> Result<Self> {
        Self::with_segments(destination.into(), SEGMENT_BYTES)
    }

    fn with_segments(destination: Destination, segment_bytes: u64) -> Result<Self> {
        let container = Container::new(PendingFile::create(destination)?, segment_bytes)?;
        Ok(Self { container, quality: 90, size: (0, 0), jobs: Jobs::new() })
    }

    /// Sets the JPEG quality, from 1 to 100. The default is 90.
    pub fn quality(self, quality: u8) -> Result<Self> {
        if !(1..=100).contains(&quality) {
            return Err(Error::invalid("quality", format!("{quality} is not from 1 to 100")));
        }
        Ok(Self { quality, ..self })
    }

    fn add(&mut self, jpeg: &[u8]) -> Result<()> {
        Ok(self.container.add(jpeg)?)
    }
}

impl Sink for AviSink {
    fn write(&mut self, image: &Image, _: &Take) -> Result<()> {
        self.size = (image.width(), image.height());
        let (image, quality) = (image.clone(), self.quality);
        let job = move || Ok(jpeg(&image, quality)?);
        self.jobs.start(job)?.map_or(Ok(()), |oldest| self.add(&oldest))
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        while let Some(jpeg) = self.jobs.wait_for_oldest()? {
            self.add(&jpeg)?;
        }
        let video = Video { size: self.size, rate: take.rate() };
        let file = self.container.finish(video)?;
        Ok(Some(file.commit()?))
    }
}

fn jpeg(image: &Image, quality: u8) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, quality);
    // Some Motion-JPEG decoders refuse 4:4:4, which the encoder would choose at a high quality.
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    let (width, height) = (image.width() as u16, image.height() as u16);
    encoder.encode(image.rgba(), width, height, ColorType::Rgba).map_err(io::Error::other)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::{fs, process::Command};

    use gifreplay::Frame;

    use super::*;
    use crate::Recording;

    #[test]
    fn a_file_of_many_segments_plays_and_seeks() -> Result<()> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("long.avi");
        let sink = AviSink::with_segments((&path).into(), 25_000)?;
        let mut recording = Recording::builder().fps(50.0).start(sink)?;
        for grey in 0..250 {
            recording.push(Frame::rgb(&[grey; 16 * 16 * 3], 16, 16)?)?;
        }
        recording.finish().wait()?;
        let bytes = fs::read(&path).unwrap();
        assert!(bytes.windows(4).filter(|word| word == b"AVIX").count() >= 5);

        for (seconds, first) in [("0", 0), ("4", 200)] {
            let mut ffmpeg = Command::new("ffmpeg");
            ffmpeg.args(["-v", "error", "-ss", seconds, "-i"]).arg(&path);
            let output =
                ffmpeg.args(["-f", "rawvideo", "-"]).output().expect("ffmpeg is installed");
            assert_eq!(String::from_utf8_lossy(&output.stderr), "");
            let greys: Vec<u8> = output.stdout.into_iter().step_by(16 * 16 * 3 / 2).collect();
            assert_eq!(greys.len(), 250 - usize::from(first));
            assert!(greys.iter().zip(first..).all(|(grey, wanted)| grey.abs_diff(wanted) <= 1));
        }
        Ok(())
    }
}
