//! Codes a few frames as if a file began with them, only to see how large they come out.

use std::{ops::Range, sync::Arc};

use super::workers::{Coded, Workers};
use crate::{
    error::Result,
    gif::{
        blocks,
        image::{Sequence, Showing, Source, Tuning},
    },
};

pub struct Probe {
    /// The header, if the first image is measured.
    bytes: Vec<u8>,
    coded: Vec<Coded>,
}

impl Probe {
    /// Measures the `wanted` ones of `frames`. Earlier ones fill the screen, and later ones show
    /// which pixels last.
    pub fn start(
        workers: &mut Workers,
        tuning: Tuning,
        frames: &[Arc<Source>],
        wanted: Range<usize>,
    ) -> Self {
        let (mut sequence, mut coded) = (Sequence::new(tuning), Vec::new());
        for (index, frame) in frames.iter().enumerate().take(wanted.end) {
            let job = sequence.next(
                frame,
                Showing::default(),
                &frames[index + 1..],
                &mut workers.scratch,
            );
            let picture = workers.start(job);
            coded.extend(wanted.contains(&index).then_some(picture));
        }
        let mut bytes = Vec::new();
        if let Some(global) = sequence.global_table().filter(|_| wanted.contains(&0)) {
            blocks::write_header(&mut bytes, 0, 0, &[], global.index_bits);
        }
        Self { bytes, coded }
    }

    /// The bytes of the measured images.
    pub fn bytes(self) -> Result<usize> {
        let mut bytes = self.bytes;
        for coded in self.coded {
            blocks::write_picture(&mut bytes, &coded.wait()?, 0);
        }
        Ok(bytes.len())
    }
}

/// Whether giving up exactness makes these opening frames clearly smaller. It does not for art whose
/// colours are all too far apart to stand in for each other, and a lower quality must never cost bytes.
pub fn loss_pays(workers: &mut Workers, lossy: Tuning, frames: &[Arc<Source>]) -> Result<bool> {
    let mut exact = lossy;
    exact.keeps_exact = true;
    // The first image is unlike the rest of a file.
    let wanted = if frames.len() > 1 { 1..3 } else { 0..1 };
    let [lossy, exact] =
        [lossy, exact].map(|tuning| Probe::start(workers, tuning, frames, wanted.clone()));
    Ok(lossy.bytes()? * 20 < exact.bytes()? * 19)
}
