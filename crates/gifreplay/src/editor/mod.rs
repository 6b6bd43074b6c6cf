//! The logic of a trim overlay, with no UI.
