//! The main handle, and the calls that record.

use std::{ffi::c_int, num::NonZero};

use gifreplay::InstantReplay;
use gifreplay_glow::{Source, glow};
use gifreplay_ui::{PixelPainter, Ui};

use crate::{
    Frame, Options, Out, Text,
    argument::{create, duration, give, read_options, required, unsigned},
    events::{Event, Events},
    frame,
    opengl::{GlLoader, OpenGl},
    status::{Result, Status, answer, destroy, guard},
};

/// The header's `gifreplay`.
pub struct Replay {
    pub(crate) instant: InstantReplay,
    pub(crate) ui: Ui,
    pub(crate) painter: PixelPainter,
    pub(crate) events: Events,
    pub(crate) opengl: Option<OpenGl>,
}

/// Runs the body of a C function whose first argument is the main handle.
pub(crate) fn with(
    replay: Option<&mut Replay>,
    body: impl FnOnce(&mut Replay) -> Result,
) -> Status {
    guard(|| body(required(replay, "replay")?))
}

/// Like [`with`], for a capture. Few games check a call that they make in every frame, so a failure
/// also becomes a toast and a warning.
pub(crate) fn capturing(
    replay: Option<&mut Replay>,
    body: impl FnOnce(&mut Replay) -> Result,
) -> Status {
    with(replay, |replay| body(replay).inspect_err(|failure| replay.instant.report(failure)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_create(
    options: *const Options,
    out: Out<Option<Box<Replay>>>,
) -> Status {
    // SAFETY: the header's rules for options.
    create(out, || unsafe {
        let options = required(read_options(options)?, "options")?;
        let (ui, painter) = (options.ui()?, options.painter()?);
        let instant = InstantReplay::new(options.replay()?)?;
        Ok(Replay { instant, ui, painter, events: Events::default(), opengl: None })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_destroy(replay: Option<Box<Replay>>) {
    destroy(replay);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_push(
    replay: Option<&mut Replay>,
    frame: Option<&Frame>,
    time: f64,
) -> Status {
    capturing(replay, |replay| {
        // SAFETY: the header's rules for a frame.
        let frame = unsafe { frame::view(frame) }?;
        replay.instant.recorder_mut().push(frame, duration(time, "time")?)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_push_gl(
    replay: Option<&mut Replay>,
    loader: GlLoader,
    framebuffer: u32,
    width: c_int,
    height: c_int,
    time: f64,
) -> Status {
    capturing(replay, |Replay { instant, opengl, .. }| {
        let (width, height) = (unsigned(width, "width")?, unsigned(height, "height")?);
        let time = duration(time, "time")?;
        let source = match NonZero::new(framebuffer) {
            Some(name) => Source::framebuffer(glow::NativeFramebuffer(name), width, height),
            None => Source::window(width, height),
        };
        // SAFETY: the header asks for a true loader, and for the same context to be current.
        unsafe {
            let OpenGl { functions, readback } = match opengl {
                Some(opengl) => opengl,
                None => opengl.insert(OpenGl::load(loader)?),
            };
            Ok(readback.capture(instant.recorder_mut(), functions, source, time)?)
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_release_gl(replay: Option<&mut Replay>) -> Status {
    with(replay, |replay| {
        if let Some(OpenGl { functions, readback }) = replay.opengl.take() {
            // SAFETY: the header asks for the same context to be current.
            unsafe { readback.destroy(&functions) };
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_update(replay: Option<&mut Replay>, elapsed: f64) -> Status {
    with(replay, |Replay { instant, events, .. }| {
        instant.update(duration(elapsed, "elapsed")?).into_iter().for_each(|it| events.push(it));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_next_event(replay: Option<&mut Replay>, out: Out<Event>) -> bool {
    answer(|| {
        let out = required(out, "place for the result")?;
        let out = out.write(Event { kind: 0, text: c"".as_ptr() });
        Ok(required(replay, "replay")?.events.take().map(|event| *out = event).is_some())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_is_due(replay: Option<&Replay>, time: f64) -> bool {
    answer(|| Ok(required(replay, "replay")?.instant.recorder().is_due(duration(time, "time")?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_mark(replay: Option<&mut Replay>, name: Text) -> Status {
    with(replay, |replay| {
        replay.instant.recorder_mut().mark(name.required("name")?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_set_paused(replay: Option<&mut Replay>, paused: bool) -> Status {
    with(replay, |replay| {
        replay.instant.set_paused(paused);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_clear(replay: Option<&mut Replay>) -> Status {
    with(replay, |replay| {
        replay.instant.recorder_mut().clear();
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_set_variable(
    replay: Option<&mut Replay>,
    name: Text,
    value: Text,
) -> Status {
    with(replay, |replay| {
        replay.instant.set_variable(name.required("name")?, value.required("value")?);
        Ok(())
    })
}

#[derive(Default)]
#[repr(C)]
pub struct Stats {
    pub seconds: f64,
    pub frames: u64,
    pub dropped_frames: u64,
    pub bytes: u64,
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_get_stats(replay: Option<&Replay>, out: Out<Stats>) -> Status {
    give(out, || {
        let stats = required(replay, "replay")?.instant.recorder().stats();
        Ok(Stats {
            seconds: stats.duration().as_secs_f64(),
            frames: stats.frames() as u64,
            dropped_frames: stats.dropped_frames(),
            bytes: stats.bytes() + stats.working_bytes() + stats.clip_bytes(),
        })
    })
}
