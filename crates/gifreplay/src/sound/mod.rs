//! The game's sound, from its audio thread to a saved clip.
//!
//! A *sample frame* is one sample of each channel, and a *position* counts sample frames from the
//! first that an input was given. The core has no clock, so it learns when a sound happened only from
//! the position that the input had reached at each of the game's frames.
//!
//! 1. `input` takes samples on the audio thread, and leaves them in a `queue`.
//! 2. `listener` notes the input's position at each capture, on the game's thread.
//! 3. `history` moves the samples from the queue into the buffer, and keeps those notes.
//! 4. When a clip is taken, `sync` works out from the notes when each sample plays.
//! 5. The result is a `track`, which the clip's edits cut and retime without copying samples.
//! 6. `reader` mixes the track into samples again, using `sinc` where they must be resampled.
//!
//! Sound from a file skips the first four, and reaches the reader through a `stream`.

mod format;
mod history;
mod input;
mod listener;
mod queue;
mod reader;
mod sinc;
mod stream;
mod sync;
mod track;

pub(crate) use self::{
    format::SampleFormat,
    history::History,
    listener::{Heard, Listener},
    queue::Queue,
    track::Track,
};
pub use self::{input::SoundInput, reader::SoundReader, stream::SoundChunks};
