//! Which of the input's frames are used, and when each one starts.

use std::{mem, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use gifreplay::{Alpha, Blender, Frame, MAX_GIF_FPS, Resampler, adapter::even_rate};

use crate::{
    args::OutputKind,
    args::{CommonArgs, PictureArgs},
    input::{Input, Memory, SoundTracks},
    picture,
    progress::Progress,
};

/// Times closer than this, in seconds, differ only by rounding.
const ROUNDING: f64 = 1e-6;
/// `--speed` raises a video's rate no further than this, which every screen and site takes.
const SPED_UP_FPS: f64 = 60.0;

/// The input between `--start` and `--end`, cropped, at no more than a given rate. Its times count
/// from `--start`.
pub struct PacedInput {
    input: Input,
    picture: PictureArgs,
    start: f64,
    end: f64,
    fps: f64,
    /// `None` if every frame is shown.
    resampler: Option<Resampler>,
    /// With `--blend`, the frames that are being averaged, and when their average starts.
    blend: Option<(Blender, Duration)>,
    memory: Memory,
}

/// One frame of the input, or an average of several.
pub struct Paced<'a> {
    /// The picture and when it starts, or `None` if the lower rate leaves it out.
    pub shown: Option<(Frame<'a>, Duration)>,
    /// How far the input has now been passed on.
    pub end: Duration,
}

type Take<'a> = &'a mut dyn FnMut(Paced<'_>) -> Result<()>;

impl PacedInput {
    /// If `--fps` gives no rate, the output's is the one near `usual_fps` that divides the input's.
    pub fn open(args: &CommonArgs, usual_fps: f64) -> Result<Self> {
        let (timing, memory) = (args.timing, Memory::new(args.gif.max_memory));
        let (picture, input) = (args.picture, Input::open(&args.input, &memory)?);
        if let (Some(choice), None) = (&args.input.audio_track, &args.input.audio) {
            input
                .sound()
                .context("--audio-track is given, but the input has no sound")?
                .choose(Some(choice))?;
        }
        let is_gif = args.output.kind() == OutputKind::Gif;
        let start = timing.start.unwrap_or_default().as_secs_f64();
        let end = timing.end.map_or(f64::INFINITY, |end| end.as_secs_f64());
        ensure!(end > start + ROUNDING, "--end ({end} s) must be after --start ({start} s)");
        let mut even_fps = even_rate(input.fps() * timing.speed, usual_fps);
        if timing.speed > 1.0 && !is_gif {
            // Every nth frame, since any other rate would judder.
            even_fps /= (even_fps / SPED_UP_FPS - ROUNDING).ceil();
        }
        let mut output_fps = timing.fps.unwrap_or(even_fps);
        if timing.blend && is_gif {
            // A GIF would drop the frames above this rate.
            output_fps = output_fps.min(MAX_GIF_FPS);
        }
        let fps = input.fps().min(output_fps / timing.speed);
        let resampler = (fps < input.fps() - ROUNDING).then(|| Resampler::new(fps));
        let blend = (timing.blend && resampler.is_some()).then(Default::default);
        let mut paced = Self { input, picture, start, end, fps, resampler, blend, memory };
        if picture.alpha.is_none() && paced.input.has_alpha() {
            paced.picture.alpha = match is_gif {
                true => paced.may_have_clear_pixels().then_some(Alpha::Keep),
                false => Some(Alpha::Over([0; 3])),
            };
        }
        Ok(paced)
    }

    /// Looks ahead, since a GIF is transparent or not from its first frame on. Most screenshots have an
    /// alpha channel that is opaque, and keeping that would cost a colour.
    fn may_have_clear_pixels(&self) -> bool {
        let Some(mut ahead) = self.input.restarted() else { return true };
        ahead.seek(self.start);
        let mut search = || {
            while ahead.span().end + ROUNDING < self.end && ahead.advance()? {
                let is_used = ahead.span().end > self.start + ROUNDING;
                if is_used && picture::has_clear_pixels(self.picture.cropped(ahead.frame()?)?) {
                    return Ok(true);
                }
            }
            anyhow::Ok(false)
        };
        // A fault is reported when its frame is used, which it may never be.
        search().unwrap_or(true)
    }

    pub fn memory(&self) -> Memory {
        self.memory.clone()
    }

    /// The rate of the frames that are shown.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// Whether a frame that is shown may last past its own end, over frames that are not.
    pub fn drops_frames(&self) -> bool {
        self.resampler.is_some() && self.blend.is_none()
    }

    pub fn sound(&self) -> Option<SoundTracks> {
        self.input.sound()
    }

    pub fn is_pipe(&self) -> bool {
        self.input.is_pipe()
    }

    /// Hands each frame to `take`, to the end of the input. It is an error if there is none.
    pub fn for_each(
        mut self,
        progress: &Progress,
        mut take: impl FnMut(Paced<'_>) -> Result<()>,
    ) -> Result<()> {
        self.input.seek(self.start);
        let before_end = (self.end * self.input.fps()).ceil() as u64;
        progress.count_frames(self.input.frame_count().map(|count| count.min(before_end)));
        let (mut frames_read, mut from) = (0, Duration::ZERO);
        while self.input.span().end + ROUNDING < self.end && self.input.advance()? {
            frames_read += 1;
            progress.set(self.input.frame_number());
            let to = self.input.span().end.min(self.end) - self.start;
            if to > ROUNDING {
                let to = Duration::try_from_secs_f64(to)?.max(from);
                self.pace(from, to, &mut take)?;
                from = to;
            }
        }
        if let Some((blender, since)) = &mut self.blend {
            pass_on(blender, *since, from, &mut take)?;
        }
        let (start, position) = (self.start, self.input.span().end);
        match frames_read {
            _ if !from.is_zero() => Ok(()),
            0 => bail!("the input has no frames"),
            _ => bail!("--start or --still ({start} s) is past the input's end ({position} s)"),
        }
    }

    /// Takes the current frame, which lasts from `from` to `end`.
    fn pace(&mut self, from: Duration, end: Duration, take: Take<'_>) -> Result<()> {
        let start = self.resampler.as_mut().map_or(Some(from), |resampler| resampler.place(end));
        if start.is_none() && self.blend.is_none() {
            return take(Paced { shown: None, end });
        }
        let frame = self.picture.cropped(self.input.frame()?)?;
        let Some((blender, since)) = &mut self.blend else {
            return take(Paced { shown: start.map(|start| (frame, start)), end });
        };
        // A frame that a tick cuts through counts on each side for the time that it has there.
        let cut = start.map_or(end, |start| start.clamp(from, end));
        blender.add(frame, (cut - from).as_secs_f32())?;
        if let Some(start) = start {
            pass_on(blender, mem::replace(since, start), start, take)?;
            blender.add(frame, (end - cut).as_secs_f32())?;
        }
        Ok(())
    }
}

fn pass_on(blender: &mut Blender, start: Duration, end: Duration, take: Take<'_>) -> Result<()> {
    let Some(average) = blender.take() else { return Ok(()) };
    take(Paced { shown: Some((average.as_frame(), start)), end })
}
