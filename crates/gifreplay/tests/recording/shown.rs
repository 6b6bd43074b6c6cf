//! What a viewer sees of a clip, by way of the `gif` crate.

use gifreplay::{Clip, Frame, GifOptions, Image};

use test_models::footage::painted;

/// A flat picture whose colour tells its number.
pub fn numbered(number: u64) -> Image {
    painted(8, 6, |_, _| [number as u8, (number >> 8) as u8, 77])
}

pub fn number(image: &Image) -> u64 {
    u64::from(image.rgba()[0]) | u64::from(image.rgba()[1]) << 8
}

pub fn pixel(image: &Image, x: u32, y: u32) -> [u8; 3] {
    let at = (y * image.width() + x) as usize * 4;
    image.rgba()[at..at + 3].try_into().unwrap()
}

pub fn pictures(clip: &Clip) -> Vec<Image> {
    let mut reader = clip.reader();
    (0..clip.frame_count()).map(|index| reader.frame(index).unwrap().clone()).collect()
}

pub fn numbers(clip: &Clip) -> Vec<u64> {
    pictures(clip).iter().map(number).collect()
}

pub fn gif_bytes(clip: &Clip) -> Vec<u8> {
    let mut bytes = Vec::new();
    clip.write_gif(&mut bytes, GifOptions::default()).unwrap();
    bytes
}

/// The screen after each frame of a GIF, and its delay in hundredths of a second.
pub fn play(bytes: &[u8]) -> Vec<(Image, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).unwrap();
    let (width, height) = (decoder.width(), decoder.height());
    let mut screen = vec![[0; 4]; usize::from(width) * usize::from(height)];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, &pixel) in frame.buffer.as_chunks::<4>().0.iter().enumerate() {
            if pixel[3] != 0 {
                screen[(top + at / across) * usize::from(width) + left + at % across] = pixel;
            }
        }
        assert!(screen.iter().all(|pixel| pixel[3] == 255), "the GIF has a hole");
        let picture = Frame::rgba(screen.as_flattened(), width.into(), height.into()).unwrap();
        shown.push((picture.to_image(), frame.delay));
    }
    shown
}

pub fn delays(clip: &Clip) -> Vec<u16> {
    play(&gif_bytes(clip)).into_iter().map(|(_, delay)| delay).collect()
}

pub fn centiseconds(clip: &Clip) -> u64 {
    delays(clip).into_iter().map(u64::from).sum()
}
