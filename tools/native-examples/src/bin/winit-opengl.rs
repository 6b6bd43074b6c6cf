//! winit and OpenGL, with the egui overlay. F11 opens it, and F10 saves the last seconds.

#![allow(unsafe_code, reason = "every OpenGL call is unsafe")]

use std::{num::NonZeroU32, sync::Arc};

use anyhow::{Context, Result, anyhow};
use egui_glow::EguiGlow;
use gifreplay::InstantReplay;
use gifreplay_egui::Overlay;
use gifreplay_glow::glow_0_17::{Readback, Source};
use glow::HasContext;
use glutin::{
    context::{ContextAttributesBuilder, PossiblyCurrentContext},
    display::GetGlDisplay,
    prelude::*,
    surface::{Surface, SwapInterval, WindowSurface},
};
use glutin_winit::{DisplayBuilder, GlWindow};
use native_examples::{Example, Scene};
use winit::{
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    raw_window_handle::HasWindowHandle,
    window::{Window, WindowAttributes},
};

fn main() -> Result<()> {
    native_examples::run::<Game>()
}

struct Game {
    replay: InstantReplay,
    readback: Readback,
    overlay: Overlay,
    graphics: Graphics,
}

impl Example for Game {
    fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        Ok(Self {
            graphics: Graphics::new(event_loop, attributes)?,
            replay: InstantReplay::new(native_examples::options())?,
            readback: Readback::new(),
            overlay: Overlay::new(),
        })
    }

    fn frame(&mut self, scene: &mut Scene, width: u32, height: u32) -> Result<()> {
        let Self { replay, readback, overlay, graphics } = self;
        scene.advance(replay);
        graphics.draw_game(scene.draw(width, height), width as i32, height as i32);

        // After the game and before egui, so that the GIF has no overlay or toast in it.
        let (recorder, source) = (replay.recorder_mut(), Source::window(width, height));
        // SAFETY: the game has one context, which is always current.
        let captured = unsafe { readback.capture(recorder, &graphics.gl, source, scene.time()) };
        if let Err(error) = captured {
            replay.report(&error);
        }

        let Graphics { egui, window, surface, context, .. } = graphics;
        egui.run(window, |ui| native_examples::log(overlay.show(ui.ctx(), replay)));
        egui.paint(window);
        Ok(surface.swap_buffers(context)?)
    }

    fn event(&mut self, event: &WindowEvent) {
        let Graphics { egui, window, surface, context, .. } = &mut self.graphics;
        if let WindowEvent::Resized(_) = event {
            window.resize_surface(surface, context);
        }
        _ = egui.on_window_event(window, event);
    }

    fn window(&self) -> &Window {
        &self.graphics.window
    }
}

/// What any OpenGL game with egui has. None of it is for recording.
struct Graphics {
    gl: Arc<glow::Context>,
    egui: EguiGlow,
    picture: glow::Texture,
    framebuffer: glow::Framebuffer,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    window: Window,
}

impl Graphics {
    fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes))
            .build(event_loop, Default::default(), |configs| {
                configs.min_by_key(GlConfig::num_samples).expect("glutin offers a config")
            })
            .map_err(|error| anyhow!("cannot start OpenGL: {error}"))?;
        let (window, display) = (window.context("no window")?, config.display());
        let wanted = ContextAttributesBuilder::new().build(Some(window.window_handle()?.as_raw()));
        let surface = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window outlives the surface and the context, which is current before use.
        unsafe {
            let surface = display.create_window_surface(&config, &surface)?;
            let context = display.create_context(&config, &wanted)?.make_current(&surface)?;
            // A virtual display has no refresh to wait for.
            _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let gl = Arc::new(gl);
            Ok(Self {
                egui: EguiGlow::new(event_loop, gl.clone(), None, None, true),
                picture: gl.create_texture().map_err(anyhow::Error::msg)?,
                framebuffer: gl.create_framebuffer().map_err(anyhow::Error::msg)?,
                gl,
                surface,
                context,
                window,
            })
        }
    }

    fn draw_game(&self, rgba: &[u8], w: i32, h: i32) {
        use glow::{COLOR_ATTACHMENT0, READ_FRAMEBUFFER, RGBA, RGBA8, TEXTURE_2D, UNSIGNED_BYTE};
        let (gl, picture) = (&self.gl, Some(self.picture));
        let pixels = glow::PixelUnpackData::Slice(Some(rgba));
        // SAFETY: the context is current, and `rgba` is a whole frame of this size.
        unsafe {
            gl.bind_texture(TEXTURE_2D, picture);
            gl.tex_image_2d(TEXTURE_2D, 0, RGBA8 as i32, w, h, 0, RGBA, UNSIGNED_BYTE, pixels);
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(self.framebuffer));
            gl.framebuffer_texture_2d(READ_FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, picture, 0);
            gl.blit_framebuffer(0, 0, w, h, 0, h, w, 0, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
    }
}

impl Drop for Graphics {
    fn drop(&mut self) {
        self.egui.destroy();
    }
}
