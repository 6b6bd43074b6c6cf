//! A packing thread that is slow or dies, on cue.

use std::{
    sync::mpsc::{SyncSender, sync_channel},
    time::Duration,
};

use super::*;
use crate::{GifOptions, Recorder, recorder::plan::MAX_SLOTS};

enum Cue {
    Pack,
    Die,
}

/// A recorder whose thread packs one frame for each cue, and freely once the cues end.
fn cued(when_busy: WhenBusy) -> (Recorder, SyncSender<Cue>) {
    let mut recorder = Recorder::builder().when_busy(when_busy).build().unwrap();
    let (cues, cue) = sync_channel(1);
    let (queue, worker) = (recorder.packing.queue.clone(), recorder.packing.worker.clone());
    recorder.packing.thread = Some(Task::spawn("packing", move |_| {
        queue.serve(|queued| {
            let (mut worker, frame) =
                (lock(&worker), queued.layout.frame(&queued.slot.bytes).unwrap());
            assert!(!matches!(cue.recv(), Ok(Cue::Die)), "a cosmic ray");
            worker.record(frame, &queued.order);
        });
        Ok(())
    }));
    (recorder, cues)
}

fn push(recorder: &mut Recorder, index: u32) -> Result<Capture> {
    recorder.push(Frame::rgb(&[index as u8; 3], 1, 1)?, Duration::from_millis(50) * index)
}

#[test]
fn a_slow_machine_sheds_evenly_says_so_and_keeps_true_time() {
    let (mut recorder, cues) = cued(WhenBusy::Drop);
    let mut taken = Vec::new();
    for index in 0..101 {
        // It packs two frames in the time of five.
        if index > 5 && [0, 2].contains(&(index % 5)) {
            cues.send(Cue::Pack).unwrap();
            recorder.packing.queue.wait_for_fewer_than(MAX_SLOTS).unwrap();
        }
        taken.extend((push(&mut recorder, index).unwrap() == Capture::Taken).then_some(index));
    }
    drop(cues);
    assert!(taken[4..].windows(2).all(|pair| (2..=3).contains(&(pair[1] - pair[0]))), "{taken:?}");

    let (clip, stats) = (recorder.clip(), recorder.stats());
    assert_eq!((stats.frames(), stats.shed_frames(), stats.dropped_frames()), (42, 59, 59));
    let mut gif = Vec::new();
    clip.write_gif(&mut gif, GifOptions::default()).unwrap();
    let mut starts = vec![0];
    for frame in ::gif::DecodeOptions::new().read_info(&gif[..]).unwrap() {
        starts.push(starts.last().unwrap() + u32::from(frame.unwrap().delay));
    }
    assert_eq!(starts, Vec::from_iter(taken.iter().chain(&[101]).map(|index| index * 5)));
}

#[test]
fn a_dead_thread_is_an_error_that_names_the_cause_and_loses_no_history() {
    for when_busy in [WhenBusy::Drop, WhenBusy::Wait] {
        let (mut recorder, cues) = cued(when_busy);
        for index in 0..4 {
            push(&mut recorder, index).unwrap();
        }
        [Cue::Pack, Cue::Pack, Cue::Die].into_iter().for_each(|cue| cues.send(cue).unwrap());
        let message = "the packing thread stopped: a cosmic ray";
        assert_eq!(recorder.flush().unwrap_err().to_string(), message);
        assert_eq!(push(&mut recorder, 4).unwrap_err().to_string(), message);
        let summary = recorder.clip().write_gif(Vec::new(), GifOptions::default()).unwrap();
        assert_eq!(summary.duration(), Duration::from_millis(100));
        recorder.set_budget_bytes(9_000_000).unwrap();
        recorder.clear();
    }
}
