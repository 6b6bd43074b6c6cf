//! The picture that an APNG's or a GIF's frames are drawn on.

use anyhow::Result;
use image::{RgbaImage, imageops};
use png::{BlendOp, DisposeOp};

use crate::input::memory::Memory;

/// What an animation takes: the canvas, the frame that is drawn, and this picture and the last.
pub const BYTES_PER_PIXEL: u64 = 16;

pub struct Canvas(RgbaImage);

impl Canvas {
    pub fn new(width: u32, height: u32, memory: &Memory) -> Result<Self> {
        memory.reserve(width, height, BYTES_PER_PIXEL)?;
        Ok(Self(RgbaImage::new(width, height)))
    }

    /// Gives the picture that shows, and leaves the canvas as the next frame must find it.
    pub fn draw(
        &mut self,
        image: &RgbaImage,
        (x, y): (i64, i64),
        blend: BlendOp,
        dispose: DisposeOp,
    ) -> RgbaImage {
        let mut shown = self.0.clone();
        match blend {
            BlendOp::Source => imageops::replace(&mut shown, image, x, y),
            BlendOp::Over => imageops::overlay(&mut shown, image, x, y),
        }
        if dispose != DisposeOp::Previous {
            self.0.copy_from_slice(&shown);
        }
        if dispose == DisposeOp::Background {
            imageops::replace(&mut self.0, &RgbaImage::new(image.width(), image.height()), x, y);
        }
        shown
    }
}
