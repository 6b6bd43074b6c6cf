//! H.264 for a network: each frame is coded at once, to a bitrate that may change.

use std::fmt;

use gifreplay::{
    Frame, GifOptions, Result,
    format::{VideoCompositor, even_size},
};
use rusty_h264_encoder::{Encoder, EncoderConfig};

use crate::{
    failed,
    h264::{self, ParameterSets},
};

/// The encoder takes a new bitrate only by starting afresh, which costs a key frame. So a change waits
/// until it is by this factor, and until this many seconds have passed since the last key frame.
const FALL: (f64, f64) = (0.85, 0.5);
const RISE: (f64, f64) = (1.3, 2.0);
const MIN_BITRATE: u32 = 10_000;
const START_CODE: &[u8] = &[0, 0, 0, 1];

/// Codes frames one at a time, on the caller's thread, as constrained baseline H.264.
///
/// ```
/// # let pixels = vec![0; 640 * 360 * 4];
/// let mut encoder = gifreplay_video::LiveEncoder::new(640, 360, 60.0, 2_000_000)?;
/// let frame = encoder.encode(gifreplay::Frame::rgba(&pixels, 640, 360)?)?;
/// assert!(frame.is_key_frame && frame.annex_b.starts_with(&[0, 0, 0, 1]));
/// # Ok::<(), gifreplay::Error>(())
/// ```
pub struct LiveEncoder {
    size: (u32, u32),
    compositor: VideoCompositor,
    /// Its bitrate is the one that was last asked for.
    config: EncoderConfig,
    /// `None` before the first frame.
    encoder: Option<Encoder>,
    wants_key_frame: bool,
    frames_since_key: u32,
}

/// A frame from a [`LiveEncoder`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LiveFrame {
    /// Its NAL units, each after a start code. A key frame's begin with the parameter sets.
    pub annex_b: Vec<u8>,
    /// Whether a decoder can start here.
    pub is_key_frame: bool,
}

impl LiveEncoder {
    /// For frames of this size. An odd side gains a pixel. Each frame gets `1 / fps` of the bitrate.
    pub fn new(width: u32, height: u32, fps: f64, bits_per_second: u32) -> Result<Self> {
        gifreplay::check_size(width, height)?;
        if !(1.0..=1000.0).contains(&fps) {
            return Err(failed(format_args!("{fps} frames a second is not from 1 to 1000")));
        }
        let mut live = Self {
            size: (width, height),
            compositor: GifOptions::default().for_format()?.compositor(),
            config: h264::baseline(even_size(width, height), fps)?,
            encoder: None,
            wants_key_frame: false,
            frames_since_key: 0,
        };
        live.set_bitrate(bits_per_second);
        Ok(live)
    }

    /// Asks for another bitrate. Taking it up costs a key frame, so small changes wait for the next
    /// one. A fall of 15% takes effect within half a second, and a rise of 30% within two.
    pub fn set_bitrate(&mut self, bits_per_second: u32) {
        self.config.bitrate = bits_per_second.max(MIN_BITRATE);
    }

    /// Makes the next frame a key frame, for a receiver that has joined or has lost one.
    pub fn force_key_frame(&mut self) {
        self.wants_key_frame = true;
    }

    /// Codes a frame, which must have the encoder's size.
    pub fn encode(&mut self, frame: Frame<'_>) -> Result<LiveFrame> {
        let ((width, height), given) = (self.size, (frame.width(), frame.height()));
        if given != self.size {
            return Err(failed(format_args!("{}x{} is not {width}x{height}", given.0, given.1)));
        }
        let picture = h264::planes_of(self.compositor.picture(frame)?);
        let encoder = match self.encoder.take() {
            Some(encoder) if !self.needs_key_frame(encoder.config().bitrate) => encoder,
            _ => Encoder::new(EncoderConfig { qp: self.first_qp(), ..self.config.clone() })
                .map_err(failed)?,
        };
        let encoder = self.encoder.insert(encoder);
        let coded = encoder.try_encode(&picture).map_err(failed)?;
        let slice = h264::slice(&coded)?;
        if !h264::is_key_frame(slice) {
            self.frames_since_key = self.frames_since_key.saturating_add(1);
            return Ok(LiveFrame { annex_b: coded, is_key_frame: false });
        }
        (self.wants_key_frame, self.frames_since_key) = (false, 1);
        let ParameterSets { sps, pps } = ParameterSets::new(encoder.config());
        let annex_b = [START_CODE, &sps, START_CODE, &pps, START_CODE, slice].concat();
        Ok(LiveFrame { annex_b, is_key_frame: true })
    }

    fn needs_key_frame(&self, bitrate: u32) -> bool {
        let change = f64::from(self.config.bitrate) / f64::from(bitrate);
        let seconds = f64::from(self.frames_since_key) / f64::from(self.config.framerate);
        self.wants_key_frame
            || (change <= FALL.0 && seconds >= FALL.1)
            || (change >= RISE.0 && seconds >= RISE.1)
    }

    /// The QP that rate control starts from, and may leave by 18. It suits busy 3D, so that a key frame
    /// is never many times a frame's share: that takes about a bit a pixel at 20, and half at each 6 more.
    fn first_qp(&self) -> u8 {
        let EncoderConfig { width, height, bitrate, framerate, .. } = self.config;
        let bits_a_pixel = bitrate as f32 / framerate / (width * height) as f32;
        (20.0 - 6.0 * bits_a_pixel.log2()).clamp(22.0, 40.0) as u8
    }
}

impl fmt::Debug for LiveEncoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LiveEncoder({}x{})", self.size.0, self.size.1)
    }
}
