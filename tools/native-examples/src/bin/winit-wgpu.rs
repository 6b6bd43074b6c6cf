//! winit and wgpu, with the egui overlay. F11 opens it, and F10 saves the last seconds.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use gifreplay::InstantReplay;
use gifreplay_egui::Overlay;
use gifreplay_wgpu::wgpu_30::{Readback, surface_usage};
use native_examples::{Example, Scene};
use wgpu::{CurrentSurfaceTexture, TextureFormat, TextureUsages, util::TextureBlitter};
use winit::{
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{Window, WindowAttributes},
};

fn main() -> Result<()> {
    native_examples::run::<Game>()
}

struct Game {
    replay: InstantReplay,
    readback: Readback,
    overlay: Overlay,
    #[cfg(feature = "gamepad")]
    gamepads: gilrs::Gilrs,
    graphics: Graphics,
}

impl Example for Game {
    fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let graphics = pollster::block_on(Graphics::new(event_loop, attributes))?;
        Ok(Self {
            replay: InstantReplay::new(native_examples::options())?,
            readback: Readback::new(&graphics.device),
            overlay: Overlay::new(),
            #[cfg(feature = "gamepad")]
            gamepads: gilrs::Gilrs::new()
                .map_err(|error| anyhow::anyhow!("no gamepads: {error}"))?,
            graphics,
        })
    }

    fn frame(&mut self, scene: &mut Scene, width: u32, height: u32) -> Result<()> {
        let Self { replay, readback, overlay, graphics, .. } = self;
        #[cfg(feature = "gamepad")]
        native_examples::gamepad::pass_on(&mut self.gamepads, overlay);
        scene.advance(replay);
        let Some(frame) = graphics.next_frame(width, height)? else { return Ok(()) };
        let own_texture = graphics.draw_game(scene.draw(width, height), &frame.texture);

        // After the game and before egui, so that the GIF has no overlay or toast in it.
        let texture = if graphics.is_readable { &frame.texture } else { &own_texture };
        let captured =
            readback.capture(replay.recorder_mut(), &graphics.queue, texture, scene.time());
        if let Err(error) = captured {
            replay.report(&error);
        }

        graphics.draw_egui(&frame.texture, |ctx| native_examples::log(overlay.show(ctx, replay)));
        graphics.queue.present(frame);
        Ok(())
    }

    fn event(&mut self, event: &WindowEvent) {
        _ = self.graphics.egui.on_window_event(&self.graphics.window, event);
    }

    fn window(&self) -> &Window {
        &self.graphics.window
    }
}

/// What any wgpu game with egui has. Only the surface's usage is for recording.
struct Graphics {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    is_readable: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    picture: Option<wgpu::Texture>,
    blitter: TextureBlitter,
    egui: egui_winit::State,
    egui_renderer: egui_wgpu::Renderer,
    window: Arc<Window>,
}

impl Graphics {
    async fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wanted).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;

        let mut config = surface.get_default_config(&adapter, 1, 1).context("no surface format")?;
        let capabilities = surface.get_capabilities(&adapter);
        let usage = surface_usage(&capabilities);
        config.usage = usage.unwrap_or(TextureUsages::RENDER_ATTACHMENT);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // egui blends best without sRGB conversion.
        let plain = config.format.remove_srgb_suffix();
        if capabilities.formats.contains(&plain) {
            config.format = plain;
        }

        let (root, scale) = (egui::ViewportId::ROOT, Some(window.scale_factor() as f32));
        Ok(Self {
            egui: egui_winit::State::new(Default::default(), root, &window, scale, None, None),
            egui_renderer: egui_wgpu::Renderer::new(&device, config.format, Default::default()),
            blitter: TextureBlitter::new(&device, config.format),
            picture: None,
            is_configured: false,
            is_readable: usage.is_some(),
            surface,
            config,
            device,
            queue,
            window,
        })
    }

    fn next_frame(&mut self, width: u32, height: u32) -> Result<Option<wgpu::SurfaceTexture>> {
        if !self.is_configured || (self.config.width, self.config.height) != (width, height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.device, &self.config);
            (self.is_configured, self.picture) = (true, None);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Outdated => self.is_configured = false,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            failure => bail!("the window's surface failed: {failure:?}"),
        }
        Ok(None)
    }

    /// Puts the game's pixels on the frame, and returns the texture that they went through.
    fn draw_game(&mut self, rgba: &[u8], frame: &wgpu::Texture) -> wgpu::Texture {
        let format = TextureFormat::Rgba8Unorm;
        let picture = self.picture.get_or_insert_with(|| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("game"),
                size: frame.size(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: if frame.format().is_srgb() { format.add_srgb_suffix() } else { format },
                usage: TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            })
        });
        let bytes_per_row = Some(frame.width() * 4);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.queue.write_texture(picture.as_image_copy(), rgba, layout, frame.size());
        let [from, to] = [&*picture, frame].map(|texture| texture.create_view(&Default::default()));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.blitter.copy(&self.device, &mut encoder, &from, &to);
        self.queue.submit([encoder.finish()]);
        picture.clone()
    }

    fn draw_egui(&mut self, frame: &wgpu::Texture, mut show: impl FnMut(&egui::Context)) {
        let Self { device, queue, egui, egui_renderer: renderer, window, .. } = self;
        let input = egui.take_egui_input(window);
        let mut output = egui.egui_ctx().run_ui(input, |ui| show(ui.ctx()));
        egui.handle_platform_output(window, output.platform_output);
        let meshes = egui.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [frame.width(), frame.height()],
            pixels_per_point: output.pixels_per_point,
        };
        for (id, changes) in &output.textures_delta.set {
            changes.iter().for_each(|change| renderer.update_texture(device, queue, *id, change));
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), &meshes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in &output.textures_delta.free {
            renderer.free_texture(id);
        }
        output.textures_delta.clear();
    }
}
