//! Records a wgpu game with [`gifreplay`], without stalling its frames.
//!
//! When a capture is due, the frame is scaled on the GPU and copied into one of a ring of buffers.
//! A later frame finds the buffer ready and gives it to the recorder, with the time at which it
//! was drawn. Nothing waits for the GPU.
//!
//! ```no_run
//! # use gifreplay_wgpu::wgpu;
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
//! The crate's root is for wgpu 31. The features `wgpu-29` and `wgpu-30` each add a module with the same
//! names, for a game whose engine needs that release.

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
    pub use ::wgpu_29 as wgpu;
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

#[cfg(feature = "wgpu-31")]
pub use self::wgpu_31::*;
