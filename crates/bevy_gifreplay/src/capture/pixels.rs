//! Reads a whole frame back. The render thread waits for it, since none may be dropped.

use std::{
    sync::mpsc::{self, Receiver, Sender},
    time::Duration,
};

use bevy::{
    platform::cell::SyncCell,
    prelude::*,
    render::{
        RenderApp,
        render_resource::{
            BufferDescriptor, BufferUsages, MapMode, PollType, TexelCopyBufferInfo,
            TexelCopyBufferLayout, Texture,
        },
        renderer::{RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
    },
};
use gifreplay::{Frame, Image};

use crate::recording::{Subject, mirror::Mirror};

/// A frame's serial number, and its picture if it had one.
type Delivery = (u64, Option<Image>);

pub(super) struct Deliveries(SyncCell<Receiver<Delivery>>);

impl Deliveries {
    pub fn next(&mut self, patience: Duration) -> Option<Delivery> {
        self.0.get().recv_timeout(patience).ok()
    }
}

#[derive(Resource)]
struct Courier(Sender<Delivery>);

pub(super) fn set_up(app: &mut App) -> Deliveries {
    let (sender, receiver) = mpsc::channel();
    app.sub_app_mut(RenderApp)
        .insert_resource(Courier(sender))
        .add_systems(RenderGraph, deliver.in_set(RenderGraphSystems::Finish));
    Deliveries(SyncCell::new(receiver))
}

fn deliver(
    courier: Res<Courier>,
    subject: Res<Subject>,
    mirror: Res<Mirror>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    if let Some(serial) = subject.purpose.serial {
        let picture = mirror.picture().and_then(|texture| read(&device, &queue, texture));
        // Nobody listens once the game has quit.
        _ = courier.0.send((serial, picture));
    }
}

/// `None` if the device is lost.
fn read(device: &RenderDevice, queue: &RenderQueue, texture: &Texture) -> Option<Image> {
    let size = texture.size();
    let stride = RenderDevice::align_copy_bytes_per_row(size.width as usize * 4);
    let buffer = device.create_buffer(&BufferDescriptor {
        label: Some("gifreplay capture"),
        size: stride as u64 * u64::from(size.height),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = TexelCopyBufferLayout { bytes_per_row: Some(stride as u32), ..default() };
    let mut encoder = device.create_command_encoder(&default());
    let destination = TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, size);
    queue.submit([encoder.finish()]);

    let (answer, mapped) = mpsc::channel();
    buffer.map_async(MapMode::Read, .., move |result| _ = answer.send(result));
    device.poll(PollType::wait_indefinitely()).ok()?;
    mapped.recv().ok()?.ok()?;
    let bytes = buffer.get_mapped_range(..);
    #[cfg(bevy_0_20)]
    let bytes = bytes.ok()?;
    let frame = Frame::rgba(&bytes, size.width, size.height).ok()?.with_stride(stride).ok()?;
    Some(frame.to_image())
}
