//! Writes one GIF from frames as they come, holding only a few.
//!
//! A frame first *waits* until the next few are known, since they show which of its pixels will last.
//! It is then *started* on the workers, and written once it and all before it are coded.

use std::{collections::VecDeque, io::Write, sync::Arc, time::Duration};

use super::{
    GifOptions, Loop, Summary,
    comment::Comment,
    compositor::Compositor,
    probe::loss_pays,
    quality::Quality,
    timing::{self, Clock, MIN_DELAY},
    workers::{Coded, Workers},
};
use crate::{
    error::{Error, Result},
    frame::{Frame, Image},
    gif::{
        blocks::{self, Picture},
        image::{LOOKAHEAD, Sequence, Showing, Source, idle_picture},
    },
};

/// The header is held back for at most this many frames and pixels, so that the global table can still
/// gain colours. Bytes are no measure: when they are known depends on the number of threads.
const GROWING_FRAMES: usize = 48;
const GROWING_PIXELS: usize = 12_000_000;

/// A frame that the game holds may get up to this many more images, to repair glaring errors.
const MAX_REPAIRS: usize = 2;
/// Each of those comes after this many frames of the game, so the frame keeps the game's own timing.
const FRAMES_A_REPAIR: usize = 2;

/// A frame, and the identical ones after it.
struct Waiting {
    source: Arc<Source>,
    frames: usize,
    delay: u64,
    /// The part of the delay that comes before each possible repair.
    repair_times: [u64; MAX_REPAIRS],
}

/// A frame's images, with their delays, on their way through the workers.
struct Started {
    images: Vec<(Coded, u64)>,
    source: Arc<Source>,
}

pub struct Stream {
    sequence: Sequence,
    /// Whether pixel art stays exact where loss would not pay. A size cap decides that for itself.
    may_stay_exact: bool,
    quality: Option<f32>,
    /// The sum of each image's quality times its delay.
    quality_time: u64,
    looping: Loop,
    comment: Comment,
    compositor: Compositor,
    clock: Clock,
    waiting: VecDeque<Waiting>,
    coding: VecDeque<Started>,
    /// How many more images may be started only to repair a held frame.
    pub repairs_allowed: usize,
    /// If this is set, it gains the delay and the bytes of each frame that is written, with its repairs.
    pub frame_sizes: Option<Vec<(u64, usize)>>,
    /// For how many more frames the global table may grow.
    growing: usize,
    workers: Workers,
    /// Memory from a frame that is done with.
    spare: Option<Image>,
    /// Bytes on their way to the writer.
    bytes: Vec<u8>,
    summary: Summary,
}

impl Stream {
    /// The options' size cap is not this type's concern.
    pub fn new(options: &GifOptions, quality: Quality) -> Result<Self> {
        Ok(Self {
            sequence: Sequence::new(quality.tuning(options)),
            may_stay_exact: !matches!(quality, Quality::PixelArt(_)),
            quality: quality.value(options),
            quality_time: 0,
            looping: options.looping,
            comment: Comment::new(&options.comment, &options.variables)?,
            compositor: Compositor::new(options),
            clock: Clock::default(),
            waiting: VecDeque::new(),
            coding: VecDeque::new(),
            repairs_allowed: usize::MAX,
            frame_sizes: None,
            growing: 0,
            workers: Workers::new(options.threads)?,
            spare: None,
            bytes: Vec::new(),
            summary: Summary::default(),
        })
    }

    pub fn push(
        &mut self,
        frame: Frame<'_>,
        duration: Duration,
        out: &mut dyn Write,
    ) -> Result<()> {
        let Some(delay) = self.clock.advance(duration)? else { return Ok(()) };
        let image = self.compositor.picture(frame, self.spare.take().unwrap_or(Image::empty()))?;
        (self.summary.width, self.summary.height) = (image.width, image.height);
        self.summary.shown += 1;
        let pixels = image.pixels.len();
        match Source::new(image, self.waiting.back().map(|last| &last.source)) {
            Ok(source) => self.waiting.push_back(Waiting {
                source,
                frames: 0,
                delay: 0,
                repair_times: [0; MAX_REPAIRS],
            }),
            Err(repeat) => self.spare = Some(repeat),
        }
        if let Some(last) = self.waiting.back_mut() {
            last.delay += delay;
            last.repair_times
                .iter_mut()
                .skip(last.frames / FRAMES_A_REPAIR)
                .for_each(|time| *time = last.delay);
            last.frames += 1;
        }
        if self.waiting.len() > LOOKAHEAD {
            self.start_next()?;
        }
        self.write_until(self.workers.depth(pixels), out)
    }

    pub fn finish(&mut self, out: &mut dyn Write) -> Result<Summary> {
        if self.waiting.is_empty() {
            return Err(Error::EmptyClip);
        }
        if self.clock.is_ahead() {
            self.give_back_a_centisecond();
        }
        if self.sequence.global_table().is_none()
            && self.waiting.len() == 1
            && let Some(only) = self.waiting.back_mut()
            && let Some(source) = Arc::get_mut(&mut only.source)
        {
            source.drop_needless_alpha();
        }
        while !self.waiting.is_empty() {
            self.start_next()?;
        }
        self.write_until(1, out)?;
        let last = self.wait_for_oldest()?;
        if self.comment.needs_totals() {
            // Before the last image rather than after it, where some readers no longer look.
            blocks::write_comment(&mut self.bytes, &self.comment.text(&self.summary));
        }
        self.write_images(last);
        self.bytes.push(blocks::TRAILER);
        self.write_bytes(out)?;
        out.flush()?;
        let mean_quality = (self.quality_time / self.summary.centiseconds().max(1)) as u8;
        Ok(Summary { quality: self.quality.and(Some(mean_quality)), ..self.summary })
    }

    /// The time of the frames that have been started.
    pub fn time_coded(&self) -> Duration {
        self.summary.duration()
    }

    /// The size of the file up to [`Self::time_coded`].
    pub fn bytes_so_far(&mut self, out: &mut dyn Write) -> Result<u64> {
        self.write_until(0, out)?;
        Ok(self.summary.bytes + self.bytes.len() as u64)
    }

    /// For the images not yet started.
    pub fn set_quality(&mut self, quality: Quality) {
        if let Quality::TrueColour(value) | Quality::PixelArt(value) = quality {
            self.quality = Some(value);
            self.sequence.tuning.set_quality(self.quality);
        }
    }

    /// The shortest delay made the file longer than its input, so a delay that can spare it is cut.
    fn give_back_a_centisecond(&mut self) {
        if let Some(spare) = self.waiting.iter_mut().rfind(|frame| frame.delay > MIN_DELAY) {
            spare.delay -= 1;
        } else if let [.., before, _] = self.waiting.make_contiguous() {
            before.delay += MIN_DELAY - 1;
            self.waiting.pop_back();
            self.summary.shown -= 1;
        }
    }

    fn start_next(&mut self) -> Result<()> {
        let sources: Vec<_> = self.waiting.iter().map(|frame| Arc::clone(&frame.source)).collect();
        let Some(Waiting { source, frames, delay, repair_times }) = self.waiting.pop_front() else {
            return Ok(());
        };
        let is_first = self.sequence.global_table().is_none();
        let tuning = &mut self.sequence.tuning;
        if is_first && self.may_stay_exact && !tuning.keeps_exact && source.has_few_colours() {
            tuning.keeps_exact = !loss_pays(&mut self.workers, *tuning, &sources)?;
        }
        let is_held = frames >= (MAX_REPAIRS + 1) * FRAMES_A_REPAIR && !tuning.is_exact(&source);
        let repairs = if is_held { MAX_REPAIRS.min(self.repairs_allowed) } else { 0 };
        self.repairs_allowed -= repairs;
        if self.growing > 0 {
            self.grow_global_table(&source);
        }

        let (mut images, mut start) = (Vec::new(), 0);
        for (n, &end) in repair_times[..repairs].iter().chain([&delay]).enumerate() {
            let showing = Showing { centiseconds: delay - start, frames, is_repeated: n < repairs };
            let job =
                self.sequence.next(&source, showing, &sources[1..], &mut self.workers.scratch);
            images.push((self.workers.start(job), end - start));
            start = end;
        }
        if is_first {
            self.begin_file(source.image.pixels.len());
        }
        self.coding.push_back(Started { images, source });
        self.summary.microseconds += delay * 10_000;
        self.quality_time += self.quality.unwrap_or_default() as u64 * delay;
        Ok(())
    }

    fn grow_global_table(&mut self, frame: &Source) {
        self.sequence.grow_global_table(frame);
        if let Some(global) = self.sequence.global_table() {
            blocks::rewrite_global_table(&mut self.bytes, global.palette.colours());
            self.growing = if global.has_room() { self.growing - 1 } else { 0 };
        }
    }

    fn begin_file(&mut self, pixels: usize) {
        let Some(global) = self.sequence.global_table() else { return };
        if global.has_room() {
            self.growing = GROWING_FRAMES.min(GROWING_PIXELS / pixels);
        }
        let (width, height) = (self.summary.width as u16, self.summary.height as u16);
        blocks::write_header(
            &mut self.bytes,
            width,
            height,
            global.palette.colours(),
            global.index_bits,
        );
        match self.looping {
            Loop::Forever => blocks::write_loop(&mut self.bytes, 0),
            Loop::Times(plays @ 2..) => blocks::write_loop(&mut self.bytes, plays - 1),
            Loop::Once | Loop::Times(_) => {}
        }
        if !self.comment.needs_totals() {
            blocks::write_comment(&mut self.bytes, &self.comment.text(&self.summary));
        }
    }

    /// Waits for frames and writes them, until only `left` are being coded.
    fn write_until(&mut self, left: usize, out: &mut dyn Write) -> Result<()> {
        while self.coding.len() > left {
            let images = self.wait_for_oldest()?;
            self.write_images(images);
            if self.growing == 0 {
                self.write_bytes(out)?;
            }
        }
        Ok(())
    }

    /// The images of the first frame that is being coded, without the repairs that found nothing to do.
    fn wait_for_oldest(&mut self) -> Result<Vec<(Picture, u64)>> {
        let Some(Started { images: coded, source }) = self.coding.pop_front() else {
            return Ok(Vec::new());
        };
        let mut images: Vec<(Picture, u64)> = Vec::new();
        for (coded, delay) in coded {
            match (coded.wait()?, images.last_mut()) {
                (picture, Some((_, longer))) if picture.is_idle => *longer += delay,
                (picture, _) => images.push((picture, delay)),
            }
        }
        self.spare = Arc::into_inner(source).map(|source| source.image);
        self.summary.frames +=
            images.iter().map(|(_, delay)| timing::split(*delay).len()).sum::<usize>();
        Ok(images)
    }

    fn write_images(&mut self, images: Vec<(Picture, u64)>) {
        let index_bits = self.sequence.global_table().map_or(8, |global| global.index_bits);
        let (whole_delay, start) = (images.iter().map(|(_, delay)| delay).sum(), self.bytes.len());
        for (mut picture, delay) in images {
            // A delay that is too long for one image goes on in images that change nothing. Only the
            // last may be erased, and it must cover the picture to do that.
            let (parts, is_erased) = (timing::split(delay), picture.is_erased);
            let last = parts.len() - 1;
            for (part, delay) in parts.enumerate() {
                picture.is_erased = is_erased && part == last;
                if part == 0 || picture.is_erased {
                    blocks::write_picture(&mut self.bytes, &picture, delay);
                } else {
                    blocks::write_picture(&mut self.bytes, &idle_picture(index_bits), delay);
                }
            }
        }
        if let Some(sizes) = &mut self.frame_sizes {
            sizes.push((whole_delay, self.bytes.len() - start));
        }
    }

    fn write_bytes(&mut self, out: &mut dyn Write) -> Result<()> {
        out.write_all(&self.bytes)?;
        self.summary.bytes += self.bytes.len() as u64;
        self.bytes.clear();
        Ok(())
    }
}
