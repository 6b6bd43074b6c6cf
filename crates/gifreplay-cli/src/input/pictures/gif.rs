//! GIF, as browsers play it.
//!
//! This uses the `gif` crate directly. `image` wraps it too, but refuses a block that it does not
//! know, and gives up on a file at its first fault.

use std::{io::Read, iter, path::Path};

use anyhow::{Context, Result, anyhow};
use gif::{ColorOutput, DecodeOptions, Decoder, DecodingError, DisposalMethod};
use image::{RgbaImage, metadata::Orientation};
use png::{BlendOp, DisposeOp};

use super::{
    canvas::{self, Canvas},
    colour::ColourSpace,
    picture::{Metadata, PictureFile, StoredFrame},
};
use crate::{input::memory::Memory, report::warning};

pub fn open(
    file: impl Read + 'static,
    path: &Path,
    aspect: f64,
    memory: &Memory,
) -> Result<PictureFile> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    options.allow_unknown_blocks(true);
    let mut decoder = options.read_info(file).map_err(damaged)?;
    let screen = [decoder.width(), decoder.height()].map(u32::from);
    let first = decoder
        .next_frame_info()
        .map_err(damaged)?
        .context("it is not a valid GIF: it has no frames")?;
    // Browsers enlarge a screen that is too small for the first frame.
    let width = screen[0].max(u32::from(first.left) + u32::from(first.width));
    let height = screen[1].max(u32::from(first.top) + u32::from(first.height));
    let first = Some(first.clone());
    let canvas = Canvas::new(width, height, memory)?;
    let metadata = Metadata {
        colour_space: decoder
            .icc_profile()
            .map_or(ColourSpace::Srgb, |it| ColourSpace::Icc(it.into())),
        orientation: Orientation::NoTransforms,
        pixel_aspect: aspect,
    };
    let name = path.display().to_string();
    let mut player = Player { decoder, canvas, first, memory: memory.clone(), name };
    let frames = Box::new(iter::from_fn(move || player.next().transpose()).fuse());
    Ok(PictureFile { frames, metadata, is_animated: true, has_alpha: true })
}

struct Player<R: Read> {
    decoder: Decoder<R>,
    canvas: Canvas,
    /// The first frame's description, until that frame is played.
    first: Option<gif::Frame<'static>>,
    memory: Memory,
    name: String,
}

impl<R: Read> Player<R> {
    fn next(&mut self) -> Result<Option<StoredFrame>> {
        let is_first = self.first.is_some();
        let next = match self.first.take() {
            None => self.decoder.next_frame_info().map(Option::<&_>::cloned),
            first => Ok(first),
        };
        let Some(frame) = next.inspect_err(|fault| self.warn(fault)).ok().flatten() else {
            return Ok(None);
        };
        // A frame's own size is not bound by the screen's.
        let (width, height) = (frame.width.into(), frame.height.into());
        self.memory.reserve(u32::max(width, 1), u32::max(height, 1), canvas::BYTES_PER_PIXEL)?;
        let mut image = RgbaImage::new(width, height);
        // The pixels that a fault leaves out stay clear.
        if !image.is_empty()
            && let Err(fault) = self.decoder.read_into_buffer(&mut image)
        {
            if is_first && image.iter().all(|&byte| byte == 0) {
                return Err(damaged(fault));
            }
            self.warn(&fault);
            if !is_first && matches!(fault, DecodingError::UnexpectedEof | DecodingError::Io(_)) {
                return Ok(None);
            }
        }
        let dispose = match frame.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => DisposeOp::None,
            DisposalMethod::Background => DisposeOp::Background,
            DisposalMethod::Previous => DisposeOp::Previous,
        };
        let place = (frame.left.into(), frame.top.into());
        let pixels = self.canvas.draw(&image, place, BlendOp::Over, dispose).into();
        // Viewers play a delay of one hundredth of a second as they play a delay of none.
        Ok(Some(StoredFrame {
            pixels,
            delay: (frame.delay > 1).then(|| f64::from(frame.delay) / 100.0),
        }))
    }

    fn warn(&self, fault: &DecodingError) {
        warning(&format!(
            "{} is damaged or cut short, and plays as far as it can: {fault}",
            self.name
        ));
    }
}

fn damaged(error: DecodingError) -> anyhow::Error {
    anyhow!("it is not a valid GIF: {error}")
}
