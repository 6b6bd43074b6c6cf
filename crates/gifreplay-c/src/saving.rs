//! A background save to a path of the game's own.

use std::ffi::{CString, c_char};

use gifreplay::{Clip, Error};

use crate::{
    Out, SaveOptions, Text,
    argument::{create, give, required},
    save_options::options_for,
    status::{Failure, Result, Status, c_string, destroy, guard},
};

pub struct Saving {
    running: Option<gifreplay::Saving>,
    /// The file's path, once `running` has been waited for. C may ask for it again.
    outcome: Result<CString>,
}

impl Saving {
    fn wait(&mut self) -> &Result<CString> {
        if let Some(running) = self.running.take() {
            let saved = running.wait().map_err(Failure::from);
            self.outcome = saved.map(|saved| c_string(saved.path().display()));
        }
        &self.outcome
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        self.wait();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_saving_create(
    clip: Option<&Clip>,
    path: Text,
    options: *const SaveOptions,
    out: Out<Option<Box<Saving>>>,
) -> Status {
    create(out, || {
        let (clip, path) = (required(clip, "clip")?, path.required("path")?);
        // SAFETY: the header's rules for options.
        let options = unsafe { options_for(path, options) }?;
        if clip.is_empty() {
            return Err(Error::EmptyClip.into());
        }
        Ok(Saving { running: Some(clip.save(path, options)), outcome: Ok(CString::default()) })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_saving_progress(saving: Option<&Saving>, out: Out<f32>) -> Status {
    give(out, || {
        let running = required(saving, "saving")?.running.as_ref().filter(|it| !it.is_finished());
        Ok(running.map_or(1.0, |running| running.progress().min(1_f32.next_down())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_saving_cancel(saving: Option<&mut Saving>) -> Status {
    guard(|| {
        required(saving, "saving")?.running.iter().for_each(gifreplay::Saving::cancel);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_saving_wait(
    saving: Option<&mut Saving>,
    path: Out<*const c_char>,
) -> Status {
    give(path, || {
        let outcome = required(saving, "saving")?.wait();
        Ok(outcome.as_ref().map_err(Failure::clone)?.as_ptr())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_saving_destroy(saving: Option<Box<Saving>>) {
    destroy(saving);
}
