//! Readback for an OpenGL game, through the game's own loader.

use std::{
    ffi::{CStr, c_char, c_void},
    mem,
};

use gifreplay_glow::{Error, Readback, glow};

use crate::{
    GIFREPLAY_INTERNAL, GIFREPLAY_INVALID, GIFREPLAY_UNSUPPORTED,
    argument::required,
    status::{Failure, Result},
};

pub type GlLoader = Option<unsafe extern "C" fn(name: *const c_char) -> *mut c_void>;

/// Dropping it makes no OpenGL call, so the context may already be gone.
pub(crate) struct OpenGl {
    pub functions: glow::Context,
    pub readback: Readback,
}

impl OpenGl {
    /// # Safety
    /// `loader` must give OpenGL's functions, or null.
    pub unsafe fn load(loader: GlLoader) -> Result<Self> {
        type GetString = unsafe extern "system" fn(name: u32) -> *const u8;
        let loader = required(loader, "loader")?;
        // SAFETY: the caller's promise. `glGetString` has that type, and gives null with no context.
        unsafe {
            let find = |name: &CStr| loader(name.as_ptr()).cast_const();
            // glow would panic at either of these mistakes.
            let get_string =
                mem::transmute::<*const c_void, Option<GetString>>(find(c"glGetString"))
                    .ok_or_else(|| Failure::invalid("loader", "it does not find glGetString"))?;
            if get_string(glow::VERSION).is_null() {
                return Err(Failure::invalid("OpenGL context", "none is current on this thread"));
            }
            let functions = glow::Context::from_loader_function_cstr(find);
            Ok(Self { functions, readback: Readback::new() })
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Recorder(error) => error.into(),
            Error::UnsupportedVersion(_) => Self::new(GIFREPLAY_UNSUPPORTED, error),
            Error::Driver(cause) => {
                let advice = "if the context was lost, call gifreplay_release_gl";
                Self::new(GIFREPLAY_INTERNAL, format_args!("OpenGL failed ({cause}): {advice}"))
            }
            _ => Self::new(GIFREPLAY_INVALID, error),
        }
    }
}
