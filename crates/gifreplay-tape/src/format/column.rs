//! Lists of like numbers, stored in few bytes and without loss.

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
    create_comp_flags_from_zip_params,
};
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use num_integer::Integer;
use serde::{Deserialize, Serialize};

use super::{Fault, damage};

/// The finest grid looked for: a 16-bit stick.
const MAX_DIVISOR: u32 = 65_536;

/// Among small, noisy numbers, chance matches cost more than they save, so this tries without too.
pub(super) fn deflate(bytes: &[u8]) -> Vec<u8> {
    let [matched, unmatched] = [CompressionStrategy::Default, CompressionStrategy::HuffmanOnly]
        .map(|strategy| {
            let flags = create_comp_flags_from_zip_params(9, 0, strategy as i32);
            let mut packed = Vec::new();
            compress_to_output(
                &mut CompressorOxide::new(flags),
                bytes,
                TDEFLFlush::Finish,
                |part| {
                    packed.extend_from_slice(part);
                    true
                },
            );
            packed
        });
    std::cmp::min_by_key(matched, unmatched, Vec::len)
}

pub(super) fn inflate(bytes: &[u8], limit: usize) -> Result<Vec<u8>, Fault> {
    decompress_to_vec_with_limit(bytes, limit).map_err(damage)
}

/// Each value is `base + unit * n`. A steady frame rate needs no `n` at all, and a clock that
/// ticks in microseconds pays nothing for nanoseconds.
#[derive(Serialize, Deserialize)]
pub(super) struct Integers {
    base: u64,
    unit: u64,
    /// The low byte of every `n`, then the next, each deflated alone: noise stays in its plane.
    planes: Vec<Vec<u8>>,
}

impl Integers {
    pub fn pack(values: impl Iterator<Item = u64>) -> Self {
        let values: Vec<_> = values.collect();
        let base = values.iter().copied().min().unwrap_or(0);
        let unit = values.iter().fold(0, |unit: u64, value| unit.gcd(&(value - base))).max(1);
        let steps: Vec<_> = values.iter().map(|value| (value - base) / unit).collect();
        let planes = (0..u64::BITS)
            .step_by(8)
            .take_while(|shift| steps.iter().any(|step| step >> shift != 0))
            .map(|shift| deflate(&Vec::from_iter(steps.iter().map(|step| (step >> shift) as u8))));
        Self { base, unit, planes: planes.collect() }
    }

    pub fn unpack(&self, count: usize) -> Result<Vec<u64>, Fault> {
        let mut steps = vec![0_u64; count];
        for (plane, shift) in self.planes.iter().zip((0..u64::BITS).step_by(8)) {
            let bytes = inflate(plane, count)?;
            if bytes.len() != count {
                return Err(damage("a list of values is too short"));
            }
            steps.iter_mut().zip(bytes).for_each(|(step, byte)| *step |= u64::from(byte) << shift);
        }
        let values = steps.iter().map(|step| step.checked_mul(self.unit)?.checked_add(self.base));
        values.collect::<Option<_>>().ok_or_else(|| damage("a value overflows"))
    }
}

/// Devices report whole numbers, which games divide by a range. Finding that divisor again turns
/// a smooth movement into small steps.
#[derive(Serialize, Deserialize)]
pub(super) struct Floats {
    /// Without one, the steps are between the floats' bits.
    divisor: Option<u32>,
    /// Whether each step is stored as its difference from the step before, as suits a sweep.
    coasts: bool,
    /// Zigzag coded: 0, -1, 1, -2...
    steps: Integers,
}

impl Floats {
    pub fn pack(values: &[f32]) -> Self {
        let divisor = find_divisor(values);
        let [plain, coasting] = [false, true].map(|coasts| {
            let mut guess = Guess::new(coasts);
            let steps = values.iter().map(|&value| {
                let whole = to_whole(value, divisor);
                let step = whole.wrapping_sub(guess.next);
                guess.learn(whole);
                u64::from((step << 1 ^ step >> 31) as u32)
            });
            Self { divisor, coasts, steps: Integers::pack(steps) }
        });
        std::cmp::min_by_key(plain, coasting, |floats| {
            floats.steps.planes.iter().map(Vec::len).sum::<usize>()
        })
    }

    pub fn unpack(&self, count: usize) -> Result<Vec<f32>, Fault> {
        let mut guess = Guess::new(self.coasts);
        let values = self.steps.unpack(count)?.into_iter().map(|step| {
            let whole = guess.next.wrapping_add((step >> 1) as i32 ^ -((step & 1) as i32));
            guess.learn(whole);
            Some(from_whole(whole, self.divisor)).filter(|value| value.is_finite())
        });
        values.collect::<Option<_>>().ok_or_else(|| damage("a position is not a number"))
    }
}

/// Expects a value to stay where it is, or to keep its speed.
struct Guess {
    coasts: bool,
    last: i32,
    next: i32,
}

impl Guess {
    fn new(coasts: bool) -> Self {
        Self { coasts, last: 0, next: 0 }
    }

    fn learn(&mut self, value: i32) {
        let speed = if self.coasts { value.wrapping_sub(self.last) } else { 0 };
        (self.last, self.next) = (value, value.wrapping_add(speed));
    }
}

fn find_divisor(values: &[f32]) -> Option<u32> {
    // The value that ruled out the last divisor nearly always rules out the next.
    let mut awkward = 0.0;
    (1..=MAX_DIVISOR).find(|&divisor| {
        let misfits = |value: &f32| {
            from_whole(to_whole(*value, Some(divisor)), Some(divisor)).to_bits() != value.to_bits()
        };
        let misfit = [awkward].into_iter().chain(values.iter().copied()).find(misfits);
        awkward = misfit.unwrap_or(awkward);
        misfit.is_none()
    })
}

fn to_whole(value: f32, divisor: Option<u32>) -> i32 {
    match divisor {
        Some(divisor) => (f64::from(value) * f64::from(divisor)).round() as i32,
        None => value.to_bits() as i32,
    }
}

fn from_whole(whole: i32, divisor: Option<u32>) -> f32 {
    match divisor {
        Some(divisor) => whole as f32 / divisor as f32,
        None => f32::from_bits(whole as u32),
    }
}
