//! The compact form: a header, then records that are each checked alone.
//!
//! ```text
//! "GRTAPE" version:u16 { length:u32 crc32:u32 postcard(Record) }...     (little-endian)
//! ```

use serde::{Deserialize, Serialize};

use super::block::{Block, MAX_FRAMES};
use super::{Fault, VERSION, check_version, damage, read_tape};
use crate::{Error, Result, Tape};

const MAGIC: &[u8; 6] = b"GRTAPE";
/// Blocks start this short and double, so that a cut loses little of a short tape.
const FIRST_BLOCK_FRAMES: usize = 64;

#[derive(Serialize, Deserialize)]
struct Record {
    /// Shows up a record that is missing, repeated or out of place.
    frames_before: usize,
    /// `None` marks the end, so that a cut between records is noticed.
    block: Option<Block>,
}

impl Tape {
    /// The compact form. Nothing is rounded.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &(VERSION as u16).to_le_bytes()].concat();
        let mut start = 0;
        while start < self.frame_count() {
            let end = self.frame_count().min(start + start.clamp(FIRST_BLOCK_FRAMES, MAX_FRAMES));
            let block = Some(Block::pack(self, start..end));
            write_record(&mut bytes, &Record { frames_before: start, block });
            start = end;
        }
        write_record(&mut bytes, &Record { frames_before: start, block: None });
        bytes
    }

    /// Reads a tape in either form, compact or JSON.
    ///
    /// A cut or corrupt tape gives [`Error::Damaged`], which holds the frames before the damage.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
            return Self::from_json(str::from_utf8(bytes).or(Err(Error::NotATape))?);
        };
        read_tape(|tape| {
            check_version(u16::from_le_bytes(take(&mut rest)?).into())?;
            loop {
                let record = read_record(&mut rest)?;
                if record.frames_before != tape.frame_count() {
                    return Err(damage("a part of it is missing or out of place"));
                }
                match record.block {
                    Some(block) => block.unpack_onto(tape)?,
                    None if rest.is_empty() => return Ok(()),
                    None => return Err(damage("other data follows its end")),
                }
            }
        })
    }
}

fn write_record(bytes: &mut Vec<u8>, record: &Record) {
    let body = postcard::to_allocvec(record).expect("a record is plain data");
    bytes.extend((body.len() as u32).to_le_bytes());
    bytes.extend(crc32fast::hash(&body).to_le_bytes());
    bytes.extend(body);
}

fn read_record(rest: &mut &[u8]) -> Result<Record, Fault> {
    let length = u32::from_le_bytes(take(rest)?);
    let crc = u32::from_le_bytes(take(rest)?);
    let body = rest.split_off(..length as usize).ok_or_else(cut_short)?;
    if crc32fast::hash(body) != crc {
        return Err(damage("its bytes do not match their checksum"));
    }
    postcard::from_bytes(body).map_err(damage)
}

fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], Fault> {
    let (taken, after) = rest.split_first_chunk().ok_or_else(cut_short)?;
    *rest = after;
    Ok(*taken)
}

fn cut_short() -> Fault {
    damage("it is cut short")
}
