//! Encodes scenes, and plays the result with a decoder that is not ours.

use std::time::Duration;

use gifreplay::{Clip, Encoder, Error, GifOptions, Image, Summary};

pub const TICK: Duration = Duration::from_millis(50);

pub fn encode(images: &[Image], options: GifOptions) -> Vec<u8> {
    encode_timed(images.iter().map(|image| (image, TICK)), options).0
}

pub fn encode_timed<'a>(
    frames: impl IntoIterator<Item = (&'a Image, Duration)>,
    options: GifOptions,
) -> (Vec<u8>, Summary) {
    let mut encoder = Encoder::new(Vec::new(), options).unwrap();
    for (image, duration) in frames {
        encoder.push(image.as_frame(), duration).unwrap();
    }
    encoder.finish().unwrap()
}

pub fn write(clip: &Clip, options: GifOptions) -> Result<(Vec<u8>, Summary), Error> {
    let mut gif = Vec::new();
    clip.write_gif(&mut gif, options).map(|summary| (gif, summary))
}

/// The screen after one image of a GIF.
pub struct Shown {
    pub rgba: Vec<u8>,
    pub width: u32,
    pub delay: u16,
    /// The pixels in the image's rectangle.
    pub area: usize,
    pub has_own_table: bool,
}

impl Shown {
    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        *self.rgba[(y * self.width + x) as usize * 4..].first_chunk().unwrap()
    }

    /// The mean difference from `image` in a channel.
    pub fn error(&self, image: &Image) -> f64 {
        let errors = self.rgba.iter().zip(image.rgba()).map(|(a, b)| f64::from(a.abs_diff(*b)));
        errors.sum::<f64>() / (self.rgba.len() / 4 * 3) as f64
    }
}

pub fn play(gif: &[u8]) -> Vec<Shown> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![[0; 4]; width * usize::from(decoder.height())];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let pixels = frame.buffer.as_chunks::<4>().0;
        for (row, y) in pixels.chunks(frame.width.into()).zip(usize::from(frame.top)..) {
            let beneath = &mut screen[y * width + usize::from(frame.left)..];
            for (old, &new) in beneath.iter_mut().zip(row).filter(|(_, new)| new[3] != 0) {
                *old = new;
            }
        }
        assert!(screen.iter().all(|pixel| pixel[3] == 255), "the picture has a hole");
        shown.push(Shown {
            rgba: screen.as_flattened().to_vec(),
            width: width as u32,
            delay: frame.delay,
            area: pixels.len(),
            has_own_table: frame.palette.is_some(),
        });
    }
    shown
}

pub fn delays(gif: &[u8]) -> Vec<u16> {
    play(gif).iter().map(|shown| shown.delay).collect()
}

pub fn centiseconds(gif: &[u8]) -> u64 {
    delays(gif).into_iter().map(u64::from).sum()
}

pub fn distance(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}
