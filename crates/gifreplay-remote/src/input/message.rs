//! What the page sends on its data channel. Each message is a JSON array of events:
//!
//! ```json
//! [{"pointer": [0.5, 0.25]}, {"button": ["KeyA", true]}, {"axis": ["PadLeftX", -1]}, "release"]
//! ```

use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Button(String, bool),
    /// From -1 to 1.
    Axis(String, f32),
    /// From 0 to 1, across and down the picture.
    Pointer(Option<[f32; 2]>),
    /// Lets go of everything.
    Release,
    /// Shows that the page is alive, and asks for the host's status. The number is the page's own.
    Ping(u32),
}

/// Gives `None` for anything that the page would never send.
pub fn parse(message: &[u8]) -> Option<Vec<Event>> {
    serde_json::from_slice(message).ok()
}
