//! Records a wgpu game with [`gifreplay`], without stalling its frames.
//!
//! When a capture is due, the frame is scaled on the GPU and copied into one of a ring of buffers.
//! A later frame finds the buffer ready and gives it to the recorder, with the time at which it
//! was drawn. Nothing waits for the GPU.
//!
//! ```no_run
//! # fn game(device: wgpu::Device, queue: wgpu::Queue, frame: wgpu::SurfaceTexture)
//! #     -> Result<(), gifreplay_wgpu::Error> {
//! # let elapsed = std::time::Duration::ZERO;
//! let mut recorder = gifreplay::Recorder::new();
//! let mut readback = gifreplay_wgpu::Readback::new(&device);
//! // Every frame, once the drawing that belongs in the GIF has been submitted.
//! readback.capture(&mut recorder, &queue, &frame.texture, elapsed)?;
//! # Ok(()) }
//! ```
//!
//! A surface must be configured to be read: see [`surface_usage`].
//!
//! Each release of wgpu has a feature: `wgpu-29`, `wgpu-30`, `wgpu-31`. The first is the default, so turn the
//! default features off to choose another. The crate's root serves the oldest one that is enabled, and
//! each also has a module, for a program with several.

#![allow(clippy::duplicate_mod, reason = "one source serves every release")]

// The descriptor has no default, and release 31 gave it another field.
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30"))]
macro_rules! texture_descriptor {
    ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* } };
}

/// The adapter for wgpu 29.
#[cfg(feature = "wgpu-29")]
#[path = "."]
pub mod wgpu_29 {
    mod adapter;
    /// The release of wgpu that these types take.
    pub use ::wgpu;
    pub use adapter::*;
}

/// The adapter for wgpu 30.
#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod wgpu_30 {
    mod adapter;
    /// The release of wgpu that these types take.
    pub use ::wgpu_30 as wgpu;
    pub use adapter::*;
}

/// The adapter for wgpu 31.
#[cfg(feature = "wgpu-31")]
#[path = "."]
pub mod wgpu_31 {
    macro_rules! texture_descriptor {
        ($($fields:tt)*) => {
            wgpu::TextureDescriptor { texture_binding_view_dimension: None, $($fields)* }
        };
    }

    mod adapter;
    /// The release of wgpu that these types take.
    pub use ::wgpu_31 as wgpu;
    pub use adapter::*;
}

#[cfg(feature = "wgpu-29")]
pub use self::wgpu_29::*;
#[cfg(all(feature = "wgpu-30", not(feature = "wgpu-29")))]
pub use self::wgpu_30::*;
#[cfg(all(feature = "wgpu-31", not(any(feature = "wgpu-29", feature = "wgpu-30"))))]
pub use self::wgpu_31::*;
