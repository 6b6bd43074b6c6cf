//! Each call of the header's but OpenGL's, on handles that may or may not exist.

use std::{
    ffi::{CStr, CString, c_char},
    mem::MaybeUninit,
    path::{Path, PathBuf},
    slice,
};

use arbitrary::Arbitrary;
use gifreplay_c::*;

use crate::values::{self, Int, Picture, Seconds, Word, lend_options};

#[derive(Arbitrary, Debug)]
pub enum Call {
    Create {
        times: [Seconds; 2],
        fps: u8,
        budget_mb: u8,
        max_width: Int,
        flags: Int,
        name: Option<Word>,
    },
    Destroy,
    /// Frames, and the time from each to the next.
    Play(Picture, Int, Seconds),
    SetClock(Seconds),
    SoundCreate(u16, Int),
    SoundPush(u16, bool),
    Mark(Word),
    SetPaused(bool),
    Clear,
    SetVariable(Word, Word),
    Update(Seconds),
    TakeEvents,
    Paint(Int, Int, f32),
    SetOpen(bool),
    Key(Word, bool, Int),
    Tap(Word),
    Pointer(Int, Int, Int, bool),
    PadButton(Int, bool),
    PadStick(f32, f32),
    LoseFocus,
    SetText(Word, Word),
    ClipCreate,
    ClipDestroy,
    Trim(Seconds, Seconds),
    Last(Seconds),
    Around(Word, Seconds, Seconds),
    Save,
    QuickSave,
    SavingCreate(Option<values::Saving>),
    SavingCancel,
    SavingWait,
    EncoderCreate(Option<values::Saving>),
    EncoderPush(Picture, Seconds),
    EncoderFinish,
}

#[derive(Default)]
pub struct Game {
    folder: PathBuf,
    clock: f64,
    replay: Option<Box<Replay>>,
    clip: Option<Box<Clip>>,
    saving: Option<Box<Saving>>,
    encoder: Option<Box<Encoder>>,
    sound: Option<Box<Sound>>,
}

impl Game {
    pub fn new(folder: &Path) -> Self {
        let mut game = Self { folder: folder.into(), ..Self::default() };
        game.create(Options { flags: GIFREPLAY_NOT_LIVE, ..Options::default() });
        game
    }

    pub fn quit(self) {
        gifreplay_destroy(self.replay);
        gifreplay_clip_destroy(self.clip);
        gifreplay_saving_destroy(self.saving);
        gifreplay_encoder_destroy(self.encoder);
        gifreplay_sound_destroy(self.sound);
    }

    pub fn call(&mut self, call: &Call) {
        let file = self.path("own/clip.gif");
        let (replay, clip) = (self.replay.as_deref_mut(), self.clip.as_deref_mut());
        let (saving, encoder) = (self.saving.as_deref_mut(), self.encoder.as_deref_mut());
        check(match *call {
            Call::Create { times, fps, budget_mb, max_width, flags, name } => {
                return self.create(Options {
                    seconds: times[0].get(),
                    quick_save_seconds: times[1].get(),
                    fps: fps.into(),
                    budget_mb: budget_mb.into(),
                    max_width: max_width.below(40),
                    flags: flags.below(8),
                    file_name: name.map(Word::text).unwrap_or_default(),
                    ..Options::default()
                });
            }
            Call::Destroy => return gifreplay_destroy(self.replay.take()),
            Call::Play(ref picture, count, step) => return self.play(picture, count, step),
            Call::SetClock(time) => return self.clock = time.get(),
            Call::SoundCreate(rate, channels) => {
                return self.sound =
                    got(|out| gifreplay_sound_create(replay, rate.into(), channels.below(9), out));
            }
            // SAFETY: there are as many samples as it says.
            Call::SoundPush(count, is_float) => unsafe {
                let (sound, count) = (self.sound.as_deref_mut(), usize::from(count));
                match is_float {
                    true => gifreplay_sound_push(sound, vec![0.5; count].as_ptr(), count),
                    false => gifreplay_sound_push_i16(sound, vec![999; count].as_ptr(), count),
                }
            },
            Call::Mark(name) => gifreplay_mark(replay, name.text()),
            Call::SetPaused(paused) => gifreplay_set_paused(replay, paused),
            Call::Clear => gifreplay_clear(replay),
            Call::SetVariable(name, value) => {
                gifreplay_set_variable(replay, name.text(), value.text())
            }
            Call::Update(elapsed) => gifreplay_update(replay, elapsed.get()),
            Call::TakeEvents => return self.take_events(),
            Call::Paint(width, height, scale) => return paint(replay, width, height, scale),
            Call::SetOpen(open) => gifreplay_set_open(replay, open),
            Call::Key(name, down, held) => gifreplay_key(replay, name.text(), down, held.below(4)),
            Call::Tap(name) => {
                check(gifreplay_key(replay, name.text(), true, 0));
                gifreplay_key(self.replay.as_deref_mut(), name.text(), false, 0)
            }
            Call::Pointer(id, x, y, down) => {
                let [x, y] = [x, y].map(|place| place.below(250) as f32 * 3.0);
                gifreplay_pointer(replay, id.below(3).wrapping_sub(1), x, y, down)
            }
            Call::PadButton(button, down) => gifreplay_pad_button(replay, button.below(8), down),
            Call::PadStick(x, y) => gifreplay_pad_stick(replay, x, y),
            Call::LoseFocus => gifreplay_lose_focus(replay),
            Call::SetText(label, text) => gifreplay_set_text(replay, label.text(), text.text()),
            Call::ClipCreate => {
                return self.clip = got(|out| gifreplay_clip_create(replay.as_deref(), out));
            }
            Call::ClipDestroy => return gifreplay_clip_destroy(self.clip.take()),
            Call::Trim(start, end) => gifreplay_clip_trim(clip, start.get(), end.get()),
            Call::Last(seconds) => gifreplay_clip_last(clip, seconds.get()),
            Call::Around(name, before, after) => {
                gifreplay_clip_around(clip, name.text(), before.get(), after.get())
            }
            Call::Save => gifreplay_save(replay, clip.as_deref()),
            Call::QuickSave => gifreplay_quick_save(replay),
            Call::SavingCreate(ref options) => {
                // SAFETY: the options are null, or whole.
                return self.saving = lend_options(options, |options| unsafe {
                    got(|out| {
                        gifreplay_saving_create(clip.as_deref(), (&*file).into(), options, out)
                    })
                });
            }
            Call::SavingCancel => gifreplay_saving_cancel(saving),
            Call::SavingWait => {
                check_path(got(|path| gifreplay_saving_wait(saving, path)));
                let progress = got(|out| gifreplay_saving_progress(self.saving.as_deref(), out));
                return assert_eq!(progress, f32::from(self.saving.is_some()));
            }
            Call::EncoderCreate(ref options) => {
                // SAFETY: the options are null, or whole.
                return self.encoder = lend_options(options, |options| unsafe {
                    got(|out| gifreplay_encoder_create((&*file).into(), options, out))
                });
            }
            // SAFETY: the frame has the bytes that it says.
            Call::EncoderPush(ref picture, shown) => picture.lend(0, |frame| unsafe {
                gifreplay_encoder_push(encoder, Some(frame), shown.get())
            }),
            Call::EncoderFinish => {
                return check_path(got(|path| gifreplay_encoder_finish(encoder, path)));
            }
        });
    }

    fn path(&self, name: &str) -> CString {
        CString::new(self.folder.join(name).to_str().unwrap()).unwrap()
    }

    fn create(&mut self, options: Options) {
        let (folder, settings) = (self.path("replays"), self.path("settings.toml"));
        let level = Variable { name: c"level".into(), value: c"1".into() };
        let options = Options {
            struct_size: size_of::<Options>(),
            folder: (&*folder).into(),
            settings_file: (&*settings).into(),
            variables: &level,
            variable_count: 1,
            ..options
        };
        // SAFETY: the options are whole.
        self.replay = got(|out| unsafe { gifreplay_create(&options, out) });
    }

    fn play(&mut self, picture: &Picture, count: Int, step: Seconds) {
        for index in 0..=count.below(20).clamp(0, 20) as usize {
            self.clock += step.get();
            gifreplay_is_due(self.replay.as_deref(), self.clock);
            // SAFETY: the frame has the bytes that it says.
            check(picture.lend(index, |frame| unsafe {
                gifreplay_push(self.replay.as_deref_mut(), Some(frame), self.clock)
            }));
        }
        got(|out| gifreplay_get_stats(self.replay.as_deref(), out));
    }

    fn take_events(&mut self) {
        let mut event = MaybeUninit::uninit();
        while gifreplay_next_event(self.replay.as_deref_mut(), Some(&mut event)) {
            // SAFETY: the call has filled it.
            let Event { kind, text } = unsafe { event.assume_init_read() };
            assert_eq!(read(text).is_empty(), matches!(kind, GIFREPLAY_OPENED | GIFREPLAY_CLOSED));
        }
    }
}

fn paint(replay: Option<&mut Replay>, width: Int, height: Int, scale: f32) {
    let [width, height] = [width, height].map(|side| side.below(250).saturating_mul(3));
    let image = got(|out| gifreplay_paint(replay, width, height, scale, out));
    if !image.rgba.is_null() {
        assert!(image.x >= 0 && image.width > 0 && image.x + image.width <= width);
        assert!(image.y >= 0 && image.height > 0 && image.y + image.height <= height);
        // SAFETY: the header promises these bytes, and a sanitizer checks the last.
        let rgba =
            unsafe { slice::from_raw_parts(image.rgba, (image.width * image.height * 4) as usize) };
        std::hint::black_box(rgba[rgba.len() - 1]);
    }
}

/// Makes a call that has a result.
fn got<T>(call: impl FnOnce(Out<T>) -> Status) -> T {
    let mut result = MaybeUninit::uninit();
    check(call(Some(&mut result)));
    // SAFETY: the library fills it, whether or not the call fails.
    unsafe { result.assume_init() }
}

fn check(status: Status) {
    let message = read(gifreplay_error());
    assert!((GIFREPLAY_OK..GIFREPLAY_INTERNAL).contains(&status), "{status}: {message}");
    assert!(status == GIFREPLAY_OK || !message.is_empty());
}

fn check_path(path: *const c_char) {
    assert!(path.is_null() || Path::new(&read(path)).is_file());
}

fn read(text: *const c_char) -> String {
    assert!(!text.is_null());
    // SAFETY: the library has just given it.
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().into()
}
