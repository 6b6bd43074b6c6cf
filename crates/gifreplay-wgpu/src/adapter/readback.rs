//! From a frame's texture to the recorder.

use std::time::Duration;

use gifreplay::Recorder;

use super::{
    Error,
    probe::Probe,
    ring::Ring,
    scaler::{Scaler, samples_linear},
    wgpu::{self, TextureUsages},
};

/// The usage to configure a surface with, so that its frames can be captured.
///
/// It is `None` for a surface that cannot be read, as on wgpu's OpenGL backend. Then draw into a
/// texture of your own with `TEXTURE_BINDING` usage, capture that, and put it on the surface with
/// [`wgpu::util::TextureBlitter`].
pub fn surface_usage(capabilities: &wgpu::SurfaceCapabilities) -> Option<TextureUsages> {
    [TextureUsages::TEXTURE_BINDING, TextureUsages::COPY_SRC]
        .into_iter()
        .find(|&usage| capabilities.usages.contains(usage))
        .map(|usage| usage | TextureUsages::RENDER_ATTACHMENT)
}

/// Carries frames from one device to one [`Recorder`].
///
/// A texture may be of any filterable colour format, and its size and format may change from frame
/// to frame. Float formats are taken as linear light and clipped to white, so capture an HDR scene
/// after tone mapping.
///
/// For a multisampled scene, capture the resolve target. After [`Error::DeviceLost`], make a `Readback` for the new
/// device and keep the recorder.
#[derive(Debug)]
pub struct Readback {
    device: wgpu::Device,
    scaler: Scaler,
    ring: Ring,
    /// Gone once it has found the device lost.
    probe: Option<Probe>,
    linear: Option<bool>,
}

impl Readback {
    /// Compiles the scaling shader. Buffers are made when they are first needed.
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            scaler: Scaler::new(device),
            ring: Ring::default(),
            probe: Some(Probe::new(device)),
            linear: None,
        }
    }

    /// Says whether a shader that samples the texture gets linear light, for a game that goes
    /// against the convention: that sRGB and float formats give it, and the others do not.
    #[must_use]
    pub fn with_linear_light(self, linear: bool) -> Self {
        Self { linear: Some(linear), ..self }
    }

    /// Offers the frame that the game drew at `time`. Call it every frame.
    ///
    /// It captures what the commands submitted so far leave in `texture`. Whatever is drawn later,
    /// such as a menu, stays out of the recording. If every buffer is still with the GPU, the
    /// capture passes to a later frame.
    pub fn capture(
        &mut self,
        recorder: &mut Recorder,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
        time: Duration,
    ) -> Result<(), Error> {
        if self.prepare(recorder, texture, time)? {
            let descriptor = wgpu::CommandEncoderDescriptor { label: Some("gifreplay") };
            let mut encoder = self.device.create_command_encoder(&descriptor);
            self.send(recorder, &mut encoder, texture, time);
            queue.submit([encoder.finish()]);
        }
        Ok(())
    }

    /// Like [`capture`](Self::capture), at this point among the game's own commands. The game
    /// submits `encoder`, so this is the cheaper of the two.
    pub fn encode(
        &mut self,
        recorder: &mut Recorder,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        time: Duration,
    ) -> Result<(), Error> {
        if self.prepare(recorder, texture, time)? {
            self.send(recorder, encoder, texture, time);
        }
        Ok(())
    }

    /// Gives the recorder the captures that have arrived, as `capture` and `encode` do first.
    ///
    /// wgpu notices an arrival when the queue is submitted to or the device is polled. To have the
    /// very last frames before quitting, poll with `Wait` and then call this.
    pub fn collect(&mut self, recorder: &mut Recorder) -> Result<(), Error> {
        if self.ring.has_arrival() {
            self.check_device()?;
            self.ring.deliver(recorder)?;
        }
        Ok(())
    }

    /// How many captures are on their way to the recorder.
    pub fn in_flight(&self) -> usize {
        self.ring.len()
    }

    /// Collects, and says whether to capture this frame.
    fn prepare(
        &mut self,
        recorder: &mut Recorder,
        texture: &wgpu::Texture,
        time: Duration,
    ) -> Result<bool, Error> {
        self.collect(recorder)?;
        if !recorder.is_due(time) {
            return Ok(false);
        }
        self.check_device()?;
        self.scaler.check(texture)?;
        Ok(!self.ring.is_full())
    }

    fn send(
        &mut self,
        recorder: &mut Recorder,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        time: Duration,
    ) {
        let is_linear = self.linear.unwrap_or(samples_linear(texture.format()));
        let source = self.scaler.sampled_view(encoder, texture);
        for read in recorder.reads(time, texture.width(), texture.height()) {
            let scaled = self.scaler.scale(encoder, &source, &read, is_linear);
            self.ring.send(&self.device, encoder, &scaled, read);
        }
    }

    fn check_device(&mut self) -> Result<(), Error> {
        if self.probe.as_ref().is_none_or(|probe| probe.is_lost(&self.device)) {
            (self.probe, self.ring) = (None, Ring::default());
            return Err(Error::DeviceLost);
        }
        Ok(())
    }
}
