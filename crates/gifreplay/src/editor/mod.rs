//! The trim overlay's logic, with no UI. Front ends draw it and pass it their input.

mod choices;
mod controls;
mod outline;
mod selection;
mod state;
#[cfg(test)]
mod tests;
mod trim;

pub use choices::{Choice, ChoiceValue, PlayerSettings};
pub use controls::{EditorControl, EditorInput, EditorRequest};
pub use outline::ClipOutline;
pub use selection::Selection;
pub use state::{Editor, EditorPhase};
pub use trim::TrimHandle;
