//! GIF89a blocks and LZW. Nothing here knows of replays or of how a palette is chosen.

pub mod blocks;
mod choices;
mod codes;
mod dictionary;
mod lzw;
mod search;
mod trie;

pub use choices::compress_choices;
pub use dictionary::Dictionary;
pub use lzw::compress;
pub use search::{Beam, Goals, MAX_REWARD, Search, SearchLzw};
pub use trie::{Room, Tries};

#[cfg(test)]
mod tests;
