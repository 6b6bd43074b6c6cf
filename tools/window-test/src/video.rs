//! A saved video, as ffmpeg plays it.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

const SAMPLE_RATE: f64 = 48_000.0;
const LOUD: f32 = 0.15;

/// A video file. Its times are in seconds.
pub struct Video(PathBuf);

impl Video {
    /// The file is read by each of the other methods.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self(path.as_ref().into())
    }

    /// How long it plays.
    pub fn duration(&self) -> f64 {
        self.probe("-show_entries format=duration")[0]
    }

    /// Whether it has a sound track.
    pub fn has_sound(&self) -> bool {
        !self.probe("-select_streams a -show_entries stream=channels").is_empty()
    }

    /// When its first nearly white frame starts.
    #[track_caller]
    pub fn flash(&self) -> f64 {
        let greys =
            "-fps_mode passthrough -enc_time_base 1:120000 -s 16x16 -pix_fmt gray -f rawvideo -";
        let mean = |frame: &[u8]| frame.iter().map(|&grey| u32::from(grey)).sum::<u32>() / 256;
        let first = self.run("ffmpeg", greys).chunks(256).position(|frame| mean(frame) > 220);
        self.probe("-select_streams v -show_entries packet=pts_time")
            [first.expect("it has a flash")]
    }

    /// When its first loud sound starts.
    #[track_caller]
    pub fn beep(&self) -> f64 {
        let first = self.samples().iter().position(|sample| sample.abs() > LOUD);
        first.expect("it has a beep") as f64 / SAMPLE_RATE
    }

    /// The frequency of its beep in hertz, from the median length of a cycle.
    #[track_caller]
    pub fn pitch(&self) -> f64 {
        let samples = self.samples();
        let rises = |&at: &usize| samples[at - 1] <= LOUD && samples[at] > LOUD;
        let starts: Vec<_> = (1..samples.len()).filter(rises).collect();
        let mut cycles: Vec<_> = starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
        cycles.sort_unstable();
        SAMPLE_RATE / *cycles.get(cycles.len() / 2).expect("it has a beep") as f64
    }

    fn samples(&self) -> Vec<f32> {
        let bytes = self.run("ffmpeg", &format!("-ac 1 -ar {SAMPLE_RATE} -f f32le -"));
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    fn probe(&self, words: &str) -> Vec<f64> {
        let lines = self.run("ffprobe", &format!("{words} -of default=nw=1:nk=1"));
        String::from_utf8(lines).unwrap().lines().map(|line| line.parse().unwrap()).collect()
    }

    /// The program must have no complaint.
    fn run(&self, program: &str, words: &str) -> Vec<u8> {
        let mut command = Command::new(program);
        command.args(["-v", "warning", "-i"]).arg(&self.0).args(words.split(' '));
        let output = command.output().expect("ffmpeg is installed");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(output.status.success());
        output.stdout
    }
}
