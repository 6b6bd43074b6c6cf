//! Shares the threads among the segments that are under way, and gives their images in order.
//!
//! Each such segment has a *lane*. A free thread gets a task of the lane that has the fewest running.
//! So threads spread over segments while there are several, and else share one: its jobs follow each
//! other by a band of rows. A job only waits for earlier ones of its lane, which were sent before it.

use std::{collections::VecDeque, sync::Arc};

use super::{
    jobs::Coded,
    pool::{Pool, stopped},
    reader::SegmentReader,
};
use crate::{
    error::Result,
    gif::image::{Job, Scratch},
};

/// Above this many pixels, a frame takes too much memory to wait in a queue.
const LARGE_FRAME: usize = 1_000_000;
/// Repairs let only about three of a segment's frames be coded at once, beside the reading of another.
const MOST_IN_A_LANE: usize = 4;
/// For each lane, the bytes of images that may wait for an earlier segment's.
pub const WAITING_BYTES: usize = 4_000_000;

/// How many segments are coded at once. Large frames share them, since each holds several.
pub fn lanes(threads: usize, pixels: usize) -> usize {
    if pixels > LARGE_FRAME { threads.div_ceil(3) } else { threads }
}

enum Task {
    Read(Box<SegmentReader>),
    /// With the image's number in its lane.
    Code(Box<Coded<Job>>, usize),
}

enum Done {
    Read(Box<SegmentReader>, VecDeque<Coded<Job>>),
    Code(Coded, usize),
}

#[derive(Default)]
struct Lane {
    /// `None` while a thread has it, and in a lane whose jobs or images come from the caller.
    reader: Option<Box<SegmentReader>>,
    /// Whether more jobs may come.
    is_open: bool,
    jobs: VecDeque<Coded<Job>>,
    running: usize,
    /// A place for each job that has been sent, from number `taken` on.
    images: VecDeque<Option<Arc<Coded>>>,
    taken: usize,
    /// How many of its frames have been read, and how many coded.
    frames_done: [usize; 2],
}

pub struct Crew {
    /// Each task and result has its lane's number.
    pool: Pool<(usize, Task), (usize, Done)>,
    lanes: VecDeque<Lane>,
    /// The number of the first of them.
    ended: usize,
    most_running: usize,
    max_lanes: usize,
    /// The size of the images that have been coded and not yet taken.
    waiting_bytes: usize,
}

impl Crew {
    /// For pictures of this many `pixels`.
    pub fn new(threads: usize, pixels: usize) -> Result<Self> {
        // A queued task keeps a thread busy until the caller has been woken, but holds a frame.
        let queued = if threads == 1 || pixels > LARGE_FRAME { 0 } else { threads.max(4) / 2 };
        Ok(Self {
            pool: Pool::start(threads, run)?,
            lanes: VecDeque::new(),
            ended: 0,
            most_running: threads + queued,
            max_lanes: lanes(threads, pixels),
            waiting_bytes: 0,
        })
    }

    /// For work on the caller's thread.
    pub fn scratch(&mut self) -> &mut Scratch {
        &mut self.pool.scratch
    }

    /// Adds a lane after the others, and gives its number.
    pub fn open_lane(&mut self) -> usize {
        self.lanes.push_back(Lane { is_open: true, ..Lane::default() });
        self.ended + self.lanes.len() - 1
    }

    pub fn give_reader(&mut self, lane: usize, reader: SegmentReader) {
        self.lanes[lane - self.ended].reader = Some(Box::new(reader));
    }

    pub fn give_jobs(&mut self, lane: usize, jobs: &mut VecDeque<Coded<Job>>, are_last: bool) {
        let lane = &mut self.lanes[lane - self.ended];
        lane.jobs.append(jobs);
        lane.is_open = !are_last;
    }

    /// Gives a lane all of its images, which were coded elsewhere.
    pub fn give_images(&mut self, lane: usize, images: Vec<Arc<Coded>>) {
        self.waiting_bytes += images.iter().map(|image| image.picture.bytes()).sum::<usize>();
        let (frames_done, images) = ([usize::MAX; 2], images.into_iter().map(Some).collect());
        self.lanes[lane - self.ended] = Lane { images, frames_done, ..Lane::default() };
    }

    /// How many of each lane's frames have been read, and how many coded, from the first lane on.
    pub fn frames_done(&self) -> impl Iterator<Item = [usize; 2]> {
        self.lanes.iter().map(|lane| lane.frames_done)
    }

    /// Whether the threads could use another lane, when `elsewhere` of them are being coded by others.
    pub fn wants_lane(&self, elsewhere: usize) -> bool {
        let unread = self.lanes.iter().filter(|lane| lane.is_open || !lane.jobs.is_empty());
        unread.count() < self.max_lanes + elsewhere && self.has_room(elsewhere)
    }

    /// Whether more images may wait for the first lane's.
    pub fn has_room(&self, elsewhere: usize) -> bool {
        self.waiting_bytes < WAITING_BYTES * (self.max_lanes + elsewhere)
    }

    /// The jobs that have been given and are not done.
    pub fn backlog(&self) -> usize {
        self.lanes.iter().map(|lane| lane.jobs.len() + lane.running).sum()
    }

    /// The jobs that keep its threads busy within one lane.
    pub fn depth(&self) -> usize {
        self.most_running.min(MOST_IN_A_LANE + 1)
    }

    /// Keeps the threads busy, and takes in a task's result. Returns whether there was one. Unless it
    /// `waits`, it takes only one that is ready.
    pub fn work(&mut self, waits: bool) -> Result<bool> {
        self.send_tasks();
        let waits = waits && self.lanes.iter().any(|lane| lane.running > 0);
        let Some((number, done)) = self.pool.receive(waits)? else { return Ok(false) };
        let lane = &mut self.lanes[number - self.ended];
        lane.running -= 1;
        match done {
            Done::Read(reader, mut jobs) => {
                lane.jobs.append(&mut jobs);
                lane.is_open = !reader.is_done();
                lane.frames_done[0] += 1;
                lane.reader = lane.is_open.then_some(reader);
            }
            Done::Code(image, number) => {
                self.waiting_bytes += image.picture.bytes();
                lane.frames_done[1] += image.frames as usize;
                lane.images[number - lane.taken] = Some(Arc::new(image));
            }
        }
        self.send_tasks();
        Ok(true)
    }

    /// The first lane's next image, if that is ready.
    pub fn next_image(&mut self) -> Option<Arc<Coded>> {
        let lane = self.lanes.front_mut()?;
        let image = lane.images.front_mut()?.take()?;
        lane.images.pop_front();
        lane.taken += 1;
        self.waiting_bytes -= image.picture.bytes();
        Some(image)
    }

    /// Removes the first lane if all of its images have been taken, and says whether it did.
    pub fn end_lane(&mut self) -> bool {
        let is_over = |lane: &Lane| !lane.is_open && lane.jobs.is_empty() && lane.images.is_empty();
        let has_ended = self.lanes.front().is_some_and(is_over);
        self.ended += usize::from(has_ended && self.lanes.pop_front().is_some());
        has_ended
    }

    fn send_tasks(&mut self) {
        let running: usize = self.lanes.iter().map(|lane| lane.running).sum();
        let allowed = if self.has_room(0) { self.lanes.len() } else { 1 };
        for _ in running..self.most_running {
            let has_task = |lane: &Lane| lane.reader.is_some() || !lane.jobs.is_empty();
            let lanes = (self.ended..).zip(&mut self.lanes).take(allowed);
            let ready = lanes.filter(|(_, lane)| lane.running < MOST_IN_A_LANE && has_task(lane));
            let Some((number, lane)) = ready.min_by_key(|(_, lane)| lane.running) else { return };
            let task = match lane.jobs.pop_front() {
                Some(job) => {
                    lane.images.push_back(None);
                    Some(Task::Code(Box::new(job), lane.taken + lane.images.len() - 1))
                }
                None => lane.reader.take().map(Task::Read),
            };
            lane.running += 1;
            task.into_iter().for_each(|task| self.pool.send((number, task)));
        }
    }
}

fn run((lane, task): (usize, Task), scratch: &mut Scratch) -> Result<(usize, Done)> {
    let done = match task {
        Task::Read(mut reader) => {
            let jobs = reader.read(scratch)?;
            Done::Read(reader, jobs)
        }
        Task::Code(job, number) => {
            let image = job.run(scratch).ok_or_else(|| stopped("an earlier frame failed"))?;
            Done::Code(image, number)
        }
    };
    Ok((lane, done))
}
