//! Homes in on the depth of the ladder at which a file has a wanted size.

use super::ladder::ln;

/// A depth, and the logarithm of its size over the wanted one.
type Shot = (f64, f64);

pub struct Aim {
    wanted: f64,
    bottom: f64,
    /// The deepest shot that was too large, and the shallowest that was too small.
    over: Option<Shot>,
    under: Option<Shot>,
    last: Option<Shot>,
    /// How fast the miss falls with depth.
    slope: f64,
}

impl Aim {
    pub fn new(wanted: f64, bottom: f64) -> Self {
        Self { wanted: wanted.max(1.0), bottom, over: None, under: None, last: None, slope: 1.0 }
    }

    /// Forgets the shots but not the slope, for when sizes start to be measured another way.
    pub fn restart(&mut self) {
        (self.over, self.under, self.last) = (None, None, None);
    }

    /// Takes in the size at one depth, and gives the next depth to try.
    pub fn correct(&mut self, depth: f64, bytes: u64) -> f64 {
        let miss = ln(bytes as f64 / self.wanted);
        if let Some((last_depth, last_miss)) = self.last.replace((depth, miss))
            && last_depth != depth
        {
            // The limits keep a flat or noisy stretch from throwing the next shot far off.
            self.slope = ((last_miss - miss) / (depth - last_depth)).clamp(0.4, 4.0);
        }
        *(if miss > 0.0 { &mut self.over } else { &mut self.under }) = self.last;
        // `clamp` can panic with its bounds, and formatting floats adds 10 KB to the wasm download.
        let next = (depth + miss / self.slope).max(0.0).min(self.bottom);
        match (self.over, self.under) {
            (Some((shallow, _)), Some((deep, _))) if next <= shallow || next >= deep => {
                shallow.midpoint(deep)
            }
            _ => next,
        }
    }
}
