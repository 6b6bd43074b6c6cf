//! The preview and the filmstrip, as textures.

use egui::{ColorImage, TextureHandle, TextureOptions};
use gifreplay::{Filter, Image, InstantReplay};

#[derive(Default)]
pub(crate) struct Pictures {
    pub preview: Option<TextureHandle>,
    pub thumbnails: Vec<TextureHandle>,
    preview_index: Option<usize>,
}

impl Pictures {
    /// Uploads what has changed.
    pub fn update(&mut self, ctx: &egui::Context, replay: &mut InstantReplay) {
        let options = match replay.recorder().filter() {
            Filter::Nearest => TextureOptions::NEAREST,
            _ => TextureOptions::LINEAR,
        };
        for image in replay.thumbnails().iter().skip(self.thumbnails.len()) {
            self.thumbnails.push(ctx.load_texture("gifreplay", convert(ctx, image), options));
        }
        if let Some((index, image)) = replay.preview()
            && self.preview_index.replace(index) != Some(index)
        {
            let image = convert(ctx, image);
            match &mut self.preview {
                Some(texture) => texture.set(image, options),
                None => self.preview = Some(ctx.load_texture("gifreplay", image, options)),
            }
        }
    }
}

/// Shrinks a picture that is past the painter's limit.
fn convert(ctx: &egui::Context, image: &Image) -> ColorImage {
    let (width, height) = (image.width(), image.height());
    let limit = ctx.input(|input| input.max_texture_side) as u32;
    let smaller = match width.max(height).div_ceil(limit) {
        1 => None,
        n => image.as_frame().resized(width.div_ceil(n), height.div_ceil(n), Filter::Smooth).ok(),
    };
    let image = smaller.as_ref().unwrap_or(image);
    let size = [image.width() as usize, image.height() as usize];
    ColorImage::from_rgba_premultiplied(size, image.rgba())
}
