//! Tells whether a device is lost.
//!
//! wgpu panics on reading a lost device's buffer, and a device's one lost-callback belongs to the
//! game. But a lost device refuses a mapping at once, which makes a cheap test.

use std::sync::{Arc, OnceLock};

use super::wgpu;

#[derive(Debug)]
pub(crate) struct Probe(wgpu::Buffer);

impl Probe {
    pub fn new(device: &wgpu::Device) -> Self {
        Self(device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("gifreplay probe"),
            size: wgpu::MAP_ALIGNMENT,
            usage: wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        }))
    }

    pub fn is_lost(&self, device: &wgpu::Device) -> bool {
        // Keeps the refusal from the game's error handler.
        let _scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let refused = Arc::new(OnceLock::new());
        let answer = refused.clone();
        self.0.map_async(wgpu::MapMode::Read, .., move |result| _ = answer.set(result.is_err()));
        let is_lost = refused.get() == Some(&true);
        self.0.unmap();
        is_lost
    }
}
