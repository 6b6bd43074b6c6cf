//! Packs LZW codes into bytes, keeping the code width in step with a decoder's.

/// How many codes a GIF's dictionary can hold.
pub const MAX_CODES: usize = 4096;
/// The dictionary is cleared as soon as it is full, so its last code never stands for anything.
/// Going on with a full one is legal, but breaks several decoders.
pub const UNUSED_CODE: u16 = MAX_CODES as u16 - 1;

pub struct CodeWriter {
    bytes: Vec<u8>,
    state: State,
}

/// The bits that do not yet fill their bytes, and what a decoder knows by now. It is apart from the
/// bytes so that a loop can keep it in registers.
#[derive(Clone, Copy)]
struct State {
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
        let mut state = State { pending: 0, pending_bits: 0, index_bits, width, next_code: 0 };
        let mut bytes = Vec::new();
        state.clear(&mut bytes);
        Self { bytes, state }
    }

    /// The code of a dictionary's first string of two indices. The clear and end codes come before it.
    pub fn first_code(index_bits: u8) -> u16 {
        (1 << index_bits) + 2
    }

    /// An image's bytes, from parts that each start with an empty dictionary.
    pub fn join(index_bits: u8, parts: &[Vec<u16>]) -> Vec<u8> {
        let mut writer = Self::new(index_bits);
        for (n, codes) in parts.iter().filter(|codes| !codes.is_empty()).enumerate() {
            if n > 0 {
                writer.state.clear(&mut writer.bytes);
            }
            writer.write_all(codes);
        }
        writer.finish()
    }

    /// Writes a string's code, and returns the code that the decoder will give to that string plus
    /// the next index. `None` means that the dictionary was full and has been cleared.
    #[inline(always)]
    pub fn write(&mut self, code: u16) -> Option<u16> {
        self.state.write(code, &mut self.bytes)
    }

    /// [`Self::write`] of each, without its branches: codes of one width go four at a time.
    fn write_all(&mut self, mut codes: &[u16]) {
        let mut state = self.state;
        while !codes.is_empty() {
            let widens_at = (1 << state.width).min(UNUSED_CODE);
            let alike = codes.len().min(usize::from(widens_at - state.next_code)) / 4 * 4;
            let (start, width) = (self.bytes.len(), state.width);
            self.bytes.resize(start + alike * 2 + 16, 0);
            let (out, mut at) = (&mut self.bytes[start..], 0);
            let mut put = |bits: u64, count: u32| {
                state.pending |= bits << state.pending_bits;
                state.pending_bits += count;
                out[at..at + 8].copy_from_slice(&state.pending.to_le_bytes());
                at += state.pending_bits as usize / 8;
                state.pending >>= state.pending_bits & !7;
                state.pending_bits %= 8;
            };
            put(0, 0);
            for four in codes[..alike].as_chunks::<4>().0 {
                put(four.iter().rfold(0, |bits, &code| bits << width | u64::from(code)), width * 4);
            }
            self.bytes.truncate(start + at);
            state.next_code += alike as u16;
            let (edge, rest) = codes[alike..].split_at((codes.len() - alike).min(4));
            for &code in edge {
                state.write(code, &mut self.bytes);
            }
            codes = rest;
        }
        self.state = state;
    }

    pub fn finish(self) -> Vec<u8> {
        let Self { mut bytes, mut state } = self;
        state.put(state.clear_code() + 1, &mut bytes);
        bytes.extend(&state.pending.to_le_bytes()[..state.pending_bits.div_ceil(8) as usize]);
        bytes
    }
}

impl State {
    #[inline(always)]
    fn write(&mut self, code: u16, bytes: &mut Vec<u8>) -> Option<u16> {
        self.put(code, bytes);
        let assigned = self.next_code;
        if assigned == UNUSED_CODE {
            self.clear(bytes);
            return None;
        }
        self.width += u32::from(assigned) >> self.width;
        self.next_code += 1;
        Some(assigned)
    }

    fn clear_code(&self) -> u16 {
        1 << self.index_bits
    }

    #[inline(always)]
    fn clear(&mut self, bytes: &mut Vec<u8>) {
        self.put(self.clear_code(), bytes);
        self.width = u32::from(self.index_bits) + 1;
        self.next_code = CodeWriter::first_code(self.index_bits);
    }

    #[inline(always)]
    fn put(&mut self, code: u16, bytes: &mut Vec<u8>) {
        self.pending |= u64::from(code) << self.pending_bits;
        self.pending_bits += self.width;
        if self.pending_bits >= 48 {
            bytes.extend_from_slice(&self.pending.to_le_bytes()[..6]);
            self.pending >>= 48;
            self.pending_bits -= 48;
        }
    }
}
