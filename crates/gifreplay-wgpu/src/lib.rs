//! Records a wgpu 29 game with [`gifreplay`], without stalling its frames.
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

#![cfg(feature = "wgpu-29")]

mod error;
mod probe;
mod readback;
mod ring;
mod scaler;

pub use error::Error;
pub use readback::{Readback, surface_usage};
