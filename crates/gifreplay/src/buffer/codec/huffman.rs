//! A canonical, length-limited Huffman code for one stream of bytes.
//!
//! The stream is cut into four parts that are coded separately, as in zstd, so that the CPU can
//! overlap four table look-ups when decoding. What is stored is the code lengths, the parts' sizes
//! and the parts. Bits fill each byte from its top.

use fearless_simd::{Level, dispatch};

use super::bytes::{ByteReader, ByteWriter};

/// The longest code. Five of them fit the 57 bits that one unaligned load is sure to give.
const MAX_BITS: u32 = 11;
const BATCH: usize = 5;
const PARTS: usize = 4;
/// A code length is stored in half a byte. The four values above `MAX_BITS` stand for runs of this
/// many unused symbols.
const SKIPS: [usize; 4] = [2, 4, 12, 48];

pub(super) fn histogram(data: &[u8]) -> [u32; 256] {
    // With one table, each increment in a run of equal bytes would wait for the one before.
    let mut tables = [[0u32; 256]; 4];
    let (chunks, rest) = data.as_chunks::<8>();
    for chunk in chunks {
        for (at, &byte) in chunk.iter().enumerate() {
            tables[at % 4][usize::from(byte)] += 1;
        }
    }
    rest.iter().for_each(|&byte| tables[0][usize::from(byte)] += 1);
    std::array::from_fn(|byte| tables.iter().map(|table| table[byte]).sum())
}

pub(super) struct HuffmanCode {
    lengths: [u8; 256],
    /// The lengths as they are stored.
    header: [u8; 128],
    header_len: usize,
    payload_len: usize,
}

impl HuffmanCode {
    /// `data` must hold at least two different bytes.
    pub(super) fn new(data: &[u8]) -> Self {
        let counts = histogram(data);
        let lengths = code_lengths(&counts, data.len());
        let bits: u64 =
            counts.iter().zip(lengths).map(|(&n, len)| u64::from(n) * u64::from(len)).sum();
        let (mut header, mut halves, mut symbol) = ([0; 128], 0, 0);
        while symbol < 256 {
            let unused =
                lengths[symbol..].iter().take(SKIPS[3]).take_while(|&&len| len == 0).count();
            let (half, step) = match SKIPS.iter().rposition(|&skip| skip <= unused) {
                Some(skip) => (MAX_BITS as u8 + 1 + skip as u8, SKIPS[skip]),
                None => (lengths[symbol], 1),
            };
            header[halves / 2] |= half << (halves % 2 * 4);
            (halves, symbol) = (halves + 1, symbol + step);
        }
        Self {
            lengths,
            header,
            header_len: halves.div_ceil(2),
            payload_len: (bits / 8) as usize + PARTS,
        }
    }

    /// About how many bytes `write` will take.
    pub(super) fn coded_len(&self) -> usize {
        self.header_len + self.payload_len + 2 * PARTS
    }

    pub(super) fn write(&self, data: &[u8], writer: &mut ByteWriter) {
        writer.raw(&self.header[..self.header_len]);
        let mut codes = [0u16; 256];
        for_each_code(&self.lengths, |symbol, len, first| {
            codes[usize::from(symbol)] = (first >> (MAX_BITS - len)) as u16
        });
        // The parts' lengths come first, so the bits are written after a gap for them.
        let mut lens = [0; PARTS];
        let size_bytes = (usize::BITS - self.payload_len.leading_zeros()).div_ceil(8) as usize;
        writer.raw(&[size_bytes as u8]);
        writer.append(PARTS * size_bytes + self.payload_len + 8, |out| {
            let mut end = PARTS * size_bytes;
            for (len, part) in lens.iter_mut().zip(data.chunks(data.len().div_ceil(PARTS))) {
                *len = dispatch!(Level::new(), _ => write_part(part, &codes, &self.lengths, &mut out[end..]));
                end += *len;
            }
            for (field, len) in out.chunks_mut(size_bytes).zip(lens) {
                field.copy_from_slice(&len.to_le_bytes()[..size_bytes]);
            }
            end
        });
    }
}

#[inline(always)]
fn write_part(part: &[u8], codes: &[u16; 256], lengths: &[u8; 256], out: &mut [u8]) -> usize {
    let (mut bits, mut count, mut at) = (0u64, 0u32, 0);
    let mut put = |symbols: &[u8]| {
        // The batch's codes are joined first, so that this work need not wait for the last batch.
        let (mut joined, mut joined_len) = (0u64, 0);
        for &symbol in symbols {
            let len = u32::from(lengths[usize::from(symbol)]);
            joined = joined.wrapping_shl(len) | u64::from(codes[usize::from(symbol)]);
            joined_len += len;
        }
        bits = bits.wrapping_shl(joined_len) | joined;
        count += joined_len;
        out[at..at + 8].copy_from_slice(&bits.wrapping_shl(count.wrapping_neg()).to_be_bytes());
        at += count as usize / 8;
        count %= 8;
    };
    let (batches, rest) = part.as_chunks::<BATCH>();
    for batch in batches {
        put(batch);
    }
    put(rest);
    at + usize::from(count > 0)
}

/// Each symbol's code length. While any is over `MAX_BITS`, the rarest symbols' counts are raised
/// and the tree is built again.
fn code_lengths(counts: &[u32; 256], total: usize) -> [u8; 256] {
    let (mut leaves, mut used) = ([0u64; 256], 0);
    for (symbol, &count) in (0..).zip(counts) {
        leaves[used] = u64::from(count) << 8 | symbol;
        used += usize::from(count > 0);
    }
    let leaves = &mut leaves[..used];
    leaves.sort_unstable();

    let mut floor = (total >> MAX_BITS) as u64 + 1;
    loop {
        // Nodes below `used` are the leaves. Both they and the joined nodes come in rising weight.
        let (mut weights, mut parents) = ([u64::MAX; 512], [0u16; 512]);
        for (weight, leaf) in weights.iter_mut().zip(&*leaves) {
            *weight = (leaf >> 8).max(floor);
        }
        let (mut leaf, mut joined, root) = (0, used + 1, 2 * used - 1);
        for node in used + 1..=root {
            let mut weight = 0;
            for _ in 0..2 {
                let is_leaf = weights[leaf] <= weights[joined];
                let lightest = std::hint::select_unpredictable(is_leaf, leaf, joined);
                (leaf, joined) = (leaf + usize::from(is_leaf), joined + usize::from(!is_leaf));
                weight += weights[lightest];
                parents[lightest] = node as u16;
            }
            weights[node] = weight;
        }
        let mut depths = [0u8; 512];
        for node in (0..root).rev() {
            depths[node] = depths[usize::from(parents[node])] + 1;
        }
        if u32::from(depths[0]) <= MAX_BITS {
            let mut lengths = [0; 256];
            leaves
                .iter()
                .zip(depths)
                .for_each(|(&leaf, depth)| lengths[leaf as usize & 0xFF] = depth);
            return lengths;
        }
        floor += floor / 2 + 1;
    }
}

/// Gives each used symbol, its length, and its canonical code padded to `MAX_BITS`.
fn for_each_code(lengths: &[u8; 256], mut visit: impl FnMut(u8, u32, usize)) {
    let mut next = [0; MAX_BITS as usize + 2];
    for &len in lengths.iter().filter(|&&len| len > 0) {
        next[usize::from(len) + 1] += 1 << MAX_BITS >> len;
    }
    for len in 1..next.len() {
        next[len] += next[len - 1];
    }
    for (symbol, &len) in (0..=255).zip(lengths).filter(|&(_, &len)| len > 0) {
        visit(symbol, len.into(), next[usize::from(len)]);
        next[usize::from(len)] += 1 << MAX_BITS >> len;
    }
}

/// Indexed by the next `MAX_BITS` bits. An entry's low byte is the length of the code that they
/// start with, and its high byte is that code's symbol.
type DecodeTable = [u16; 1 << MAX_BITS];

pub(super) fn read(reader: &mut ByteReader, data: &mut [u8]) -> Option<()> {
    let (mut lengths, mut symbol) = ([0; 256], 0);
    while symbol < 256 {
        let byte = reader.take(1)?[0];
        for half in [byte & 15, byte >> 4] {
            match half.checked_sub(MAX_BITS as u8 + 1) {
                Some(skip) => symbol += SKIPS[usize::from(skip)],
                None if symbol < 256 => (lengths[symbol], symbol) = (half, symbol + 1),
                None => {}
            }
        }
    }
    let mut table: DecodeTable = [0; _];
    for_each_code(&lengths, |symbol, len, first| {
        if let Some(entries) = table.get_mut(first..first + (1 << MAX_BITS >> len)) {
            entries.fill(u16::from(symbol) << 8 | len as u16);
        }
    });

    let size_bytes = usize::from(reader.take(1)?[0]);
    let (mut starts, mut total) = ([0; PARTS], 0usize);
    for start in &mut starts {
        *start = total.checked_mul(8)?;
        let len =
            reader.take(size_bytes)?.iter().rfold(0, |len, &byte| len << 8 | usize::from(byte));
        total = total.checked_add(len)?;
    }
    let bits = reader.take(total)?;
    dispatch!(Level::new(), _ => read_parts(&table, bits, starts, data));
    Some(())
}

#[inline(always)]
fn read_parts(table: &DecodeTable, bits: &[u8], mut cursors: [usize; PARTS], data: &mut [u8]) {
    let mut chunks = data.chunks_mut(data.len().div_ceil(PARTS));
    let mut parts: [&mut [u8]; PARTS] = std::array::from_fn(|_| chunks.next().unwrap_or_default());
    // The last part is the shortest.
    let together = parts[PARTS - 1].len() / BATCH;
    let [a, b, c, d] =
        parts.each_mut().map(|part| &mut part.as_chunks_mut::<BATCH>().0[..together]);
    for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
        // The low bit marks the end of the window, so its place tells how many bits were used.
        let mut windows = [0; PARTS];
        for part in 0..PARTS {
            windows[part] = window(bits, cursors[part]) | 1;
        }
        for at in 0..BATCH {
            a[at] = next_symbol(table, &mut windows[0]);
            b[at] = next_symbol(table, &mut windows[1]);
            c[at] = next_symbol(table, &mut windows[2]);
            d[at] = next_symbol(table, &mut windows[3]);
        }
        for part in 0..PARTS {
            cursors[part] += windows[part].trailing_zeros() as usize;
        }
    }
    for (part, mut cursor) in parts.into_iter().zip(cursors) {
        for symbol in &mut part[together * BATCH..] {
            let mut window = window(bits, cursor) | 1;
            *symbol = next_symbol(table, &mut window);
            cursor += window.trailing_zeros() as usize;
        }
    }
}

#[inline(always)]
fn next_symbol(table: &DecodeTable, window: &mut u64) -> u8 {
    let entry = table[(*window >> (64 - MAX_BITS)) as usize];
    *window = window.wrapping_shl(entry.into());
    (entry >> 8) as u8
}

/// The bits from `cursor` on, with zeros past the end.
#[inline(always)]
fn window(bits: &[u8], cursor: usize) -> u64 {
    #[cold]
    fn padded(bits: &[u8], at: usize) -> [u8; 8] {
        std::array::from_fn(|index| bits.get(at + index).copied().unwrap_or(0))
    }
    let at = cursor / 8;
    let bytes = bits.get(at..at + 8).and_then(|bytes| bytes.try_into().ok());
    u64::from_be_bytes(bytes.unwrap_or_else(|| padded(bits, at))) << (cursor % 8)
}
