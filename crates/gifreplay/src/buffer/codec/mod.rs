//! Turns a frame into bytes and back.

use crate::{
    error::Result,
    frame::{Frame, Image},
};

pub(crate) struct Encoded<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) is_key: bool,
}

pub(crate) struct FrameEncoder(Image);

impl FrameEncoder {
    pub(crate) fn new(_compact: bool) -> Self {
        Self(Image::empty())
    }

    pub(crate) fn working_bytes(pixels: u64) -> u64 {
        pixels * 4
    }

    pub(crate) fn max_packed_bytes(pixels: u64) -> u64 {
        pixels * 5 + 1024
    }

    pub(crate) fn encode(&mut self, frame: Frame, _wants_key: bool) -> Encoded<'_> {
        self.0.copy_from(frame);
        Encoded { bytes: self.0.rgba(), width: frame.width(), height: frame.height(), is_key: true }
    }
}

#[derive(Default)]
pub(super) struct FrameDecoder(Option<Image>);

impl FrameDecoder {
    pub(super) fn decode(&mut self, bytes: &[u8], width: u32, height: u32) -> Result<()> {
        self.0 = Some(Frame::rgba(bytes, width, height)?.to_image());
        Ok(())
    }

    pub(super) fn write_image(&self, image: &mut Image) {
        self.0.iter().for_each(|decoded| image.clone_from(decoded));
    }
}
