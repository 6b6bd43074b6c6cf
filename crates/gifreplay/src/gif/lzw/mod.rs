//! GIF89a blocks and LZW. Nothing here knows of replays or of how a palette is chosen.

mod beam;
mod choices;
mod codes;
mod dictionary;
mod greedy;
mod part;
mod search;
mod trie;

pub use beam::{Goals, MAX_REWARD};
pub use choices::compress_choices;
pub use dictionary::Dictionary;
pub use greedy::compress;
pub use search::{Beam, Search, SearchLzw};
pub use trie::{Room, Tries};

#[cfg(test)]
mod tests;
