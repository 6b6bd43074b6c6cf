//! Remote play: send a link, and the game can be played in a browser.
//!
//! A [`Host`] serves a small page, sends the game's frames to it over WebRTC, and brings the
//! viewer's keys, pointer and gamepad back as [`gifreplay_tape::Input`]. It needs no outside server.
//!
//! ```
//! use std::time::Duration;
//! use gifreplay::Frame;
//! use gifreplay_remote::Host;
//! use gifreplay_tape::Deck;
//! # let (pixels, dt) = (vec![0; 640 * 360 * 4], Duration::from_millis(16));
//!
//! let (mut host, mut deck) = (Host::builder().start()?, Deck::new());
//! println!("{}", host.link());
//!
//! // Every frame:
//! host.read_input(deck.live());
//! let jumps = deck.advance(dt).was_pressed("Space");
//! host.push(Frame::rgba(&pixels, 640, 360)?)?;
//! # assert!(!jumps);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The game's thread only copies frames and reads input. One thread encodes (`stream`), and one
//! serves the page and the viewers (`network`). They meet in `shared`.
//!
//! # The stream
//!
//! One H.264 stream serves every viewer. Its bitrate follows the player's network, and frames are dropped before
//! they are encoded when that or the encoder is behind. A watcher who cannot keep up skips to a later key frame. A
//! lost packet is sent again, and a viewer who joins or cannot recover gets a key frame. The stream keeps its first
//! size until the last viewer leaves, so a resized window is letterboxed.
//!
//! A running ffmpeg cannot be asked for a key frame or another bitrate. So it is restarted for each key frame, and
//! when the network's rate falls by a quarter or rises by 40%, which is a short hitch. The encoder in this process
//! has none.
//!
//! # Limits
//!
//! No client can make the game wait, or set a control that the manual does not list. One that reaches the port
//! without the secret can still fill the HTTP connections, and so delay those who are joining.
//!
//! | What | Limit | Beyond it |
//! |---|---|---|
//! | Viewers | 5, with one seat kept for a player | The page waits for a seat |
//! | HTTP connections | 32, for 2 minutes each | Others queue |
//! | A request's head, or its body | 32 KiB and 5 s | Refused |
//! | Input messages | 4 KiB each, and 1,000 a second over 5 s | Disconnected, as for a malformed one |
//! | Silence | 2 s; 10 s | Its controls are released; it loses its seat |
//! | Key frames on request | 4 a second for the player, and one in 2 s for each watcher | The request waits |
//! | GIFs | One at a time, 1 s apart | Refused |
//! | Presses that the game has not read | 1,000 for each button | Forgotten, with their releases |

mod builder;
mod error;
mod host;
mod input;
mod limits;
mod network;
mod secret;
mod shared;
mod stream;

pub use builder::HostBuilder;
pub use error::{Error, Result};
pub use host::Host;
