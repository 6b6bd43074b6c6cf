//! Chooses the rung and the QP that should nearly fill a size cap.
//!
//! It measures the clip as the caller asked for it. If that is over the cap, the costs point to a rung
//! and a QP, which are measured in turn, until a measure is near what was predicted.

use gifreplay::{Clip, FormatOptions, Result};

use super::{
    costs::Costs,
    ladder::{Rung, rungs},
    probe::Probe,
};
use crate::h264::{self, DEFAULT_QUALITY, MAX_QP};

/// The share of a cap to aim for, which leaves room to miss on either side.
const TARGET_FILL: f64 = 0.94;
/// The index is about this size, plus this much for each frame and for each second of sound.
const INDEX_BYTES: f64 = 900.0;
const INDEX_BYTES_A_FRAME: f64 = 4.5;
const INDEX_BYTES_A_SECOND: f64 = 220.0;
const MAX_PROBES: usize = 4;
/// The model is trusted this far from the QP that was measured.
const TRUSTED_QPS: f64 = 2.5;
/// A rung must be this many QPs better or worse than its limit before the planner moves to or from
/// it. Otherwise two measures could send it back and forth for good.
const HYSTERESIS: f64 = 2.0;
/// On a lower rung, a cap is filled even if that takes a better quality than the caller's.
const MIN_QP: f64 = 4.0;

pub struct Planner {
    options: FormatOptions,
    rungs: Vec<Rung>,
    pub callers_qp: f64,
    pub cap: f64,
    /// The size that a file aims for.
    pub target: f64,
    /// What no rung changes: the sound, and most of the index.
    fixed_bytes: f64,
    /// Its choice so far, and the costs on that rung.
    pub rung_index: usize,
    pub qp: f64,
    pub costs: Costs,
    /// Whether the costs were measured on this rung, and not predicted from another.
    is_measured: bool,
    /// The size that the first probe gave, of the export that the caller asked for.
    pub plain_bytes: f64,
    probe: Option<Probe>,
    probes: usize,
}

impl Planner {
    /// Without a cap, it makes one probe.
    pub fn new(clip: Clip, sound_bytes: f64, options: FormatOptions) -> Result<Self> {
        let qp = h264::qp_of(options.quality().unwrap_or(DEFAULT_QUALITY));
        let cap = options.max_bytes().map_or(f64::MAX, |bytes| bytes as f64);
        let sound_index = INDEX_BYTES_A_SECOND * clip.duration().as_secs_f64();
        Ok(Self {
            probe: Some(Probe::new(&clip, qp, &options)?),
            rungs: rungs(&clip, qp, &options)?,
            options,
            callers_qp: qp,
            cap,
            target: cap * TARGET_FILL,
            fixed_bytes: INDEX_BYTES
                + if sound_bytes > 0.0 { sound_bytes + sound_index } else { 0.0 },
            rung_index: 0,
            qp,
            costs: Costs::new(qp, Vec::new()),
            is_measured: false,
            plain_bytes: 0.0,
            probes: 0,
        })
    }

    /// Codes a frame. Returns whether the plan is complete.
    pub fn step(&mut self) -> Result<bool> {
        let Some(probe) = &mut self.probe else { return Ok(true) };
        let Some(costs) = probe.step()? else { return Ok(false) };
        (self.probe, self.probes) = (None, self.probes + 1);
        self.measured(costs);
        if self.probes == 1 {
            self.plain_bytes = self.bytes();
        }
        if self.plain_bytes > self.cap {
            self.choose();
            let is_trusted = self.is_measured && (self.qp - self.costs.qp).abs() <= TRUSTED_QPS;
            if !is_trusted && self.probes < MAX_PROBES {
                self.probe = Some(Probe::new(&self.rung().clip, self.qp, &self.options)?);
            }
        }
        Ok(self.probe.is_none())
    }

    /// Takes the costs that a pass has found, and the rest of its file's bytes, and chooses again.
    pub fn passed(&mut self, costs: Costs, overhead: u64) {
        self.fixed_bytes += overhead as f64 - self.overhead(self.rung());
        self.measured(costs);
        self.choose();
    }

    /// For when the next measure is of another kind, so that comparing the two would give a false slope.
    pub fn forget_measures(&mut self) {
        self.is_measured = false;
    }

    fn measured(&mut self, mut costs: Costs) {
        if self.is_measured {
            costs.learn_from(&self.costs);
        }
        (self.costs, self.is_measured) = (costs, true);
    }

    /// Moves to the first rung that should meet the target at a QP that it allows.
    fn choose(&mut self) {
        let (current, weight) = (self.rung_index, self.rung().weight());
        let costs_on = |rung: &Rung| {
            let mut costs = self.costs.clone();
            costs.scale(rung.weight() / weight);
            costs
        };
        let fits = |(index, rung): (usize, &Rung)| {
            let leeway = match index.cmp(&current) {
                std::cmp::Ordering::Less => -HYSTERESIS,
                std::cmp::Ordering::Equal if self.probes > 1 => HYSTERESIS,
                _ => 0.0,
            };
            let qp = costs_on(rung).qp_for(0.0, self.target - self.overhead(rung));
            qp <= (rung.max_qp + leeway).min(MAX_QP)
        };
        let index = self.rungs.iter().enumerate().position(fits).unwrap_or(self.rungs.len() - 1);
        self.costs = costs_on(&self.rungs[index]);
        (self.rung_index, self.is_measured) = (index, self.is_measured && index == current);
        self.qp = self.costs.qp_for(0.0, self.video_budget()).clamp(self.min_qp(), MAX_QP);
    }

    pub fn rung(&self) -> &Rung {
        &self.rungs[self.rung_index]
    }

    pub fn is_last_rung(&self) -> bool {
        self.rung_index + 1 == self.rungs.len()
    }

    pub fn min_qp(&self) -> f64 {
        if self.rung_index == 0 { self.callers_qp } else { MIN_QP }
    }

    /// The size that is expected of its choice.
    pub fn bytes(&self) -> f64 {
        self.costs.bytes(self.qp) + self.overhead(self.rung())
    }

    /// What the target leaves for the frames.
    pub fn video_budget(&self) -> f64 {
        self.target - self.overhead(self.rung())
    }

    fn overhead(&self, Rung { clip, .. }: &Rung) -> f64 {
        self.fixed_bytes + INDEX_BYTES_A_FRAME * clip.frame_count() as f64
    }
}
