//! The queue, seen through a sink that the test controls.

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use gifreplay::{Frame, Image, Watermark};
use gifreplay_capture::{Error, Recording, RecordingBuilder, Result, Sink, Take};

use crate::support::{PATIENCE, card, painted, pixel, wait_until};

type Answer = fn() -> Result<()>;

/// Shows each frame to the test, then waits for its answer. With nobody to answer, it goes on.
struct Probe {
    seen: Sender<(u64, Image)>,
    answers: Receiver<Answer>,
    is_live: bool,
}

impl Sink for Probe {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        self.seen.send((take.frame(), image.clone())).unwrap();
        self.answers.recv().map_or(Ok(()), |answer| answer())
    }

    fn finish(self: Box<Self>, _: &Take) -> Result<Option<PathBuf>> {
        Ok(None)
    }

    fn is_live(&self) -> bool {
        self.is_live
    }
}

type Probed = (Recording, Receiver<(u64, Image)>, Sender<Answer>);

fn probed(settings: RecordingBuilder, is_live: bool) -> Probed {
    let ((seen, frames), (answer, answers)) = (mpsc::channel(), mpsc::channel());
    (settings.start(Probe { seen, answers, is_live }).unwrap(), frames, answer)
}

/// The sink is stuck on frame 0, and frames 1 and 2 fill the queue.
fn backlogged(is_live: bool) -> Probed {
    let (mut recording, seen, answer) = probed(Recording::builder().queue_frames(2), is_live);
    recording.push(card(4, 4, 0).as_frame()).unwrap();
    seen.recv_timeout(PATIENCE).unwrap();
    (1..3).for_each(|frame| recording.push(card(4, 4, frame).as_frame()).unwrap());
    (recording, seen, answer)
}

fn pictures(settings: RecordingBuilder, frames: &[Frame<'_>]) -> Vec<Image> {
    let (mut recording, seen, _) = probed(settings, false);
    frames.iter().for_each(|&frame| recording.push(frame).unwrap());
    recording.finish().wait().unwrap();
    seen.iter().map(|(_, image)| image).collect()
}

#[test]
fn a_full_queue_makes_the_game_wait_and_loses_nothing() {
    let (mut recording, seen, answer) = backlogged(false);
    let game = thread::spawn(move || recording.push(card(4, 4, 3).as_frame()).map(|()| recording));
    thread::sleep(std::time::Duration::from_millis(100));
    assert!(!game.is_finished());
    drop(answer);
    assert_eq!(game.join().unwrap().unwrap().finish().wait().unwrap().frames(), 4);
    assert_eq!(seen.iter().collect::<Vec<_>>(), [1, 2, 3].map(|frame| (frame, card(4, 4, frame))));
}

#[test]
fn a_live_sink_drops_its_oldest_frames_and_counts_them() {
    let (mut recording, seen, answer) = backlogged(true);
    // Any sooner after the first, frame 8 would be above the sink's rate.
    thread::sleep(std::time::Duration::from_millis(50));
    (3..10).for_each(|frame| recording.push(card(4, 4, frame).as_frame()).unwrap());
    assert_eq!((recording.frames(), recording.dropped_frames(), recording.waiting()), (10, 7, 3));
    drop(answer);
    let recorded = recording.finish().wait().unwrap();
    assert_eq!((recorded.frames(), recorded.dropped_frames()), (3, 7));
    assert_eq!(seen.iter().collect::<Vec<_>>(), [8, 9].map(|frame| (frame, card(4, 4, frame))));
}

#[test]
fn finishing_does_not_block_and_counts_down() {
    let (recording, _seen, answer) = backlogged(false);
    let finishing = recording.finish();
    for waiting in [3, 2, 1] {
        wait_until(|| finishing.waiting() == waiting);
        assert!(!finishing.is_finished());
        answer.send(|| Ok(())).unwrap();
    }
    wait_until(|| finishing.is_finished());
    assert_eq!((finishing.waiting(), finishing.wait().unwrap().frames()), (0, 3));
}

#[test]
fn a_sink_that_fails_or_panics_frees_the_game_and_says_why() {
    let faults: [(Answer, &str); 2] = [
        (|| Err(Error::Custom("out of tape".into())), "out of tape"),
        (|| panic!("on purpose"), "it panicked: on purpose"),
    ];
    for (fault, words) in faults {
        let (mut recording, _seen, answer) = backlogged(false);
        answer.send(fault).unwrap();
        for _ in 0..2 {
            let error = recording.push(card(4, 4, 3).as_frame()).unwrap_err();
            assert!(error.to_string().ends_with(words), "{error}");
        }
        assert_eq!(recording.waiting(), 0);
        assert!(recording.finish().wait().unwrap_err().to_string().ends_with(words));
    }
}

#[test]
fn any_layout_gives_the_same_picture() {
    let picture = card(65, 9, 5);
    let mut padded = Vec::new();
    for y in (0..9).rev() {
        padded.extend((0..65).map(|x| pixel(&picture, x, y)).flat_map(|[r, g, b]| [b, g, r, 0]));
        padded.resize(padded.len().next_multiple_of(512), 0xAA);
    }
    let frame = Frame::bgra(&padded, 65, 9).unwrap().with_stride(512).unwrap().bottom_up();
    assert_eq!(pictures(Recording::builder(), &[frame, frame]), [picture.clone(), picture]);
}

#[test]
fn a_resized_window_is_letterboxed_and_a_wide_one_is_shrunk() {
    let white = |width, height| painted(width, height, |_, _| [255; 3]);
    let (wide, tall) = (white(1000, 331), white(100, 200));
    let frames = [wide.as_frame(), wide.as_frame(), tall.as_frame()];
    let shown = pictures(Recording::builder().max_width(300), &frames);
    assert_eq!(shown[..2], [white(300, 99), white(300, 99)]);
    assert_eq!((pixel(&shown[2], 100, 50), pixel(&shown[2], 150, 98)), ([0; 3], [255; 3]));
}

#[test]
fn each_frame_gets_the_watermark_once() {
    let watermark = Watermark::fill(card(4, 4, 0).as_frame()).opacity(0.5);
    let mut picture = painted(16, 16, |_, _| [200; 3]);
    let shown =
        pictures(Recording::builder().watermark(watermark.clone()), &[picture.as_frame(); 2]);
    watermark.apply(&mut picture).unwrap();
    assert_eq!(shown, [picture.clone(), picture]);
}
