//! GIF89a blocks and LZW. Nothing here knows of replays or of how a palette is chosen.

pub mod blocks;
mod codes;
mod dictionary;
mod lzw;
mod search;
mod trie;

pub use dictionary::Dictionary;
pub use lzw::{ChoiceLzw, Lzw};
pub use search::{Goal, Search, SearchLzw};
pub use trie::Trie;

#[cfg(test)]
mod tests;
