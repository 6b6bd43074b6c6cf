//! The overlay's state and rules, with no drawing. Every front end shows this one editor and passes
//! it the player's input, so a rule is written once.
//!
//! The editor holds no pixels and does no slow work. It knows a clip's *outline*: its size and the
//! times of its frames. The two trim *handles* and the *rows* of options together give the
//! *selection*, which is what a save writes. For an estimate, a loop search or a save, the editor
//! returns a *request*, and whoever holds the frames answers it later.

mod choices;
mod controls;
mod input;
mod outline;
mod output;
mod rows;
mod selection;
mod setup;
mod sizes;
mod state;
#[cfg(test)]
mod tests;
mod trim;

pub use choices::{Choice, ChoiceValue, LoopStyle, PlayerSettings};
pub use controls::{EditorControl, EditorInput, EditorPage, EditorRequest};
pub use outline::ClipOutline;
pub use rows::{GameCap, KeptChoices};
pub use selection::{Caveat, Crop, LoopSearch, Selection};
#[cfg(feature = "instant-replay")]
pub(super) use state::GUARD;
pub use state::{Editor, EditorPhase};
pub use trim::TrimHandle;
