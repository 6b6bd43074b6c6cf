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
    /// Returns whether the size changed.
    pub(super) fn resize(&mut self, width: u32, height: u32) -> bool {
        let resized = (self.width, self.height) != (width, height);
        if resized {
            *self = Self { width, height, words: Vec::new() };
            self.words = vec![0; self.end() + SLACK];
        }
        resized
    }

    /// Makes the current frame the previous one, a row at a time, and gives each row to be drawn
    /// over while it is in the cache. A key frame must unpack the same whatever came before it.
    pub(super) fn advance(&mut self, is_key: bool) -> impl Iterator<Item = &mut [u32]> {
        let (up, start, len) = (self.up(), self.start(), self.len());
        let (previous, current) = self.words.split_at_mut(start);
        current[..len].chunks_exact_mut(up).zip(previous.chunks_exact_mut(up)).map(
            move |(row, previous)| {
                if is_key {
                    previous.fill(0)
                } else {
                    previous.copy_from_slice(row)
                }
                row
            },
        )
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

    #[cfg(test)]
    pub(super) fn pixels_mut(&mut self) -> &mut [u32] {
        let current = self.start()..self.end();
        &mut self.words[current]
    }
}
