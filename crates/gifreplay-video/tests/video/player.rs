//! ffmpeg and ffprobe, which must have no complaint about anything that they read.

use std::{io::Write, process::Command};

use gifreplay::{Clip, GifOptions, Summary};
use gifreplay_video::Mp4;
use serde_json::Value;
use tempfile::NamedTempFile;

pub fn mp4() -> GifOptions {
    GifOptions::default().format(Mp4)
}

pub fn export(clip: &Clip, options: GifOptions) -> (Vec<u8>, Summary) {
    let mut bytes = Vec::new();
    let summary = clip.write_gif(&mut bytes, options).unwrap();
    assert_eq!(summary.bytes(), bytes.len() as u64);
    (bytes, summary)
}

pub struct Player(NamedTempFile);

impl Player {
    pub fn new(bytes: &[u8]) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        Self(file)
    }

    pub fn of(clip: &Clip, options: GifOptions) -> Self {
        Self::new(&export(clip, options).0)
    }

    /// `streams`, `format` or `packets`.
    pub fn probe(&self, section: &str) -> Value {
        let json = self.run("ffprobe", &format!("-show_{section} -of json"));
        serde_json::from_slice::<Value>(&json).unwrap()[section].take()
    }

    /// RGB, converted as the file's tags say.
    pub fn frames(&self) -> Vec<Vec<u8>> {
        let video = &self.probe("streams")[0];
        let pixels = video["width"].as_u64().unwrap() * video["height"].as_u64().unwrap();
        let scale = "scale=flags=bilinear+accurate_rnd+full_chroma_int";
        let words = format!(
            "-fps_mode passthrough -enc_time_base 1:120000 -vf {scale} -pix_fmt rgb24 -f rawvideo -"
        );
        self.run("ffmpeg", &words).chunks(pixels as usize * 3).map(<[u8]>::to_vec).collect()
    }

    /// When each frame starts, in seconds.
    pub fn frame_times(&self) -> Vec<f64> {
        let packets = self.probe("packets");
        let video = packets.as_array().unwrap().iter().filter(|it| it["codec_type"] == "video");
        video.map(|packet| number(&packet["pts_time"])).collect()
    }

    /// Interleaved, at the file's own rate.
    pub fn samples(&self) -> Vec<f32> {
        let bytes = self.run("ffmpeg", "-f f32le -");
        bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect()
    }

    /// The same packets, in an MP4 that ffmpeg wrote.
    pub fn remuxed(&self) -> Vec<u8> {
        let copy = NamedTempFile::new().unwrap().into_temp_path();
        self.run("ffmpeg", &format!("-c copy -movflags faststart -f mp4 -y {}", copy.display()));
        std::fs::read(copy).unwrap()
    }

    fn run(&self, program: &str, words: &str) -> Vec<u8> {
        let mut command = Command::new(program);
        command.args(["-v", "warning", "-err_detect", "aggressive", "-i"]).arg(self.0.path());
        let output = command.args(words.split(' ')).output().expect("ffmpeg is installed");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(output.status.success());
        output.stdout
    }
}

/// ffprobe gives most numbers as text.
pub fn number(value: &Value) -> f64 {
    value.as_str().unwrap().parse().unwrap()
}

pub fn psnr(source: &[u8], shown: &[u8]) -> f64 {
    assert_eq!(source.len(), shown.len());
    let error: f64 = source.iter().zip(shown).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * source.len() as f64 / error.max(1.0)).log10()
}
