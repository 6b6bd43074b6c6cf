//! The Fourier transform of the edges' counts, in which a lattice is a peak.
//!
//! It calls no sine, since those differ between platforms and a recording must not.

/// A real and an imaginary part.
type Complex = (f32, f32);

#[derive(Default)]
pub(super) struct Spectrum(Vec<Complex>);

impl Spectrum {
    pub fn bytes(len: u32) -> u64 {
        (Self::bins_for(len as usize) * size_of::<Complex>()) as u64
    }

    /// With at least two bins for each position, a peak's pitch is off by at most a quarter of a
    /// cell over the whole line.
    fn bins_for(len: usize) -> usize {
        (2 * len).next_power_of_two()
    }

    /// Transforms `counts` less their mean, by radix-2 decimation in time.
    pub fn transform(&mut self, counts: &[u8]) {
        let bins = Self::bins_for(counts.len());
        let mean =
            counts.iter().map(|&count| u32::from(count)).sum::<u32>() as f32 / counts.len() as f32;
        self.0.clear();
        self.0.reserve_exact(bins);
        self.0.resize(bins, (0.0, 0.0));
        for (position, &count) in counts.iter().enumerate() {
            let place = position.reverse_bits() >> (usize::BITS - bins.ilog2());
            self.0[place].0 = f32::from(count) - mean;
        }
        // The turn from one twiddle factor to the next. Each stage halves its angle.
        let (mut cos, mut sin) = (-1.0f64, 0.0f64);
        for stage in 0..bins.ilog2() {
            for block in self.0.chunks_exact_mut(2 << stage) {
                let (evens, odds) = block.split_at_mut(1 << stage);
                let mut twiddle = (1.0, 0.0);
                for (even, odd) in evens.iter_mut().zip(odds) {
                    let (re, im) = (twiddle.0 as f32, twiddle.1 as f32);
                    let turned = (odd.0 * re - odd.1 * im, odd.0 * im + odd.1 * re);
                    *odd = (even.0 - turned.0, even.1 - turned.1);
                    *even = (even.0 + turned.0, even.1 + turned.1);
                    twiddle =
                        (twiddle.0 * cos - twiddle.1 * sin, twiddle.0 * sin + twiddle.1 * cos);
                }
            }
            (cos, sin) = (((1.0 + cos) / 2.0).sqrt(), ((1.0 - cos) / 2.0).sqrt());
        }
    }

    /// The pitches in `shortest..=longest` of the peaks that reach `least`, and half the highest.
    /// The longest comes first.
    pub fn peaks(&self, shortest: f64, longest: f64, least: f32) -> impl Iterator<Item = f64> {
        let bins = self.0.len();
        let power = move |bin: usize| {
            let (re, im) = self.0[bin % bins];
            re * re + im * im
        };
        let band = ((bins as f64 / longest) as usize).max(1)..=(bins as f64 / shortest) as usize;
        let least = (band.clone().map(power).fold(0.0, f32::max) / 4.0).max(least * least);
        let is_peak = move |&bin: &usize| {
            power(bin) >= least && power(bin) > power(bin - 1) && power(bin) >= power(bin + 1)
        };
        band.filter(is_peak).map(move |bin| bins as f64 / bin as f64)
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn it_is_the_plain_transform() {
        let counts: Vec<u8> = (0..100u32).map(|at| (at * at % 13) as u8).collect();
        let mean = counts.iter().map(|&count| f64::from(count)).sum::<f64>() / 100.0;
        let mut spectrum = Spectrum::default();
        spectrum.transform(&counts);
        assert_eq!(spectrum.0.len(), 256);
        for (bin, &(re, im)) in spectrum.0.iter().enumerate() {
            let sum = |part: fn(f64) -> f64| -> f64 {
                let angle = |at: usize| TAU * (at * bin) as f64 / 256.0;
                (0..100).map(|at| (f64::from(counts[at]) - mean) * part(angle(at))).sum()
            };
            assert!((sum(f64::cos) - f64::from(re)).abs() < 0.01, "bin {bin}");
            assert!((sum(f64::sin) - f64::from(im)).abs() < 0.01, "bin {bin}");
        }
    }
}
