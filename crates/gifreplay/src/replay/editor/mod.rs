//! The trim overlay's logic, with no UI. Front ends draw it and pass it their input.
//!
//! A game reaches it through `InstantReplay`. What is `doc(hidden)` here is not part of the API: it
//! lets the npm package's overlay drive an editor directly.

#![cfg_attr(not(feature = "instant-replay"), allow(dead_code, reason = "only it runs the saves"))]

mod choices;
mod controls;
mod outline;
mod selection;
mod state;
#[cfg(test)]
mod tests;
mod trim;

pub use choices::{Choice, ChoiceValue, PlayerSettings};
#[doc(hidden)]
pub use controls::EditorRequest;
pub use controls::{EditorControl, EditorInput};
#[doc(hidden)]
pub use outline::ClipOutline;
pub(crate) use selection::Selection;
pub use state::{Editor, EditorPhase};
pub use trim::TrimHandle;
