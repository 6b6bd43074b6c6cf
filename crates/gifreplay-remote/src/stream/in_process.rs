//! The encoder of `gifreplay-video`, which needs nothing installed.

use gifreplay::Image;
use gifreplay_capture::{Result, Take};
use gifreplay_video::LiveEncoder;

use super::{Encoder, Output, Request};

pub struct InProcessEncoder {
    output: Output,
    /// `None` until the first frame gives its size.
    encoder: Option<LiveEncoder>,
}

impl InProcessEncoder {
    pub(super) fn new(output: Output) -> Self {
        Self { output, encoder: None }
    }
}

impl Encoder for InProcessEncoder {
    fn encode(&mut self, image: &Image, take: &Take, request: Request) -> Result<()> {
        let bitrate = u32::try_from(request.bitrate).unwrap_or(u32::MAX);
        let encoder = match self.encoder.take() {
            Some(encoder) => encoder,
            None => LiveEncoder::new(image.width(), image.height(), take.fps(), bitrate)?,
        };
        let encoder = self.encoder.insert(encoder);
        encoder.set_bitrate(bitrate);
        if request.wants_keyframe {
            encoder.force_key_frame();
        }
        let frame = encoder.encode(image.as_frame())?;
        self.output.send(&frame.annex_b, frame.is_key_frame, take.elapsed());
        Ok(())
    }
}
