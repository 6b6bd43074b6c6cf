//! The one-shot encoder: a file from frames, with no recorder.

use std::ffi::{CString, c_char};

use gifreplay::PendingFile;

use crate::{
    Frame, Out, SaveOptions, Text,
    argument::{create, duration, give, required},
    frame,
    save_options::options_for,
    status::{Failure, Result, Status, c_string, destroy, guard},
};

pub struct Encoder {
    /// It is gone once the file has ended.
    open: Option<gifreplay::Encoder<PendingFile>>,
    /// How the file ended: its path, or the failure that every later call repeats.
    outcome: Result<CString>,
}

impl Encoder {
    fn outcome(&self) -> Result<*const c_char> {
        Ok(self.outcome.as_ref().map_err(Failure::clone)?.as_ptr())
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_encoder_create(
    path: Text,
    options: *const SaveOptions,
    out: Out<Option<Box<Encoder>>>,
) -> Status {
    create(out, || {
        let path = path.required("path")?;
        // SAFETY: the header's rules for options.
        let options = unsafe { options_for(path, options) }?;
        let open = gifreplay::Encoder::new(PendingFile::create(path)?, options)?;
        // Only a panic while finishing leaves this outcome to be seen.
        Ok(Encoder { open: Some(open), outcome: Err(gifreplay::Error::Cancelled.into()) })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_encoder_push(
    encoder: Option<&mut Encoder>,
    frame: Option<&Frame>,
    seconds: f64,
) -> Status {
    guard(|| {
        let encoder = required(encoder, "encoder")?;
        // SAFETY: the header's rules for a frame.
        let (frame, shown) = (unsafe { frame::view(frame) }?, duration(seconds, "seconds")?);
        let Some(open) = &mut encoder.open else {
            encoder.outcome()?;
            return Err(Failure::invalid("encoder", "its file is finished"));
        };
        open.push(frame, shown).map_err(Failure::from).inspect_err(|failure| {
            *encoder = Encoder { open: None, outcome: Err(failure.clone()) };
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_encoder_finish(
    encoder: Option<&mut Encoder>,
    path: Out<*const c_char>,
) -> Status {
    give(path, || {
        let encoder = required(encoder, "encoder")?;
        if let Some(open) = encoder.open.take() {
            let path = open.finish().and_then(|(file, _)| file.commit());
            encoder.outcome = path.map(|path| c_string(path.display())).map_err(Failure::from);
        }
        encoder.outcome()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_encoder_destroy(encoder: Option<Box<Encoder>>) {
    destroy(encoder);
}
