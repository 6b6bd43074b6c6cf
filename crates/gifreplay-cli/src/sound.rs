//! An MP4's sound: a WAV file, or the input video's own.

use std::{
    fs::File,
    io::{BufReader, ErrorKind},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use gifreplay::{Clip, ClipBuilder, Frame, SoundReader};
use hound::{SampleFormat, WavReader};

use crate::{args::CommonArgs, input::VideoSound, report::warning};

/// Sound that starts with the input. It is read after the frames, when the part to keep is known.
pub struct Soundtrack {
    source: SoundSource,
    /// `--start` and `--speed`.
    start: Duration,
    speed: f64,
}

enum SoundSource {
    Wav(PathBuf),
    Video(VideoSound),
}

pub struct Samples {
    pub interleaved: Vec<f32>,
    pub rate: u32,
    pub channels: u16,
}

/// Refuses a WAV file that cannot be used, before any input is read and lost.
pub fn check(args: &CommonArgs) -> Result<()> {
    let Some(track) = Soundtrack::choose(args, None) else { return Ok(()) };
    track.for_stream(Duration::ZERO).map(drop)
}

impl Soundtrack {
    /// The sound that the flags ask for, given the input's `own`.
    pub fn choose(args: &CommonArgs, own: Option<VideoSound>) -> Option<Self> {
        let source = match &args.input.audio {
            _ if !args.output.has_sound() => return None,
            Some(path) if path.as_os_str() == "none" => return None,
            Some(path) => SoundSource::Wav(path.clone()),
            // At another rate, the frames would drift away from it.
            None => SoundSource::Video(own.filter(|_| args.input.input_fps.is_none())?),
        };
        Some(Self {
            source,
            start: args.timing.start.unwrap_or_default(),
            speed: args.timing.speed,
        })
    }

    /// Gives its sound to a clip that is already at its speed, and begins `origin` after `--start`.
    pub fn add_to(&self, clip: &Clip, origin: Duration) -> Result<Clip> {
        let clip = clip.with_speed(self.speed.recip())?;
        let (start, length) = (self.start.saturating_add(origin), clip.duration());
        let (path, samples) = match &self.source {
            SoundSource::Wav(path) => (path, read_wav(path, start, length)),
            SoundSource::Video(video) => (&video.path, video.read(start, length)),
        };
        let with_sound = samples
            .and_then(|it| Ok(clip.with_sound(&it.interleaved, it.rate, it.channels)?))
            .with_context(|| format!("cannot read the sound of {}", path.display()))?;
        Ok(with_sound.with_speed(self.speed)?)
    }

    /// The same for frames that went straight to the file, and play for `duration`.
    pub fn for_stream(&self, duration: Duration) -> Result<Option<SoundReader>> {
        let mut blank = ClipBuilder::default();
        blank.push(Frame::rgb(&[0; 3], 1, 1)?, duration)?;
        Ok(self.add_to(&blank.finish(1.0)?, Duration::ZERO)?.sound())
    }
}

fn read_wav(path: &Path, start: Duration, length: Duration) -> Result<Samples> {
    // A pipe could not be read twice, and opening it would wait for a writer.
    ensure!(path.metadata()?.is_file(), "it is not an ordinary file");
    let mut wav = WavReader::new(BufReader::new(File::open(path)?))
        .context("--audio takes a WAV file of 8 to 32 bits")?;
    let spec = wav.spec();
    let frames_in = |time: Duration| (time.as_secs_f64() * f64::from(spec.sample_rate)).round();
    wav.seek((frames_in(start) as u32).min(wav.duration()))?;

    let full_scale = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
    let samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match spec.sample_format {
        SampleFormat::Float => Box::new(wav.into_samples()),
        SampleFormat::Int => {
            Box::new(wav.into_samples::<i32>().map(|it| Ok(it? as f32 / full_scale)))
        }
    };
    // One more, so that even no length tries the file's kind of sample.
    let wanted =
        (frames_in(length) as usize).saturating_add(1).saturating_mul(spec.channels.into());
    let mut interleaved = Vec::new();
    for sample in samples.take(wanted) {
        match sample {
            Ok(sample) => interleaved.push(sample),
            // This is how the reader reports a file that is shorter than its header says.
            Err(hound::Error::IoError(error)) if error.kind() == ErrorKind::Other => {
                if !length.is_zero() {
                    warning(&format!("{} is cut short, and the rest is silent", path.display()));
                }
                break;
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(Samples { interleaved, rate: spec.sample_rate, channels: spec.channels })
}
