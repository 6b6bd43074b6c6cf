//! wgpu and OpenGL with no window, for this workspace's tests and the readback benchmark.
//! Failures panic.

#[cfg(target_os = "linux")]
mod gl;
mod gpu;

#[cfg(target_os = "linux")]
pub use gl::{Gl, GlApi};
pub use gpu::Gpu;
