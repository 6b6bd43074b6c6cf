//! Instant replay for games: keep the last half minute, and save any moment as a small looping GIF.
//!
//! ```
//! use std::time::Duration;
//! use gifreplay::{Frame, GifOptions, Recorder};
//!
//! let mut recorder = Recorder::builder().seconds(30).budget_mb(150).build()?;
//! # let (pixels, elapsed) = (vec![0; 64 * 36 * 4], Duration::ZERO);
//!
//! // Every frame. It is nearly free when no capture is due.
//! recorder.push(Frame::rgba(&pixels, 64, 36)?, elapsed)?;
//!
//! // On a key press. Recording goes on.
//! let clip = recorder.clip().last(Duration::from_secs(8));
//! let mut gif = Vec::new();
//! clip.write_gif(&mut gif, GifOptions::default().max_bytes(10_000_000))?;
//! # Ok::<(), gifreplay::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Describe a game's pixels | [`Frame`] |
//! | Record them within a memory budget | [`Recorder`] |
//! | Trim, crop and preview a moment | [`Clip`] |
//! | Choose quality, a size cap or a watermark | [`GifOptions`] |
//! | Export without blocking | `Clip::save`, or [`Export`] for a step at a time |
//! | Write a GIF with no recorder | [`Encoder`] |
//!
//! The default `native` feature adds background threads and files. Without it the crate uses no
//! clock, thread or file, and builds for `wasm32-unknown-unknown`.

mod buffer;
mod channel;
mod clip;
mod error;
mod export;
mod file_name;
mod frame;
mod gif;
mod grid;
mod ledger;
mod lock;
mod recorder;
mod replay;
#[cfg(feature = "native")]
mod save;
#[cfg(feature = "video")]
mod sound;
#[cfg(any(feature = "native", feature = "instant-replay"))]
pub mod task;
mod template;
mod watermark;

pub use clip::{
    Clip, ClipBuilder, ClipFrames, ClipReader, FoundLoop, LoopFinder, Marker, Resampler,
};
pub use error::{Error, Result};
pub use export::{
    Encoder, Estimate, Export, Forecast, GifOptions, Keep, Loop, MAX_GIF_FPS, Preset, Quantizer,
    SegmentCache, SizeCap, Step, Summary,
};
pub use file_name::safe_file_name;
pub use frame::{
    Alpha, Blender, Filter, Frame, FrameLayout, Image, MAX_SIDE, PixelFormat, Shape, check_size,
    scaled_side,
};
pub use recorder::{Capture, Recorder, RecorderBuilder, Stats, Ticket, WhenBusy};
#[cfg(all(feature = "instant-replay", feature = "native", not(target_family = "wasm")))]
pub use replay::Reporter;
pub use replay::{EditorInput, PlayerSettings};
#[cfg(feature = "instant-replay")]
pub use replay::{
    InstantReplay, Label, ReplayEvent, ReplayHost, ReplayOptions, SavedReplay, Strings,
};
#[cfg(feature = "native")]
pub use save::{Destination, PendingFile, Saved, Saving};
#[cfg(feature = "video")]
pub use sound::{SoundChunks, SoundInput, SoundReader};
pub use watermark::{Corner, Watermark};

/// For those who connect an engine. [`Recorder::reads`] says what to read back from its GPU.
pub mod adapter {
    pub use crate::recorder::{GpuRead, ReadKind, even_rate};
}

/// For those who write a video format, or drive an encoder of their own.
///
/// A [`Format`](format::Format) given to [`GifOptions`] makes every save a video. The core finishes each
/// picture and chooses what a size cap gives up, so the format only encodes and measures.
pub mod format {
    #[cfg(feature = "video")]
    pub use crate::{
        export::{
            Attempt, AttemptKind, Format, FormatOptions, FormatSteps, MAX_QP, QP_SLOPE, Verdict,
            VideoCompositor, VideoSearch,
        },
        frame::YuvMatrix,
    };
    pub use crate::{frame::even_size, watermark::Stamp};
}

/// For those who draw an overlay of their own.
///
/// An [`Editor`](front_end::Editor) holds the overlay's state and rules, with no pixels. A front end
/// draws it, and passes it the player's input. `InstantReplay` lends out one, and answers its requests for
/// estimates and saves. A front end that makes its own, as the browser's does, answers them itself.
///
/// It calls `InstantReplay::update` every frame, and draws what these methods give.
///
/// | For | `InstantReplay` has | Its `editor()` and `editor_mut()` have |
/// |---|---|---|
/// | Keys and gamepads | `toggle`, `quick_save`, `input` | `focus`, `hold` |
/// | Buttons | `main_button`, `click`, `activate`, `custom_button` | `controls`, `is_playing` |
/// | Rows of options | `choose`, `option_text`, `strings`, `set_window_size` | `options`, `chosen`, `page`, `set_page` |
/// | The preview and the filmstrip | `preview`, `thumbnails`, `clip` | `range`, `playhead`, `position_of`, `press`, `drag`, `lift` |
/// | Messages | `status`, `notice`, `saved` | `phase`, `estimate` |
pub mod front_end {
    #[cfg(feature = "workers")]
    pub use crate::export::code_segment;
    #[cfg(feature = "instant-replay")]
    pub use crate::replay::Notice;
    pub use crate::{
        clip::{Framing, LoopEdits},
        ledger::Loan,
        replay::{
            Caveat, Choice, ChoiceValue, ClipOutline, Crop, Editor, EditorControl, EditorPage,
            EditorPhase, EditorRequest, GameCap, KeptChoices, LoopSearch, LoopStyle, Selection,
            TrimHandle,
        },
    };
}

/// The inner parts that the benchmarks and fuzzers measure. They change without notice.
#[cfg(feature = "internals")]
#[allow(missing_docs)]
pub mod internals {
    #[cfg(feature = "instant-replay")]
    pub use crate::replay::SettingsText;
    pub use crate::{
        buffer::*,
        gif::{
            image::Inspector,
            lzw::{Capacity, Tries, compress, compress_choices},
        },
        template::Template,
    };
}
