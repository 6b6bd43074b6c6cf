//! Stores each stream of bytes in whichever way is smallest. The reader must know its length.

use super::huffman::{self, Code};

const RAW: u8 = 0;
const CONSTANT: u8 = 1;
const HUFFMAN: u8 = 2;
#[cfg(feature = "zstd")]
const ZSTD: u8 = 3;

/// Shorter streams cannot pay for a code's description.
const SHORTEST_CODED: usize = 24;

/// What compressing a stream may allocate for a moment.
#[cfg(feature = "zstd")]
pub(super) const WORKING_BYTES: u64 = super::zstd::WORKING_BYTES;
#[cfg(not(feature = "zstd"))]
pub(super) const WORKING_BYTES: u64 = 0;

#[derive(Default)]
pub(super) struct Writer {
    bytes: Vec<u8>,
    /// What coded streams took, and what they were expected to take without zstd.
    stored_len: usize,
    expected_len: usize,
}

impl Writer {
    pub(super) fn new(capacity: usize) -> Self {
        Self { bytes: Vec::with_capacity(capacity), ..Self::default() }
    }

    /// Begins a frame.
    pub(super) fn start(&mut self, flags: u8) {
        self.bytes.clear();
        self.bytes.push(flags);
        (self.stored_len, self.expected_len) = (0, 0);
    }

    pub(super) fn add_flag(&mut self, flag: u8) {
        self.bytes[0] |= flag;
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// About the frame's length without zstd, and the same in builds with and without it.
    pub(super) fn portable_len(&self) -> usize {
        self.bytes.len() - self.stored_len + self.expected_len
    }

    pub(super) fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Seven bits a byte, lowest first.
    pub(super) fn number(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    /// Lets `fill` write into `capacity` new bytes, and keeps as many as it returns.
    pub(super) fn append(&mut self, capacity: usize, fill: impl FnOnce(&mut [u8]) -> usize) {
        let start = self.bytes.len();
        self.bytes.resize(start + capacity, 0);
        let len = fill(&mut self.bytes[start..]);
        self.bytes.truncate(start + len);
    }

    pub(super) fn stream(&mut self, data: &[u8]) {
        let Some(&first) = data.first() else { return };
        if data.iter().all(|&byte| byte == first) {
            return self.raw(&[CONSTANT, first]);
        }
        let code = (data.len() >= SHORTEST_CODED).then(|| Code::new(data));
        let code = code.filter(|code| code.coded_len() < data.len());
        self.expected_len += code.as_ref().map_or(data.len(), Code::coded_len);
        let start = self.bytes.len();
        self.smallest(data, code);
        self.stored_len += self.bytes.len() - start;
    }

    fn smallest(&mut self, data: &[u8], code: Option<Code>) {
        #[cfg(feature = "zstd")]
        if let Some(packed) =
            super::zstd::compress(data, code.as_ref().map_or(data.len(), Code::coded_len))
        {
            self.raw(&[ZSTD]);
            self.number(packed.len());
            return self.raw(&packed);
        }
        match code {
            Some(code) => {
                self.raw(&[HUFFMAN]);
                code.write(data, self);
            }
            None => {
                self.raw(&[RAW]);
                self.raw(data);
            }
        }
    }
}

/// Reads what [`Writer`] wrote. `None` means that the bytes are damaged.
pub(super) struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub(super) fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..len)
    }

    #[inline]
    pub(super) fn number(&mut self) -> Option<usize> {
        let mut value = 0u32;
        for shift in (0..32).step_by(7) {
            let byte = *self.rest.split_off_first()?;
            value |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(value as usize);
            }
        }
        None
    }

    pub(super) fn stream(&mut self, data: &mut [u8]) -> Option<()> {
        if data.is_empty() {
            return Some(());
        }
        match self.take(1)?[0] {
            RAW => data.copy_from_slice(self.take(data.len())?),
            CONSTANT => data.fill(self.take(1)?[0]),
            HUFFMAN => huffman::read(self, data)?,
            #[cfg(feature = "zstd")]
            ZSTD => {
                let len = self.number()?;
                super::zstd::decompress(self.take(len)?, data)?;
            }
            _ => return None,
        }
        Some(())
    }
}
