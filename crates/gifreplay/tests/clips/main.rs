//! Clips, watermarks and saving, checked with the `gif` crate's decoder.

mod alpha;
#[cfg(all(unix, feature = "native"))]
mod disk_faults;
mod faults;
mod geometry;
mod loop_search;
mod loops;
#[cfg(feature = "native")]
mod saving;
mod timing;
mod watermark;

use std::time::Duration;

use gifreplay::{Clip, Frame, GifOptions, Image, Recorder, WhenBusy};

type Rgb = [u8; 3];

fn millis(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn picture(width: u32, height: u32, color_at: impl Fn(u32, u32) -> Rgb) -> Image {
    let pixels: Vec<_> = (0..width * height).flat_map(|i| color_at(i % width, i / width)).collect();
    Frame::rgb(&pixels, width, height).unwrap().to_image()
}

fn pixel(image: &Image, x: u32, y: u32) -> Rgb {
    let start = (y * image.width() + x) as usize * 4;
    image.rgba()[start..start + 3].try_into().unwrap()
}

fn recorder(fps: f64) -> Recorder {
    Recorder::builder().fps(fps).seconds(600).when_busy(WhenBusy::Wait).build().unwrap()
}

fn record(fps: f64, pictures: impl IntoIterator<Item = Image>) -> Clip {
    let mut recorder = recorder(fps);
    for (index, image) in pictures.into_iter().enumerate() {
        recorder.push(image.as_frame(), Duration::from_secs_f64(index as f64 / fps)).unwrap();
    }
    recorder.clip()
}

/// A picture whose red says which frame it is.
fn numbered(number: u8) -> Image {
    picture(8, 8, |_, _| [number, 0, 0])
}

fn numbered_clip(fps: f64, count: u8) -> Clip {
    record(fps, (0..count).map(numbered))
}

#[cfg(feature = "native")]
fn names(folder: &std::path::Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// What a viewer shows: each whole picture, and its delay in hundredths of a second.
fn decode(gif: &[u8]) -> Vec<(Image, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(gif).unwrap();
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let mut screen = vec![[0; 4]; width * height];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let rows = frame.buffer.as_chunks::<4>().0.chunks(frame.width.into());
        for (row, y) in rows.zip(usize::from(frame.top)..) {
            let beneath = &mut screen[y * width + usize::from(frame.left)..];
            beneath.iter_mut().zip(row).filter(|(_, new)| new[3] > 0).for_each(|(a, b)| *a = *b);
        }
        let picture = Frame::rgba(screen.as_flattened(), width as u32, height as u32).unwrap();
        shown.push((picture.to_image(), frame.delay));
    }
    shown
}

fn play(clip: &Clip, options: GifOptions) -> Vec<(Image, u16)> {
    let mut gif = Vec::new();
    clip.write_gif(&mut gif, options).unwrap();
    decode(&gif)
}

#[test]
fn what_a_game_keeps_can_cross_threads() {
    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>() {}
    shared::<(Clip, gifreplay::Error, Frame<'_>, GifOptions, Image, Recorder)>();
    sent::<(gifreplay::ClipReader, gifreplay::Encoder<Vec<u8>>, gifreplay::Export)>();
    sent::<(gifreplay::ClipFrames, gifreplay::Estimate)>();
    shared::<(gifreplay::RecorderBuilder, gifreplay::format::Stamp, gifreplay::Ticket)>();
    #[cfg(feature = "native")]
    shared::<(gifreplay::PendingFile, gifreplay::Saved, gifreplay::Saving)>();
    #[cfg(feature = "instant-replay")]
    shared::<(gifreplay::InstantReplay, gifreplay::ReplayEvent, gifreplay::ReplayOptions)>();
}
