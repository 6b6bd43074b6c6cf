//! Reads a signal between its samples, by windowed sinc interpolation.

use std::f64::consts::PI;

/// The kernel reaches this many samples to each side. That keeps 18 kHz of a 48 kHz signal level.
const REACH: usize = 16;
/// The kernel's table has this many entries for each sample.
const RESOLUTION: usize = 128;

/// The kernel from its centre outwards. It is worked out here, without the platform's `sin`, so that
/// every platform gives the same samples.
static KERNEL: [f32; REACH * RESOLUTION + 2] = {
    let mut kernel = [0.0; REACH * RESOLUTION + 2];
    kernel[0] = 1.0;
    let mut index = 1;
    while index < REACH * RESOLUTION {
        let x = index as f64 / RESOLUTION as f64;
        // (1 - u²)⁴ is close to a Kaiser window with β = 8.
        let parabola = 1.0 - x * x / (REACH * REACH) as f64;
        let window = parabola * parabola * parabola * parabola;
        kernel[index] = (sin_pi(x) / (PI * x) * window) as f32;
        index += 1;
    }
    kernel
};

/// sin(πx) for x ≥ 0, by its Taylor series.
const fn sin_pi(x: f64) -> f64 {
    let whole = x as u64;
    let angle = PI * (x - whole as f64);
    let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
    while power < 24.0 {
        sum += term;
        term *= -angle * angle / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    if whole.is_multiple_of(2) { sum } else { -sum }
}

/// How many samples to each side are read, by a reader that moves `step` samples at a time. A step
/// over 1 widens the kernel, which removes the frequencies that would alias.
pub(super) fn reach(step: f64) -> f64 {
    REACH as f64 * step.max(1.0)
}

/// The signal at `position`, where `samples[0]` is at 0. It is silent outside `samples`.
pub(super) fn interpolate(samples: &[[f32; 2]], position: f64, step: f64) -> [f32; 2] {
    let first = (position - reach(step)).ceil().max(0.0) as usize;
    let end = ((position + reach(step)) as usize + 1).min(samples.len());
    let narrowing = step.max(1.0).recip() as f32;
    let start = (first as f64 - position) as f32;
    let mut sum = [0.0; 2];
    for (index, [left, right]) in samples.get(first..end).unwrap_or_default().iter().enumerate() {
        let place = (start + index as f32).abs() * narrowing * RESOLUTION as f32;
        let entry = (place as usize).min(REACH * RESOLUTION);
        let weight = KERNEL[entry] + (KERNEL[entry + 1] - KERNEL[entry]) * (place - entry as f32);
        sum = [sum[0] + left * weight, sum[1] + right * weight];
    }
    sum.map(|sum| sum * narrowing)
}
