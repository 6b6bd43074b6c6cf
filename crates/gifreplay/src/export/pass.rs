//! A *pass*: one run of a clip's segments through the crew, to write its file or to sample its size.

use std::{collections::VecDeque, io::Write, sync::Arc};

use super::{
    GifOptions, Step, Summary,
    file::GifFile,
    plan::{self, Planned},
    segment::{
        ClipSegment, Coded, Coding, Crew, Key, SegmentCache, SegmentReader, Style, thread_count,
    },
};
use crate::{
    clip::Clip,
    error::Result,
    frame::{Alpha, area},
};

/// The part of a frame's progress that comes with reading it.
const READING_SHARE: f32 = 0.3;

/// A segment that has a lane.
struct Started {
    weights: Vec<f32>,
    times: f64,
    /// Its images so far, if they are for the cache.
    for_cache: Option<(Key, Vec<Arc<Coded>>)>,
    bytes: usize,
}

pub struct Pass {
    style: Style,
    quality: Option<u8>,
    cache: Option<SegmentCache>,
    /// Each after its images, if the cache had them.
    planned: VecDeque<(Option<Vec<Arc<Coded>>>, Planned)>,
    started: VecDeque<Started>,
    /// The segments that another worker is coding, with their lanes.
    lent: Vec<(usize, ClipSegment)>,
    crew: Crew,
    /// `None` if only a sample is coded.
    file: Option<GifFile>,
    /// What the segments that have ended count for.
    bytes: f64,
    weight_ended: f32,
    /// The weight of the segments that it codes, and of all the clip's.
    pub weight: f32,
    pub whole_weight: f32,
    /// Whether the last step found nothing to do, since the segments that are left are lent.
    pub is_waiting: bool,
}

impl Pass {
    /// A pass that `may_sample` writes nothing unless it [is whole](Self::is_whole), and its summary has only the bytes.
    pub fn new(
        clip: &Clip,
        options: &GifOptions,
        mut coding: Coding,
        may_sample: bool,
    ) -> Result<Self> {
        let (size, style) = ((clip.width(), clip.height()), options.style.clone());
        let mut crew = Crew::new(thread_count(options.threads), area(size) as usize)?;
        let mut file = GifFile::new(options, size)?;
        // An image that is erased must know all that is on screen.
        let is_clear = style.alpha.map_or(clip.has_alpha(), |alpha| alpha == Alpha::Keep);
        let mut planned = plan::segments(clip, coding, &mut file.delays, !is_clear)?;
        if let Some(first) = planned.first().filter(|_| coding.is_undecided) {
            coding.try_loss_on(&first.segment.excerpt, &style, crew.scratch())?;
        }
        coding.repairs = coding.repairs.map(|in_all| in_all / planned.len() as u32);
        planned.iter_mut().for_each(|it| it.segment.coding = coding);
        let whole_weight = planned.iter().map(Planned::weight).sum();
        let is_sample = may_sample && plan::keep_sample(&mut planned);

        // All are looked up first, or the ones that this pass adds could push them out.
        let cache = options.cache.clone();
        let kept = |it: &Planned| cache.as_ref()?.get(&Key::of(&it.segment, &style));
        let planned: VecDeque<_> = planned.into_iter().map(|it| (kept(&it), it)).collect();
        Ok(Self {
            weight: planned.iter().map(|(_, it)| it.weight()).sum(),
            quality: coding.quality.map(|quality| quality as u8),
            whole_weight,
            style,
            cache,
            planned,
            started: VecDeque::new(),
            lent: Vec::new(),
            crew,
            file: (!is_sample).then_some(file),
            bytes: 0.0,
            weight_ended: 0.0,
            is_waiting: false,
        })
    }

    pub fn is_whole(&self) -> bool {
        self.file.is_some()
    }

    /// Does about a frame's work, or ends the file. Not to be called again once it has finished or failed.
    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        while self.crew.wants_lane(self.lent.len())
            && let Some((lane, segment)) = self.start_next()
        {
            self.crew.give_reader(lane, SegmentReader::new(segment, &self.style));
        }
        // Reading a frame and coding it are two tasks.
        self.is_waiting = !(self.crew.work(true)? | self.crew.work(false)?);
        while let Some(first) = self.started.front_mut() {
            if let Some(image) = self.crew.next_image() {
                first.bytes += image.picture.bytes();
                let max_bytes = self.cache.as_ref().map_or(0, |cache| cache.max_bytes);
                first.for_cache.take_if(|_| first.bytes > max_bytes);
                first.for_cache.iter_mut().for_each(|(_, kept)| kept.push(Arc::clone(&image)));
                self.file.as_mut().map_or(Ok(()), |file| file.push(image, out))?;
            } else if !self.crew.end_lane() {
                break;
            } else if let Some(ended) = self.started.pop_front() {
                self.end(ended);
            }
        }
        if !self.planned.is_empty() || !self.started.is_empty() {
            return Ok(Step::Working(self.progress()));
        }
        let sampled = Summary { bytes: self.bytes as u64, ..Summary::default() };
        let summary = self.file.as_mut().map_or(Ok(sampled), |file| file.finish(out))?;
        Ok(Step::Done(Summary { quality: self.quality, ..summary }))
    }

    /// Opens a lane for the next segment that has to be coded, and for those before it that the cache had.
    fn start_next(&mut self) -> Option<(usize, ClipSegment)> {
        loop {
            let (kept, Planned { segment, weights, times }) = self.planned.pop_front()?;
            let is_for_cache = self.cache.is_some() && kept.is_none();
            let for_cache = is_for_cache.then(|| (Key::of(&segment, &self.style), Vec::new()));
            self.started.push_back(Started { weights, times, for_cache, bytes: 0 });
            let lane = self.crew.open_lane();
            match kept {
                Some(images) => self.crew.give_images(lane, images),
                None => return Some((lane, segment)),
            }
        }
    }

    fn end(&mut self, Started { weights, times, for_cache, bytes }: Started) {
        self.bytes += bytes as f64 * times;
        self.weight_ended += weights.iter().sum::<f32>();
        self.is_waiting = false;
        if let Some((cache, (key, images))) = self.cache.as_ref().zip(for_cache) {
            cache.insert(key, images, bytes);
        }
    }

    fn progress(&self) -> f32 {
        let mut done = self.weight_ended;
        for (started, frames_done) in self.started.iter().zip(self.crew.frames_done()) {
            for (frames, share) in frames_done.into_iter().zip([READING_SHARE, 1.0 - READING_SHARE])
            {
                done += started.weights.iter().take(frames).sum::<f32>() * share;
            }
        }
        // The file has yet to be ended.
        done / self.weight * 0.99
    }
}

/// A worker that shares no memory with this one gets a segment as bytes, and gives its images back as bytes.
#[cfg(feature = "workers")]
mod lending {
    use std::sync::Arc;

    use borsh::{BorshDeserialize, BorshSerialize};

    use super::{Coded, GifOptions, Pass, Result, SegmentReader};
    use crate::{
        clip::Clip,
        error::Error,
        export::segment::{ClipSegment, Crew},
    };

    impl Pass {
        pub fn lend(&mut self) -> Result<Option<(usize, Vec<u8>)>> {
            // This worker takes the first segment, so a short clip waits for no other.
            let has_begun = !self.started.is_empty() || self.weight_ended > 0.0;
            let may_lend = has_begun && self.crew.has_room(self.lent.len() + 1);
            let Some((lane, segment)) = may_lend.then(|| self.start_next()).flatten() else {
                return Ok(None);
            };
            let mut parcel = Vec::new();
            segment.excerpt.write_excerpt(&mut parcel).map_err(damaged)?;
            let fields = (segment.has_cut, segment.own_frames, segment.coding);
            fields.serialize(&mut parcel).map_err(damaged)?;
            self.lent.push((lane, segment));
            Ok(Some((lane, parcel)))
        }

        pub fn take_back(&mut self, lane: usize, mut coded: &[u8]) {
            let Some(place) = self.lent.iter().position(|lent| lent.0 == lane) else { return };
            let (_, segment) = self.lent.swap_remove(place);
            match Vec::<Coded>::deserialize(&mut coded).ok() {
                Some(images) => {
                    self.crew.give_images(lane, images.into_iter().map(Arc::new).collect())
                }
                None => self.crew.give_reader(lane, SegmentReader::new(segment, &self.style)),
            }
            self.is_waiting = false;
        }
    }

    /// Codes a segment that [`Export::lend_segment`](crate::Export::lend_segment) gave, with that export's `options`.
    pub fn code_segment(mut parcel: &[u8], options: &GifOptions) -> Result<Vec<u8>> {
        let excerpt = Clip::read_excerpt(&mut parcel).map_err(damaged)?;
        let (has_cut, own_frames, coding) =
            BorshDeserialize::deserialize(&mut parcel).map_err(damaged)?;
        let (segment, mut crew) =
            (ClipSegment { excerpt, has_cut, own_frames, coding }, Crew::new(1, 0)?);
        let (lane, mut images) = (crew.open_lane(), Vec::new());
        crew.give_reader(lane, SegmentReader::new(segment, &options.style));
        while crew.work(true)? {
            images.extend(crew.next_image().and_then(Arc::into_inner));
        }
        borsh::to_vec(&images).map_err(damaged)
    }

    fn damaged(_: borsh::io::Error) -> Error {
        Error::DamagedFrame
    }
}

#[cfg(feature = "workers")]
pub use lending::code_segment;
