//! Packs a busy frame as a JPEG, in lossy mode.
//!
//! Colour is kept at full resolution and the tables never change, so each 8x8 block comes back as a
//! function of its own pixels alone. A block that holds still in the game thus holds still in the clip.

use fearless_simd::{Level, dispatch};
use rusty_jpeg::encode::{
    Encoder, ImageBuffer, JpegColorType, QuantizationTableType, SamplingFactor,
};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use crate::frame::{Frame, Image};

/// The quantizer's steps, row by row from the lowest frequency. They were fitted for the fewest bytes
/// at a given SSIMULACRA2 on footage of games, where they take a seventh less than the standard's.
#[rustfmt::skip]
const LUMA_STEPS: [u16; 64] = [
     3,  4,  7, 11, 12, 14, 15, 16,
     4,  5,  8, 11, 13, 14, 16, 16,
     7,  8, 10, 12, 13, 14, 16, 16,
    11, 11, 12, 13, 14, 15, 16, 16,
    12, 13, 13, 14, 15, 16, 16, 16,
    14, 14, 14, 15, 16, 16, 16, 16,
    15, 16, 16, 16, 16, 16, 16, 16,
    16, 16, 16, 16, 16, 16, 16, 16,
];
#[rustfmt::skip]
const CHROMA_STEPS: [u16; 64] = [
     5, 12, 19, 28, 35, 43, 52, 52,
    12, 14, 21, 29, 36, 43, 52, 52,
    19, 21, 26, 32, 38, 46, 52, 52,
    28, 29, 32, 36, 43, 50, 52, 52,
    35, 36, 38, 43, 49, 52, 52, 52,
    43, 43, 46, 50, 52, 52, 52, 52,
    52, 52, 52, 52, 52, 52, 52, 52,
    52, 52, 52, 52, 52, 52, 52, 52,
];

/// An upper bound on what [`encode`] allocates: a row of blocks in three planes, and its tables.
pub(super) fn working_bytes(width: u32) -> u64 {
    u64::from(width) * 24 + (4 << 10)
}

/// Writes an RGBA frame's colours to `out`, and gives their length, or `None` if they do not fit.
pub(super) fn encode(level: Level, frame: Frame, out: &mut [u8]) -> Option<usize> {
    let capacity = out.len();
    let mut rest = out;
    // The quality is unused beside tables of our own.
    let mut encoder = Encoder::new(&mut rest, 100);
    let table = |steps| QuantizationTableType::Custom(Box::new(steps));
    encoder.set_quantization_tables(table(LUMA_STEPS), table(CHROMA_STEPS));
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    encoder.encode_image(Rows { level, frame }).ok()?;
    Some(capacity - rest.len())
}

/// Fills `image`, which has the frame's size. `None` means that the bytes are damaged.
pub(super) fn decode(bytes: &[u8], image: &mut Image) -> Option<()> {
    let options = DecoderOptions::default()
        .set_max_width(image.width as usize)
        .set_max_height(image.height as usize)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_into(image.pixels.as_flattened_mut()).ok()
}

/// Gives the encoder a frame's rows, which may be padded or bottom up.
struct Rows<'a> {
    level: Level,
    frame: Frame<'a>,
}

impl ImageBuffer for Rows<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.frame.width() as u16
    }

    fn height(&self) -> u16 {
        self.frame.height() as u16
    }

    fn fill_buffers(&self, y: u16, planes: &mut [Vec<u8>; 4]) {
        let pixels = self.frame.row(y.into()).unwrap_or_default().as_chunks().0;
        // JFIF's conversion to Y, Cb and Cr: the weights of red, green and blue, and an offset, in 16.16.
        let conversions = [
            [19_595, 38_470, 7471, 0],
            [-11_059, -21_709, 32_768, 128 << 16],
            [32_768, -27_439, -5329, 128 << 16],
        ];
        for (plane, [red, green, blue, offset]) in planes.iter_mut().zip(conversions) {
            let start = plane.len();
            plane.resize(start + pixels.len(), 0);
            let pairs = plane[start..].iter_mut().zip(pixels);
            dispatch!(self.level, _ => for (value, &pixel) in pairs {
                let word = i32::from_le_bytes(pixel);
                let sum = (word & 255) * red + (word >> 8 & 255) * green + (word >> 16 & 255) * blue;
                *value = ((sum + offset + 0x7FFF) >> 16) as u8;
            });
        }
    }
}
