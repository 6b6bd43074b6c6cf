//! A model of how many bytes each part of a clip takes. They fall exponentially as the QP rises.

use gifreplay::format::QP_SLOPE;

use crate::video_track::Segment;

#[derive(Clone)]
pub struct Costs {
    /// The QP that they were measured at.
    qp: f64,
    /// Where each part ends, in seconds, and its bytes.
    parts: Vec<(f64, f64)>,
}

impl Costs {
    pub fn new(qp: f64, parts: Vec<(f64, f64)>) -> Self {
        Self { qp, parts }
    }

    /// The costs that a pass has shown, brought to its mean QP.
    pub fn of_pass(segments: &[Segment]) -> Self {
        let mut costs = Self::new(mean_qp(segments), Vec::new());
        let at_mean = |it: &Segment| (it.end, it.bytes as f64 / costs.factor(it.qp.into()));
        costs.parts = segments.iter().map(at_mean).collect();
        costs
    }

    pub fn scale(&mut self, factor: f64) {
        self.parts.iter_mut().for_each(|(_, bytes)| *bytes *= factor);
    }

    pub fn bytes(&self, qp: f64) -> f64 {
        self.bytes_between(0.0, f64::MAX, qp)
    }

    pub fn bytes_between(&self, from: f64, to: f64, qp: f64) -> f64 {
        let (mut start, mut sum) = (0.0_f64, 0.0);
        for &(end, bytes) in &self.parts {
            let shared = (end.min(to) - start.max(from)).max(0.0);
            sum += bytes * shared / (end - start).max(f64::MIN_POSITIVE);
            start = end;
        }
        sum.max(1.0) * self.factor(qp)
    }

    /// The QP at which all that follows `from` takes `bytes`. It may be beyond H.264's range.
    pub fn qp_for(&self, from: f64, bytes: f64) -> f64 {
        self.qp + (self.bytes_between(from, f64::MAX, self.qp) / bytes.max(1.0)).ln() / QP_SLOPE
    }

    fn factor(&self, qp: f64) -> f64 {
        (QP_SLOPE * (self.qp - qp)).exp()
    }
}

/// Weighted by bytes, since the QP of a blank stretch says little of the file.
pub fn mean_qp(segments: &[Segment]) -> f64 {
    let sum = |value: fn(&Segment) -> u64| segments.iter().map(value).sum::<u64>() as f64;
    sum(|it| u64::from(it.qp) * it.bytes) / sum(|it| it.bytes).max(1.0)
}
