//! wgpu and OpenGL with no window, for this workspace's tests and the readback benchmark.
//! Failures panic.

#[cfg(all(feature = "opengl", target_os = "linux"))]
mod gl;
#[cfg(feature = "wgpu")]
mod gpu;

#[cfg(all(feature = "opengl", target_os = "linux"))]
pub use gl::{Gl, GlApi};
#[cfg(feature = "wgpu")]
pub use gpu::Gpu;
