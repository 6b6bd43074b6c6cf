//! A picture as a PNG.

use std::io::{self, Write};

use gifreplay::Image;
use png::{ColorType, Compression, Encoder, SrgbRenderingIntent};

/// A picture without the alpha bytes, which would only cost time and space.
pub(crate) struct RgbImage {
    pub width: u32,
    pub height: u32,
    pub bytes: Vec<u8>,
}

impl RgbImage {
    pub fn new(image: &Image) -> Self {
        let pixels = image.rgba().as_chunks::<4>().0;
        // Whole pixels are stored, each over the alpha of the last: one move and not three.
        let mut bytes = vec![0; pixels.len() * 3 + 1];
        for (index, pixel) in pixels.iter().enumerate() {
            bytes[index * 3..][..4].copy_from_slice(pixel);
        }
        bytes.pop();
        Self { width: image.width(), height: image.height(), bytes }
    }

    pub fn write_png(&self, out: impl Write, compression: Compression) -> io::Result<()> {
        let mut encoder = rgb_encoder(out, self.width, self.height);
        encoder.set_compression(compression);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.bytes)?;
        Ok(writer.finish()?)
    }
}

pub(crate) fn rgb_encoder<W: Write>(out: W, width: u32, height: u32) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgb);
    encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    encoder
}
