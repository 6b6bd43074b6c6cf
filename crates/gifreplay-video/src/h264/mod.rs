//! Sets up the H.264 encoder, and puts its output in the form that a file or a network needs.
//!
//! A stream is a series of *NAL units*: the *parameter sets* (SPS and PPS), which describe it, and one
//! *slice* for each frame. The *QP* is the coarseness of a frame, from 0 to 51. There are no B-frames,
//! which gained nothing on gameplay at these qualities, so frames are stored in the order they show.

mod headers;

use gifreplay::{Preset, Result};
use rusty_h264_common::{YuvFrame, nal};
use rusty_h264_encoder::{Encoder, EncoderConfig};

pub use self::headers::{COLOUR_TAGS, ParameterSets};
use crate::failed;

const MAX_SIDE: u32 = 16_384;
/// Each level's number, and the most 16x16 blocks that it allows in a frame and in a second.
const LEVELS: [(u8, u32, u32); 9] = [
    (31, 3_600, 108_000),
    (41, 8_192, 245_760),
    (42, 8_704, 522_240),
    (50, 22_080, 589_824),
    (51, 36_864, 983_040),
    (52, 36_864, 2_073_600),
    (60, 139_264, 4_177_920),
    (61, 139_264, 8_355_840),
    (62, 139_264, u32::MAX),
];
/// Lower levels allow too few bits a second for a busy game at the default quality.
const LEAST_FILE_LEVEL: u8 = 41;
/// CABAC saves a tenth of the bytes in half as much time again. Past this, two cores would then take longer
/// than a busy clip plays.
const MOST_CABAC_PIXELS_A_SECOND: f64 = 16e6;

/// The quickest settings: constrained baseline, with no key frame after the first.
pub fn baseline((width, height): (u32, u32), fps: f64) -> Result<EncoderConfig> {
    let blocks = width.div_ceil(16) * height.div_ceil(16);
    let blocks_a_second = (f64::from(blocks) * fps) as u32;
    let level = LEVELS.iter().find(|level| blocks <= level.1 && blocks_a_second <= level.2);
    let Some(&(level, ..)) = level.filter(|_| width.max(height) <= MAX_SIDE) else {
        return Err(failed(format_args!(
            "{width}x{height} is past H.264's limit of {MAX_SIDE} pixels a side and 35 million in all"
        )));
    };
    let mut config = EncoderConfig::baseline(width as usize, height as usize);
    (config.level_idc, config.framerate, config.gop_size) = (level, fps as f32, u32::MAX);
    (config.weightp, config.aq_strength) = (false, 0.0);
    (config.tune_intra_rd, config.tune_shape_rd) = (false, false);
    Ok(config)
}

/// How a file's frames are coded, apart from their QP.
#[derive(Clone)]
pub struct Settings(EncoderConfig);

impl Settings {
    pub fn new(size: (u32, u32), fps: f64, preset: Preset) -> Result<Self> {
        let mut config = baseline(size, fps)?;
        config.level_idc = config.level_idc.max(LEAST_FILE_LEVEL);
        if preset != Preset::Fast {
            config.profile = rusty_h264_common::Profile::High;
            config.preset = rusty_h264_encoder::Preset::Balanced;
            (config.transform_8x8, config.aq_strength) = (true, 0.7);
            let pixel_rate = f64::from(size.0) * f64::from(size.1) * fps;
            config.cabac = preset == Preset::Best || pixel_rate <= MOST_CABAC_PIXELS_A_SECOND;
        }
        if preset == Preset::Best {
            (config.preset, config.num_ref_frames) = (rusty_h264_encoder::Preset::Quality, 2);
            (config.tune_sub8x8_split, config.tune_sub8_rd) = (false, false);
        }
        Ok(Self(config))
    }

    pub fn parameter_sets(&self) -> ParameterSets {
        ParameterSets::new(&self.0)
    }

    /// Starts a file's segment number `index`.
    pub fn encoder(&self, qp: u8, index: usize) -> Result<SegmentEncoder> {
        let encoder = Encoder::new(EncoderConfig { qp, ..self.0.clone() }).map_err(failed)?;
        let qp_shift = i32::from(qp) - i32::from(self.0.qp);
        Ok(SegmentEncoder { encoder, qp_shift, key_frame_id: index as u32 % 2 })
    }
}

/// Codes a key frame and the frames that depend on it, at one QP.
pub struct SegmentEncoder {
    encoder: Encoder,
    /// Its QP, less the one in the file's parameter sets.
    qp_shift: i32,
    key_frame_id: u32,
}

impl SegmentEncoder {
    /// The frame as MP4 stores it: the length of its slice, and the slice.
    pub fn encode(&mut self, frame: &YuvFrame) -> Result<Vec<u8>> {
        let coded = self.encoder.try_encode(frame).map_err(failed)?;
        let (config, mut sample) = (self.encoder.config(), vec![0; 4]);
        headers::rebase_slice(
            slice(&coded)?,
            config,
            self.qp_shift,
            self.key_frame_id,
            &mut sample,
        )
        .map_err(|_| failed("the encoder's slice is cut short"))?;
        let length = sample.len() as u32 - 4;
        sample[..4].copy_from_slice(&length.to_be_bytes());
        Ok(sample)
    }
}

/// The slice in one frame of the encoder's output. Any parameter sets come before it.
pub fn slice(annex_b: &[u8]) -> Result<&[u8]> {
    let slice = nal::split_annex_b(annex_b).pop().filter(|slice| !slice.is_empty());
    slice.ok_or_else(|| failed("the encoder gave no frame"))
}

pub fn is_key_frame(slice: &[u8]) -> bool {
    slice[0] & 0x1F == 5
}

/// A picture as the encoder takes it.
pub fn planes_of(picture: &gifreplay::Image) -> YuvFrame {
    let (width, height) = gifreplay::format::even_size(picture.width(), picture.height());
    let [y, u, v] = picture.to_yuv(gifreplay::format::YuvMatrix::BT709);
    YuvFrame { width: width as usize, height: height as usize, y, u, v }
}
