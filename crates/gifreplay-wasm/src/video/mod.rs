//! What `gifreplay/video` adds: sound, a video's pictures and its size search. The browser encodes.

mod footage;
mod sound;
mod source;
