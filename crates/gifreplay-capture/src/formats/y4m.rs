//! A recording as uncompressed video.

use std::{io::Write, path::PathBuf};

use gifreplay::{Destination, Image, PendingFile, format::YuvMatrix};

use crate::{Result, Sink, Take, y4m::Y4mStream};

/// Writes Y4M, which any video encoder reads: 4:2:0 BT.601, at one and a half bytes a pixel.
#[derive(Debug)]
pub struct Y4mSink {
    file: PendingFile,
    stream: Y4mStream,
    bytes: Vec<u8>,
}

impl Y4mSink {
    /// Starts the file.
    pub fn new(destination: impl Into<Destination>) -> Result<Self> {
        let file = PendingFile::create(destination)?;
        Ok(Self { file, stream: Y4mStream::new(YuvMatrix::BT601, false), bytes: Vec::new() })
    }
}

impl Sink for Y4mSink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        self.stream.encode(image, take, &mut self.bytes);
        Ok(self.file.write_all(&self.bytes)?)
    }

    fn finish(self: Box<Self>, _: &Take) -> Result<Option<PathBuf>> {
        Ok(Some(self.file.commit()?))
    }
}
