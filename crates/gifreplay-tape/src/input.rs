//! One frame of input, whether it is live or taped.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) type Name = Arc<str>;

/// The named buttons, the named axes and the pointer during one frame.
///
/// A name that was never set reads as released, or as zero.
#[derive(Clone, Debug, Default)]
pub struct Input {
    buttons: BTreeMap<Name, Button>,
    axes: BTreeMap<Name, f32>,
    pointer: Option<[f32; 2]>,
    pub(crate) dt: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
struct Button {
    down: bool,
    /// Presses and releases in this frame. They alternate, and end in the state `down`.
    edges: u32,
}

/// One difference between a frame and the one before.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Button(Name, Motion),
    Axis(Name, f32),
    Pointer(Option<[f32; 2]>),
}

/// The numbers and names are part of the stored formats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Motion {
    Release = 0,
    Press = 1,
    /// The button moved while the deck was not recording, so the game must see no edge.
    AlreadyUp = 2,
    AlreadyDown = 3,
}

impl Input {
    /// How far the game should move on. Use this, and not your own clock, for exact playback.
    pub fn dt(&self) -> Duration {
        self.dt
    }

    /// Whether the button is held at the end of this frame.
    pub fn is_down(&self, name: &str) -> bool {
        self.button(name).down
    }

    /// Whether the button went down during this frame, even if it came up again.
    pub fn was_pressed(&self, name: &str) -> bool {
        self.presses(name) > 0
    }

    /// Whether the button came up during this frame, even if it went down again.
    pub fn was_released(&self, name: &str) -> bool {
        self.button(name).edges > self.presses(name)
    }

    /// How many times the button went down during this frame.
    pub fn presses(&self, name: &str) -> u32 {
        let Button { down, edges } = self.button(name);
        if down { edges.div_ceil(2) } else { edges / 2 }
    }

    /// The axis's position.
    pub fn axis(&self, name: &str) -> f32 {
        self.axes.get(name).copied().unwrap_or(0.0)
    }

    /// The pointer's x and y, in the game's own units, or `None` if there is no pointer.
    pub fn pointer(&self) -> Option<[f32; 2]> {
        self.pointer
    }

    /// Presses or releases a button. Call it on each event or on each frame: repeats do nothing.
    pub fn set_button(&mut self, name: &str, down: bool) {
        let Button { down: was_down, edges } = self.button(name);
        if down != was_down {
            put(&mut self.buttons, name, Button { down, edges: edges.saturating_add(1) });
        }
    }

    /// Moves an axis, in any range. NaN and infinity count as zero.
    pub fn set_axis(&mut self, name: &str, value: f32) {
        put(&mut self.axes, name, storable(value));
    }

    /// Moves the pointer, or takes it away. NaN and infinity count as zero.
    pub fn set_pointer(&mut self, position: Option<[f32; 2]>) {
        self.pointer = position.map(|position| position.map(storable));
    }

    fn button(&self, name: &str) -> Button {
        self.buttons.get(name).copied().unwrap_or_default()
    }

    pub(crate) fn forget_edges(&mut self) {
        self.buttons.values_mut().for_each(|button| button.edges = 0);
    }

    /// Lets go of everything.
    pub(crate) fn release_all(&mut self) {
        for button in self.buttons.values_mut().filter(|button| button.down) {
            *button = Button { down: false, edges: button.edges.saturating_add(1) };
        }
        self.axes.clear();
        self.pointer = None;
    }

    pub(crate) fn apply(&mut self, change: &Change) {
        match change {
            Change::Button(name, Motion::Press) => self.set_button(name, true),
            Change::Button(name, Motion::Release) => self.set_button(name, false),
            Change::Button(name, motion) => {
                let down = *motion == Motion::AlreadyDown;
                put(&mut self.buttons, name, Button { down, edges: 0 });
            }
            Change::Axis(name, value) => self.set_axis(name, *value),
            Change::Pointer(position) => self.set_pointer(*position),
        }
    }

    /// Whether `change` moves a button that has already moved in this frame.
    pub(crate) fn would_hide_an_edge(&self, change: &Change) -> bool {
        matches!(change, Change::Button(name, _) if self.button(name).edges > 0)
    }

    /// What turns `earlier` into this frame: buttons by name, axes by name, then the pointer.
    pub(crate) fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for name in names_in_either(&self.buttons, &earlier.buttons) {
            let Button { down, edges } = self.button(name);
            let mut held = down ^ (edges % 2 == 1);
            if held != earlier.is_down(name) {
                let motion = if held { Motion::AlreadyDown } else { Motion::AlreadyUp };
                changes.push(Change::Button(name.clone(), motion));
            }
            for _ in 0..edges {
                held = !held;
                let motion = if held { Motion::Press } else { Motion::Release };
                changes.push(Change::Button(name.clone(), motion));
            }
        }
        for name in names_in_either(&self.axes, &earlier.axes) {
            if self.axis(name) != earlier.axis(name) {
                changes.push(Change::Axis(name.clone(), self.axis(name)));
            }
        }
        if self.pointer != earlier.pointer {
            changes.push(Change::Pointer(self.pointer));
        }
        changes
    }
}

/// JSON has no NaN or infinity, and adding zero turns -0 into 0.
fn storable(value: f32) -> f32 {
    if value.is_finite() { value + 0.0 } else { 0.0 }
}

/// Inserts without allocating for a name that is already there.
fn put<T>(map: &mut BTreeMap<Name, T>, name: &str, value: T) {
    match map.get_mut(name) {
        Some(slot) => *slot = value,
        None => drop(map.insert(name.into(), value)),
    }
}

fn names_in_either<'a, T>(
    first: &'a BTreeMap<Name, T>,
    second: &'a BTreeMap<Name, T>,
) -> BTreeSet<&'a Name> {
    first.keys().chain(second.keys()).collect()
}
