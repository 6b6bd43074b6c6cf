//! What a client may ask of the host. The crate's documentation states each of these.

use std::time::Duration;

/// The player and the watchers together.
pub const VIEWERS: usize = 5;

/// Open HTTP connections. Others wait in the system's queue.
pub const CONNECTIONS: usize = 32;
/// For a request's head, and again for its body. A browser's offer takes under 10 KB.
pub const REQUEST_BYTES: usize = 32 * 1024;
pub const REQUEST_TIME: Duration = Duration::from_secs(5);
/// Long enough to make a GIF and download it.
pub const CONNECTION_TIME: Duration = Duration::from_secs(120);

pub const MESSAGE_BYTES: u32 = 4096;
pub const MESSAGES_A_SECOND: u32 = 1000;
/// Messages are counted over this long, since a network's stall delivers many at once.
pub const MESSAGE_WINDOW: Duration = Duration::from_secs(5);

/// The page speaks twice a second. After this much silence, its controls are released.
pub const RELEASE_AFTER: Duration = Duration::from_secs(2);
/// After this much, it loses its seat. Until then a page that reloads or reconnects gets it back.
pub const DROP_AFTER: Duration = Duration::from_secs(10);

/// The least time between the key frames that one viewer may ask for. Each one costs all of them
/// some quality, so a watcher on a bad line waits longer than the player.
pub const LEADER_KEYFRAME_GAP: Duration = Duration::from_millis(250);
pub const FOLLOWER_KEYFRAME_GAP: Duration = Duration::from_secs(2);

/// The least time from the end of one GIF's export to the start of the next.
pub const GIF_GAP: Duration = Duration::from_secs(1);
/// How long a request waits for the game to hand over a clip.
pub const CLIP_TIME: Duration = Duration::from_secs(10);
