use std::{
    thread,
    time::{Duration, Instant},
};

use gifreplay_capture::FixedStep;

#[test]
fn every_step_is_the_same_however_long_a_frame_takes() {
    for (fps, nanoseconds) in [(1.0, 1_000_000_000), (60.0, 16_666_667), (240.0, 4_166_667)] {
        let mut step = FixedStep::new(fps).unwrap();
        for milliseconds in [0, 30, 1] {
            thread::sleep(Duration::from_millis(milliseconds));
            assert_eq!(step.advance(), Duration::from_nanos(nanoseconds));
        }
        assert_eq!((step.frames(), step.time()), (3, step.dt() * 3));
    }
}

#[test]
fn pacing_holds_a_fast_game_back_and_does_not_rush_after_a_slow_frame() {
    let mut step = FixedStep::new(100.0).unwrap().paced(true);
    step.advance();
    thread::sleep(Duration::from_millis(200));
    let start = Instant::now();
    for _ in 0..11 {
        assert_eq!(step.advance(), Duration::from_millis(10));
    }
    assert!(start.elapsed() >= Duration::from_millis(100));
}

#[test]
fn rates_out_of_range_are_refused() {
    for fps in [0.0, -60.0, 240.5, f64::NAN, f64::INFINITY] {
        let error = FixedStep::new(fps).unwrap_err().to_string();
        assert_eq!(error, format!("invalid fps: {fps} is not from 1 to 240"));
    }
}
