//! Which threads there are, as Linux lists them. Each test has a process of its own.

use super::{hosted::Browser, own_process::in_own_process, *};

/// A joined thread can stay in the list for a moment, as the kernel takes it down.
fn our_threads() -> Vec<String> {
    let is_exiting = |stat: &str| {
        let flags = stat.rsplit(") ").next().unwrap().split(' ').nth(6).unwrap();
        flags.parse::<u64>().unwrap() & 4 != 0
    };
    let stats = files("/proc/self/task".as_ref()).into_iter().map(|task| task.join("stat"));
    let stats = stats.filter_map(|path| fs::read_to_string(path).ok());
    stats.filter(|stat| stat.contains("(gifreplay-") && !is_exiting(stat)).collect()
}

fn assert_passes(game: impl FnOnce(ReplayOptions)) {
    let (output, _) = in_own_process(game);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_host_has_no_threads() {
    assert_passes(|options| {
        let mut replay = InstantReplay::with_host(options, Browser::default()).unwrap();
        play(&mut replay, 0..40);
        replay.quick_save();
        while replay.work() {
            assert_eq!(our_threads(), [""; 0]);
        }
        assert!(matches!(replay.finish()[..], [ReplayEvent::Saved(_)]));
    });
}

#[test]
fn no_thread_outlives_its_save_or_its_instant_replay() {
    assert_passes(|options| {
        let options = options.gif(gifreplay::GifOptions::default().threads(4));
        let mut replay = InstantReplay::new(options).unwrap();
        play(&mut replay, 0..200);
        for _ in 0..20 {
            replay.quick_save();
            replay.finish();
            assert!(matches!(&our_threads()[..], [only] if only.contains("gifreplay-pack")));
        }
        // Opening starts an estimate.
        replay.open();
        replay.update(FRAME);
        drop(replay);
        assert_eq!(our_threads(), [""; 0]);
    });
}
