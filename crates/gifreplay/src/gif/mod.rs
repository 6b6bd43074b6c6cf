//! Everything that is particular to the GIF format. Nothing here knows of replays or of time.
//!
//! [`image`] turns one frame into one image of the file. It takes its colours from [`palette`],
//! compresses their indices with [`lzw`], and leaves a picture for [`blocks`] to write.
//!
//! The specification is at <https://www.w3.org/Graphics/GIF/spec-gif89a.txt>.

pub mod blocks;
pub mod image;
pub mod lzw;
pub mod palette;
