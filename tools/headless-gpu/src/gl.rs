//! An OpenGL context, through EGL.

#![allow(unsafe_code, reason = "every OpenGL call is unsafe")]

use std::{ops::Deref, sync::OnceLock};

use gifreplay_glow::glow::{self, HasContext};
use glutin::{
    api::egl::{context::PossiblyCurrentContext, device::Device, display::Display},
    config::{ConfigSurfaceTypes, ConfigTemplateBuilder},
    context::{ContextApi, ContextAttributesBuilder, Version},
    prelude::*,
};

/// A kind of context.
#[derive(Clone, Copy, Debug)]
pub enum GlApi {
    /// OpenGL 3.2, core profile, or later.
    Desktop,
    /// OpenGL ES 3.0 or later.
    Embedded,
}

/// A context that is current on this thread, until another is opened.
pub struct Gl {
    gl: glow::Context,
    _context: PossiblyCurrentContext,
}

impl Gl {
    /// Opens a context on the first device.
    pub fn open(api: GlApi) -> Self {
        static DISPLAY: OnceLock<Display> = OnceLock::new();
        let api = match api {
            GlApi::Desktop => ContextApi::OpenGl(Some(Version::new(3, 2))),
            GlApi::Embedded => ContextApi::Gles(Some(Version::new(3, 0))),
        };
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        // SAFETY: no native handle is passed, and the context is current when its functions load.
        unsafe {
            let display = DISPLAY.get_or_init(|| {
                let device = Device::query_devices().ok().and_then(|mut devices| devices.next());
                let device =
                    device.expect("EGL has a device (`cargo xtask test-engines` adds one)");
                Display::with_device(&device, None).unwrap()
            });
            let config = display.find_configs(template.build()).unwrap().next().unwrap();
            let context = display.create_context(&config, &attributes).unwrap();
            let context = context.make_current_surfaceless().unwrap();
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Self { gl, _context: context }
        }
    }

    /// A framebuffer with one renderbuffer. Both are left bound.
    pub fn framebuffer(&self, size: (u32, u32), format: u32, samples: i32) -> glow::Framebuffer {
        use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, RENDERBUFFER};
        let (width, height) = (size.0 as i32, size.1 as i32);
        // SAFETY: the context is current, and no call here takes a pointer.
        unsafe {
            let (framebuffer, color) = (self.create_framebuffer(), self.create_renderbuffer().ok());
            self.bind_renderbuffer(RENDERBUFFER, color);
            self.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, width, height);
            self.bind_framebuffer(FRAMEBUFFER, framebuffer.clone().ok());
            self.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, color);
            assert_eq!(self.check_framebuffer_status(FRAMEBUFFER), glow::FRAMEBUFFER_COMPLETE);
            framebuffer.unwrap()
        }
    }

    /// A framebuffer that holds these RGBA rows, the first at the bottom. It is left bound.
    pub fn framebuffer_of(&self, (width, height): (u32, u32), rgba: &[u8]) -> glow::Framebuffer {
        use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, RGBA, RGBA8, TEXTURE_2D, UNSIGNED_BYTE};
        assert_eq!(rgba.len(), (width * height * 4) as usize);
        let (width, height) = (width as i32, height as i32);
        let (format, pixels) = (RGBA8 as i32, glow::PixelUnpackData::Slice(Some(rgba)));
        // SAFETY: the context is current, and the pixels are as many as the upload reads.
        unsafe {
            let (framebuffer, texture) =
                (self.create_framebuffer().ok(), self.create_texture().ok());
            self.bind_texture(TEXTURE_2D, texture);
            self.tex_image_2d(TEXTURE_2D, 0, format, width, height, 0, RGBA, UNSIGNED_BYTE, pixels);
            self.bind_framebuffer(FRAMEBUFFER, framebuffer);
            self.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
            framebuffer.unwrap()
        }
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.gl
    }
}
