//! What an export adds to the game's pictures: the watermark and the comment.

mod stamp;
pub(crate) mod template;
mod watermark;

pub use stamp::Stamp;
pub(crate) use template::Template;
pub use watermark::{Corner, Watermark};
