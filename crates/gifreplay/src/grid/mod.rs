//! Finds the game's own pixel grid, so that pixel art is recorded exactly with no setting.
//!
//! Most pixel-art games enlarge their picture. Each art pixel is then a *cell* of the frame, and
//! nearly every change of colour, an *edge*, lies on the border between two cells. Along one axis
//! those borders are a *lattice*, whose *pitch* is the game's scale.
//!
//! - `edges` counts the edges along a few rows or columns.
//! - `lattice` finds the pitch and the offset that explain them, with the help of `spectrum`.
//! - `finder` weighs each new look against what it has seen before, and keeps a `Grid`.
//! - `sampling` turns the grid, or the lack of one, into the way that a frame is scaled.
//! - `sizes` has the sizes that pictures get when none is set.
//! - `origin` is what a recorded frame keeps of all this.
//! - `bars` finds the black bars around a picture, which a clip leaves out.

mod bars;
mod edges;
mod finder;
mod lattice;
mod origin;
mod sampling;
mod sizes;
mod spectrum;

pub(crate) use bars::Content;
pub(crate) use finder::{Finder, LINES, TIME_BETWEEN_LOOKS};
pub(crate) use origin::{Art, Origin};
pub(crate) use sampling::{Rules, Sampling, Target};
pub(crate) use sizes::{usual_size, visible_multiple};
