//! Packs LZW codes into bytes, keeping the code width in step with a decoder's.

/// How many codes a GIF's dictionary can hold.
pub const MAX_CODES: usize = 4096;

pub struct CodeWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
    index_bits: u8,
    width: u32,
    next_code: u16,
}

impl CodeWriter {
    /// Starts an image's codes, with the clear code that some decoders need.
    pub fn new(index_bits: u8) -> Self {
        let width = u32::from(index_bits) + 1;
        let mut writer = Self {
            bytes: Vec::new(),
            pending: 0,
            pending_bits: 0,
            index_bits,
            width,
            next_code: 0,
        };
        writer.clear();
        writer
    }

    /// Writes a string's code, and returns the code that the decoder will give to that string plus
    /// the next index. `None` means that the dictionary was full and has been cleared: going on with
    /// a full one is legal, but breaks several decoders.
    #[inline(always)]
    pub fn write(&mut self, code: u16) -> Option<u16> {
        self.put(code);
        let assigned = self.next_code;
        if usize::from(assigned) == MAX_CODES - 1 {
            self.clear();
            return None;
        }
        self.width += u32::from(assigned >> self.width);
        self.next_code += 1;
        Some(assigned)
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.put(self.clear_code() + 1);
        self.bytes.extend(&self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8) as usize]);
        self.bytes
    }

    fn clear_code(&self) -> u16 {
        1 << self.index_bits
    }

    fn clear(&mut self) {
        self.put(self.clear_code());
        self.width = u32::from(self.index_bits) + 1;
        self.next_code = self.clear_code() + 2;
    }

    #[inline(always)]
    fn put(&mut self, code: u16) {
        self.pending |= u64::from(code) << self.pending_bits;
        self.pending_bits += self.width;
        if self.pending_bits >= 48 {
            self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..6]);
            self.pending >>= 48;
            self.pending_bits -= 48;
        }
    }
}
