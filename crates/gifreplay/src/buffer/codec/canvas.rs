//! The previous frame and the current one in a single array, so that a copy is just a distance.

use super::SLACK;

/// Pixels as words: the previous frame, a zero row, the current frame, and slack.
///
/// A pixel's left neighbour is the word before it even at the start of a row, and the zero row
/// lies above the first, so no loop has an edge to treat specially.
#[derive(Default)]
pub(super) struct Canvas {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) words: Vec<u32>,
}

impl Canvas {
    /// Makes the current frame the previous one. Returns whether the size changed.
    pub(super) fn advance(&mut self, width: u32, height: u32) -> bool {
        let resized = (self.width, self.height) != (width, height);
        if resized {
            *self = Self { width, height, words: Vec::new() };
            self.words = vec![0; self.end() + SLACK];
        } else {
            let current = self.start()..self.end();
            self.words.copy_within(current, 0);
        }
        resized
    }

    /// A key frame must unpack the same whatever came before it.
    pub(super) fn forget_previous(&mut self) {
        let len = self.len();
        self.words[..len].fill(0);
    }

    pub(super) fn len(&self) -> usize {
        self.up() * self.height as usize
    }

    /// The distance to the pixel above.
    pub(super) fn up(&self) -> usize {
        self.width as usize
    }

    /// Where the current frame starts, and so also the distance to the same pixel a frame ago.
    pub(super) fn start(&self) -> usize {
        self.len() + self.up() + 1
    }

    pub(super) fn end(&self) -> usize {
        self.start() + self.len()
    }

    pub(super) fn pixels(&self) -> &[u32] {
        &self.words[self.start()..self.end()]
    }

    pub(super) fn pixels_mut(&mut self) -> &mut [u32] {
        let current = self.start()..self.end();
        &mut self.words[current]
    }
}
