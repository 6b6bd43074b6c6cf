//! Makes a panic a plain trap.
//!
//! This target has nowhere to print, so a panic's message is built and thrown away. Only a nightly
//! compiler can leave that code out. Every check stays: just what follows a failed one goes.

use std::ops::Range;

use walrus::{ConstExpr, Data, DataKind, ir::Value};
use wasm_bindgen_cli_support::Output;

/// The standard library's functions that start a panic, and never return.
const PANICS: [&str; 9] = [
    "core::panicking::",
    "core::cell::panic_",
    "core::option::unwrap_failed",
    "core::option::expect_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "::len_mismatch_fail",
    "alloc::raw_vec::handle_error",
];

/// Empties those functions. wasm-opt then removes the calls, and all that only they used.
pub fn trap_at_once(output: &mut Output) {
    let functions = &mut output.wasm_mut().funcs;
    let is_panic = |name: &String| {
        let name = without_hashes(name);
        PANICS.iter().any(|panic| name.contains(panic))
    };
    let panics = functions.iter().filter(|function| function.name.as_ref().is_some_and(is_panic));
    for id in panics.map(|function| function.id()).collect::<Vec<_>>() {
        let mut body = functions.get_mut(id).kind.unwrap_local_mut().builder_mut().func_body();
        body.instrs_mut().clear();
        body.unreachable();
    }
}

/// `core[1f3a]::panicking` becomes `core::panicking`.
fn without_hashes(name: &str) -> String {
    name.split(['[', ']']).step_by(2).collect()
}

/// Zeroes each `panic::Location` and its file's path, which nothing reads once panics trap.
pub fn erase_locations(output: &mut Output) {
    let segments = &mut output.wasm_mut().data;
    for id in segments.iter().map(|segment| segment.id()).collect::<Vec<_>>() {
        let Data { kind, value: bytes, .. } = segments.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = *kind else {
            continue;
        };
        let base = base as usize;
        let aligned = (base.next_multiple_of(4) - base..bytes.len()).step_by(4);
        let found: Vec<_> = aligned.filter_map(|at| location(bytes, base, at)).flatten().collect();
        for range in found {
            bytes[range].fill(0);
        }
    }
}

/// The bytes of the location at `at`, if there is one, and of its path. A location is four words:
/// the path's address and length, a line and a column.
fn location(bytes: &[u8], base: usize, at: usize) -> Option<[Range<usize>; 2]> {
    let (words, _) = bytes.get(at..at + 16)?.as_chunks();
    let [address, length] = [0, 1].map(|index| u32::from_le_bytes(words[index]) as usize);
    let start = address.checked_sub(base)?;
    let path = bytes.get(start..)?.get(..=length)?.strip_suffix(b".rs\0")?;
    path.iter().all(|&byte| byte >= b' ').then_some([at..at + 16, start..start + length])
}
