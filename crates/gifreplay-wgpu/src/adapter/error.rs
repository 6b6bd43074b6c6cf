//! Why a capture failed.

use super::wgpu;

/// Why a capture failed. What was recorded before can still be saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The texture can be neither sampled nor copied.
    #[error(
        "the texture has neither TEXTURE_BINDING nor COPY_SRC usage: configure the surface with \
         gifreplay_wgpu::surface_usage, or if that gives None, draw into a texture of your own, \
         capture that, and blit it to the surface"
    )]
    Unreadable,

    /// The texture has more than one sample a pixel.
    #[error("the texture is multisampled: capture its resolve target instead")]
    Multisampled,

    /// The texture is not 2D, or its format is not a colour that can be filtered.
    #[error(
        "cannot capture a {dimension:?} texture in {format:?}: it must be 2D filterable colour"
    )]
    #[non_exhaustive]
    #[allow(missing_docs, reason = "the message explains the fields")]
    Unsupported { dimension: wgpu::TextureDimension, format: wgpu::TextureFormat },

    /// The device is gone, and the captures on their way with it.
    #[error("the GPU device was lost: make a new Readback for the new device")]
    DeviceLost,

    /// The recorder refused the frame.
    #[error(transparent)]
    Recorder(#[from] gifreplay::Error),
}
