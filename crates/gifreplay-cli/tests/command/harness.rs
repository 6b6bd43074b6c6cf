//! Runs the command in a folder of its own, and plays what it wrote.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub type Rgb = [u8; 3];

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `count` frames of [`numbered`] in `in.raw`.
    pub fn with_frames(count: usize) -> Self {
        let folder = Self::new();
        folder.write("in.raw", &numbered(count));
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.to_string_lossy().into()).collect();
        names.sort();
        names
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gifreplay"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts the command and pipes `input` to it, leaving the pipe open.
    pub fn start(&self, words: &str, input: &[u8]) -> Child {
        let mut child = self.command(words).spawn().unwrap();
        // The command may stop reading, and its exit status says whether that was right.
        _ = child.stdin.as_mut().unwrap().write_all(input);
        child
    }

    pub fn pipe(&self, words: &str, input: &[u8]) -> Output {
        self.start(words, input).wait_with_output().unwrap()
    }

    /// Runs a command that must work, and plays its GIF.
    pub fn gif(&self, words: &str) -> Gif {
        self.piped_gif(words, &[])
    }

    pub fn piped_gif(&self, words: &str, input: &[u8]) -> Gif {
        self.result(self.pipe(&format!("{words} -o out.gif --force --json"), input))
    }

    /// The same for a command that may warn, with its warnings.
    pub fn warned_gif(&self, words: &str) -> (Gif, String) {
        let mut output = self.pipe(&format!("{words} -o out.gif --force --json"), &[]);
        let warnings = String::from_utf8(std::mem::take(&mut output.stderr)).unwrap();
        assert!(warnings.lines().all(|line| line.starts_with("warning: ")), "{warnings}");
        (self.result(output), warnings)
    }

    /// Runs a command that must work, and returns its warnings.
    #[track_caller]
    pub fn warnings(&self, words: &str) -> String {
        let output = self.pipe(words, &[]);
        assert!(output.status.success(), "{words}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Runs ffmpeg in the folder, and returns its output.
    pub fn ffmpeg(&self, words: &str) -> Vec<u8> {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.arg("-y").args(words.split_whitespace()).current_dir(self.0.path());
        let output = ffmpeg.output().expect("ffmpeg is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// Plays the GIF that a run with `--json` names, and checks the report against it.
    pub fn result(&self, output: Output) -> Gif {
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(output.status.success());
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let gif = Gif::decode(self.read(report["path"].as_str().unwrap()), report);
        assert_eq!(gif.report["bytes"], gif.bytes.len());
        assert_eq!(gif.report["width"], gif.size.0);
        assert_eq!(gif.report["height"], gif.size.1);
        assert_eq!(gif.report["frames"], gif.frames.len());
        assert_eq!(gif.report["seconds"], f64::from(gif.centiseconds()) / 100.0);
        gif
    }

    /// Runs a command that must fail with one line containing `cause`, and leave no file.
    #[track_caller]
    pub fn refuses(&self, words: &str, input: &[u8], cause: &str) {
        let before = self.names();
        let output = self.pipe(words, input);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.starts_with("error: ") && message.contains(cause), "{words}: {message}");
        assert_eq!(message.lines().count(), 1, "{words}: {message}");
        assert!(matches!(output.status.code(), Some(1 | 2)), "{words}: {}", output.status);
        assert_eq!((output.stdout.len(), self.names()), (0, before), "{words}");
    }
}

/// Raw RGBA frames of 4x2, whose colour says which frame each is.
pub fn numbered(count: usize) -> Vec<u8> {
    (0..count).flat_map(|number| [number as u8, (number >> 8) as u8, 0, 255].repeat(8)).collect()
}

#[track_caller]
pub fn assert_near(shown: &[Rgb], expected: &[Rgb], tolerance: u8) {
    let mut pairs = shown.as_flattened().iter().zip(expected.as_flattened());
    let is_near = shown.len() == expected.len() && pairs.all(|(a, b)| a.abs_diff(*b) <= tolerance);
    assert!(is_near, "{shown:?} is not {expected:?}");
}

pub fn noise(bytes: usize) -> Vec<u8> {
    let mut state = 1_u64;
    let next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    std::iter::repeat_with(next).take(bytes).collect()
}

pub fn png(
    (width, height): (u32, u32),
    data: &[u8],
    set_up: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    set_up(&mut encoder);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

/// What a viewer shows.
pub struct Gif {
    pub bytes: Vec<u8>,
    pub report: Value,
    pub size: (usize, usize),
    pub repeat: gif::Repeat,
    /// Each whole picture, and its delay in hundredths of a second.
    pub frames: Vec<(Vec<Rgb>, u16)>,
}

impl Gif {
    pub fn decode(bytes: Vec<u8>, report: Value) -> Self {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(bytes.as_slice()).unwrap();
        let size = (usize::from(decoder.width()), usize::from(decoder.height()));
        let mut screen = vec![[0; 3]; size.0 * size.1];
        let mut frames = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
            for (i, &[rgb @ .., alpha]) in frame.buffer.as_chunks::<4>().0.iter().enumerate() {
                if alpha > 0 {
                    screen[(top + i / width) * size.0 + left + i % width] = rgb;
                }
            }
            frames.push((screen.clone(), frame.delay));
            if frame.dispose == gif::DisposalMethod::Background {
                let rows = screen.chunks_mut(size.0).skip(top).take(frame.height.into());
                rows.for_each(|row| row[left..][..width].fill([0; 3]));
            }
        }
        let repeat = decoder.repeat();
        Self { bytes, report, size, repeat, frames }
    }

    pub fn first(&self) -> &[Rgb] {
        &self.frames[0].0
    }

    pub fn centiseconds(&self) -> u32 {
        self.frames.iter().map(|&(_, delay)| u32::from(delay)).sum()
    }

    /// Which of the [`numbered`] frames show, and for how long.
    pub fn numbers(&self) -> Vec<(u16, u16)> {
        let number = |pixels: &[Rgb]| u16::from_le_bytes([pixels[0][0], pixels[0][1]]);
        self.frames.iter().map(|(pixels, delay)| (number(pixels), *delay)).collect()
    }

    pub fn contains(&self, text: &str) -> bool {
        self.bytes.windows(text.len()).any(|bytes| bytes == text.as_bytes())
    }
}

pub fn each_lasting(numbers: impl Iterator<Item = u16>, delay: u16) -> Vec<(u16, u16)> {
    numbers.map(|number| (number, delay)).collect()
}
