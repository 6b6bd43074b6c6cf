//! Writes one GIF from frames as they come, holding only a few.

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
        blocks,
        image::{Chain, GlobalTable, Source, Window},
    },
};

/// The header is held back for at most this many frames and pixels, so that the global table can still
/// gain colours. Bytes are no measure: when they are known depends on the number of threads.
const GROWING_FRAMES: usize = 48;
const GROWING_PIXELS: usize = 12_000_000;

/// An image on its way.
struct Started {
    coded: Coded,
    delay: u64,
    /// The frame before, which nothing needs once this image is done.
    before: Option<Arc<Source>>,
}

pub struct Stream {
    chain: Chain,
    /// Whether pixel art stays exact where loss would not pay. A size cap decides that for itself.
    may_stay_exact: bool,
    quality: Option<f32>,
    /// The sum of each image's quality times its delay.
    quality_time: u64,
    looping: Loop,
    comment: Comment,
    compositor: Compositor,
    clock: Clock,
    /// Frames with their delays, which wait until the frames after them are known.
    waiting: VecDeque<(Arc<Source>, u64)>,
    coding: VecDeque<Started>,
    global: Option<Arc<GlobalTable>>,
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
            chain: Chain::new(quality.tuning(options)),
            may_stay_exact: !matches!(quality, Quality::PixelArt(_)),
            quality: quality.value(options),
            quality_time: 0,
            looping: options.looping,
            comment: Comment::new(&options.comment, &options.variables)?,
            compositor: Compositor::new(options),
            clock: Clock::default(),
            waiting: VecDeque::new(),
            coding: VecDeque::new(),
            global: None,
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
        match Source::new(image, self.waiting.back().map(|(last, _)| last)) {
            Ok(source) => self.waiting.push_back((source, delay)),
            Err(repeat) => {
                self.spare = Some(repeat);
                if let Some((_, held)) = self.waiting.back_mut() {
                    *held += delay;
                }
            }
        }
        if self.waiting.len() > self.chain.tuning.lookahead {
            self.start_next()?;
        }
        self.write_until(self.workers.depth(), out)
    }

    pub fn finish(&mut self, out: &mut dyn Write) -> Result<Summary> {
        if self.waiting.is_empty() {
            return Err(Error::EmptyClip);
        }
        if self.clock.is_ahead() {
            self.give_back_a_centisecond();
        }
        while !self.waiting.is_empty() {
            self.start_next()?;
        }
        if self.comment.needs_totals() {
            // Before the last image rather than after it, where some readers no longer look.
            self.write_until(1, out)?;
            blocks::write_comment(&mut self.bytes, &self.comment.text(&self.summary));
        }
        self.write_until(0, out)?;
        self.bytes.push(blocks::TRAILER);
        self.write_bytes(out)?;
        out.flush()?;
        let mean_quality = (self.quality_time / self.summary.centiseconds.max(1)) as u8;
        Ok(Summary { quality: self.quality.and(Some(mean_quality)), ..self.summary })
    }

    pub fn time_coded(&self) -> Duration {
        Duration::from_millis(self.summary.centiseconds * 10)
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
            self.chain.tuning.set_quality(self.quality);
        }
    }

    fn give_back_a_centisecond(&mut self) {
        if let Some((_, delay)) = self.waiting.iter_mut().rfind(|(_, delay)| *delay > MIN_DELAY) {
            *delay -= 1;
        } else if let [.., (_, before), _] = self.waiting.make_contiguous() {
            *before += MIN_DELAY - 1;
            self.waiting.pop_back();
            self.summary.shown -= 1;
        }
    }

    fn start_next(&mut self) -> Result<()> {
        let tuning = &mut self.chain.tuning;
        let first = self.waiting.front().filter(|_| self.global.is_none() && self.may_stay_exact);
        if !tuning.keeps_exact && first.is_some_and(|(frame, _)| frame.has_few_colours()) {
            let opening: Vec<_> = self.waiting.iter().map(|(frame, _)| Arc::clone(frame)).collect();
            tuning.keeps_exact = !loss_pays(&mut self.workers, *tuning, &opening)?;
        }
        let Some((frame, delay)) = self.waiting.pop_front() else { return Ok(()) };
        let window = self.chain.window(frame, delay, self.waiting.iter().map(|(frame, _)| frame));
        let global = self.global_table(&window);
        let before = window.before.clone();
        let coded = self.workers.start(self.chain.job(window, global));
        self.coding.push_back(Started { coded, delay, before });
        self.summary.frames += timing::split(delay).len();
        self.summary.centiseconds += delay;
        self.quality_time += self.quality.unwrap_or_default() as u64 * delay;
        Ok(())
    }

    fn global_table(&mut self, window: &Window) -> Arc<GlobalTable> {
        let Some(global) = &mut self.global else { return self.begin_file(window) };
        if self.growing > 0 {
            if let Some(grown) = global.grown(&window.frame, &self.chain.tuning) {
                blocks::rewrite_global_table(&mut self.bytes, grown.palette.colours());
                *global = Arc::new(grown);
            }
            self.growing = if global.has_room() { self.growing - 1 } else { 0 };
        }
        Arc::clone(global)
    }

    fn begin_file(&mut self, window: &Window) -> Arc<GlobalTable> {
        let global =
            Arc::new(GlobalTable::new(window, &self.chain.tuning, &mut self.workers.scratch));
        if global.has_room() {
            self.growing = GROWING_FRAMES.min(GROWING_PIXELS / window.frame.image.pixels.len());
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
        Arc::clone(self.global.insert(global))
    }

    /// Waits for images and writes them, until only `left` are being coded.
    fn write_until(&mut self, left: usize, out: &mut dyn Write) -> Result<()> {
        while self.coding.len() > left
            && let Some(Started { coded, delay, before }) = self.coding.pop_front()
        {
            let mut picture = coded.wait()?;
            self.spare = before.and_then(Arc::into_inner).map(|source| source.image);
            for (part, delay) in timing::split(delay).enumerate() {
                if let (1, Some(global)) = (part, &self.global) {
                    picture = global.idle_picture(&mut self.workers.scratch);
                }
                blocks::write_picture(&mut self.bytes, &picture, delay);
            }
            if self.growing == 0 {
                self.write_bytes(out)?;
            }
        }
        Ok(())
    }

    fn write_bytes(&mut self, out: &mut dyn Write) -> Result<()> {
        out.write_all(&self.bytes)?;
        self.summary.bytes += self.bytes.len() as u64;
        self.bytes.clear();
        Ok(())
    }
}
