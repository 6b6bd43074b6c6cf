//! What differs between the releases of Bevy. The build script of version 0.20 sets `bevy_0_20`.

#[cfg(not(bevy_0_20))]
pub(crate) use self::bevy_0_19::*;
#[cfg(bevy_0_20)]
pub(crate) use self::bevy_0_20::*;

#[cfg(not(bevy_0_20))]
mod bevy_0_19 {
    use bevy::{
        camera::CompositingSpace,
        prelude::*,
        render::{camera::ExtractedCamera, renderer::WgpuWrapper},
        text::{LetterSpacing, LineHeight},
    };
    pub(crate) use gifreplay_wgpu::wgpu_29::Readback;

    /// Lets a resource hold wgpu's objects in a browser with threads.
    pub(crate) type Sendable<T> = WgpuWrapper<T>;

    pub(crate) type Spaces<'w, 's> = Query<'w, 's, &'static ExtractedCamera>;

    pub(crate) fn compositing_space(spaces: &Spaces, camera: Entity) -> Option<CompositingSpace> {
        spaces.get(camera).ok()?.compositing_space
    }

    pub(crate) fn text_span<'a>(
        text: &'a str,
        font: &'a TextFont,
    ) -> (Entity, usize, &'a str, &'a TextFont, Color, LineHeight, LetterSpacing) {
        (Entity::PLACEHOLDER, 0, text, font, Color::WHITE, default(), default())
    }
}

#[cfg(bevy_0_20)]
mod bevy_0_20 {
    use bevy::{
        camera::CompositingSpace, prelude::*, render::view::ResolvedCompositingSpace,
        text::TextElement,
    };
    pub(crate) use gifreplay_wgpu::wgpu_30::Readback;

    /// Bevy's own wrapper is private, and only a browser with threads needs one.
    pub(crate) type Sendable<T> = Box<T>;

    pub(crate) type Spaces<'w, 's> = Query<'w, 's, &'static ResolvedCompositingSpace>;

    pub(crate) fn compositing_space(spaces: &Spaces, camera: Entity) -> Option<CompositingSpace> {
        ResolvedCompositingSpace::space(spaces.get(camera).ok())
    }

    pub(crate) fn text_span<'a>(
        text: &'a str,
        font: &'a TextFont,
    ) -> (Entity, usize, TextElement<'a>) {
        let (color, line_height, letter_spacing) = (Color::WHITE, default(), default());
        (
            Entity::PLACEHOLDER,
            0,
            TextElement::Text { text, font, color, line_height, letter_spacing },
        )
    }
}
