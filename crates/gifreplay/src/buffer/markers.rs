//! The moments that the game has named, in a bounded amount of memory.

use std::{collections::VecDeque, time::Duration};

use super::Charge;

const MAX_MARKERS: usize = 1000;
/// A marker's place in the list, whose storage may be three times its length as it grows.
const OVERHEAD: u64 = 256;

/// Oldest first.
#[derive(Default)]
pub(super) struct Markers {
    list: VecDeque<(Duration, Box<str>, Charge)>,
    bytes: u64,
}

impl Markers {
    pub(super) fn cost(name: &str) -> u64 {
        name.len() as u64 + OVERHEAD
    }

    pub(super) fn push(&mut self, time: Duration, name: &str, charge: Charge) {
        if self.list.len() == MAX_MARKERS {
            self.pop();
        }
        self.bytes += charge.bytes();
        self.list.push_back((time, name.into(), charge));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Duration, &str)> {
        self.list.iter().map(|(time, name, _)| (*time, &**name))
    }

    /// Forgets the oldest until the rest take at most `bytes`.
    pub(super) fn limit_to(&mut self, bytes: u64) {
        while self.bytes > bytes {
            self.pop();
        }
    }

    pub(super) fn forget_through(&mut self, time: Duration) {
        while self.list.front().is_some_and(|marker| marker.0 <= time) {
            self.pop();
        }
    }

    fn pop(&mut self) {
        self.bytes -= self.list.pop_front().map_or(0, |(.., charge)| charge.bytes());
        if self.list.len() < self.list.capacity() / 3 {
            self.list.shrink_to(self.list.len() * 3 / 2);
        }
    }
}
