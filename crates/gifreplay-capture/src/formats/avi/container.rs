//! The frames and indexes of an OpenDML AVI: a plain AVI, then as many more segments as it takes.

use std::io::{self, ErrorKind, Seek, SeekFrom, Write};

use super::header::{FRAME_ID, MAX_SEGMENTS, Segment, Totals, Video, chunk, header, id, words};

const KEYFRAME: u32 = 0x10;
/// What a frame adds to the two indexes, and room for their own headers and the frame's.
const INDEX_ENTRY_BYTES: u64 = 24;
const HEADER_BYTES: u64 = 80;

#[derive(Debug)]
pub struct Container<W> {
    out: W,
    segment_bytes: u64,
    position: u64,
    totals: Totals,
    /// Where the current segment starts, and where its `movi` list's name is.
    riff: u64,
    movi: u64,
    /// Each of its frames' offset from `movi`, and size.
    frames: Vec<(u32, u32)>,
}

impl<W: Write + Seek> Container<W> {
    pub fn new(out: W, segment_bytes: u64) -> io::Result<Self> {
        let (totals, frames) = (Totals::default(), Vec::new());
        let mut container =
            Self { out, segment_bytes, position: 0, totals, riff: 0, movi: 0, frames };
        container.open_segment(b"AVI ", &header(Video::default(), &Totals::default()))?;
        Ok(container)
    }

    pub fn add(&mut self, jpeg: &[u8]) -> io::Result<()> {
        let indexes = self.frames.len() as u64 * INDEX_ENTRY_BYTES + HEADER_BYTES;
        let end = self.position + jpeg.len() as u64 + indexes;
        if end - self.riff > self.segment_bytes && !self.frames.is_empty() {
            self.close_segment()?;
            if self.totals.segments.len() == MAX_SEGMENTS {
                return Err(io::Error::new(ErrorKind::FileTooLarge, "an AVI holds at most 1 TiB"));
            }
            self.open_segment(b"AVIX", &[])?;
        }
        self.frames.push(((self.position - self.movi) as u32, jpeg.len() as u32));
        self.totals.largest_frame = self.totals.largest_frame.max(jpeg.len() as u32);
        self.append(&chunk(FRAME_ID, jpeg))
    }

    pub fn finish(mut self, video: Video) -> io::Result<W> {
        self.close_segment()?;
        self.overwrite(12, &header(video, &self.totals))?;
        Ok(self.out)
    }

    /// The two lengths are filled in when the segment is closed.
    fn open_segment(&mut self, kind: &[u8; 4], header: &[u8]) -> io::Result<()> {
        self.riff = self.position;
        self.append(&[b"RIFF\0\0\0\0", &kind[..], header, b"LIST\0\0\0\0movi"].concat())?;
        self.movi = self.position - 4;
        Ok(())
    }

    fn close_segment(&mut self) -> io::Result<()> {
        let frames = std::mem::take(&mut self.frames);
        let (count, base) = (frames.len() as u32, self.movi);
        // Two words to an entry, in an index of chunks. Its offsets are of the data.
        let mut index = vec![0x0100_0002, count, id(FRAME_ID), base as u32, (base >> 32) as u32, 0];
        index.extend(frames.iter().flat_map(|&(offset, size)| [offset + 8, size]));
        let index = chunk(b"ix00", &words(&index));
        let segment =
            Segment { index: self.position, index_bytes: index.len() as u32, frames: count };
        self.totals.segments.push(segment);
        self.append(&index)?;
        self.overwrite(self.movi - 4, &words(&[(self.position - self.movi) as u32]))?;

        if self.riff == 0 {
            // The index that older readers know.
            let entries = frames.iter().map(|&(at, size)| [id(FRAME_ID), KEYFRAME, at, size]);
            self.append(&chunk(b"idx1", &words(&entries.flatten().collect::<Vec<_>>())))?;
        }
        self.overwrite(self.riff + 4, &words(&[(self.position - self.riff - 8) as u32]))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.position += bytes.len() as u64;
        self.out.write_all(bytes)
    }

    fn overwrite(&mut self, position: u64, bytes: &[u8]) -> io::Result<()> {
        self.out.seek(SeekFrom::Start(position))?;
        self.out.write_all(bytes)?;
        self.out.seek(SeekFrom::Start(self.position)).map(drop)
    }
}
