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

#[cfg(doctest)]
#[doc = include_str!("../../../docs/remote.md")]
struct Manual;
