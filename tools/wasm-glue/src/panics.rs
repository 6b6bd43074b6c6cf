//! Makes a panic a plain trap.
//!
//! This target has nowhere to print, so a panic's message is built and thrown away. Only a nightly
//! compiler can leave that code out. Every check stays: just what follows a failed one goes.

use walrus::{ConstExpr, DataKind, ir::Value};
use wasm_bindgen_cli_support::Output;

/// The standard library's functions that start a panic, and never return.
const PANICS: [&str; 11] = [
    "core::panicking::",
    "core::cell::panic_",
    "core::option::unwrap_failed",
    "core::option::expect_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "::len_mismatch_fail",
    "alloc::alloc::handle_alloc_error",
    "alloc::raw_vec::capacity_overflow",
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
    erase_locations(output);
}

/// Zeroes each place in the source that a panic would have named, since data is never removed as unused.
/// A `Location` is four words: the address and the length of a file's name, a line and a column.
fn erase_locations(output: &mut Output) {
    let data = &mut output.wasm_mut().data;
    for id in data.iter().map(|segment| segment.id()).collect::<Vec<_>>() {
        let segment = data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = segment.kind
        else {
            continue;
        };
        let before = segment.value.clone();
        let (words, _) = before.as_chunks::<4>();
        for (index, location) in words.windows(4).enumerate() {
            let [address, length] = [0, 1].map(|word| u32::from_le_bytes(location[word]) as usize);
            let name =
                address.wrapping_sub(base as usize)..(address + length).wrapping_sub(base as usize);
            if before.get(name.clone()).is_some_and(|name| name.ends_with(b".rs")) {
                segment.value[name].fill(0);
                segment.value[index * 4..][..16].fill(0);
            }
        }
    }
}

/// `core[1f3a]::panicking` becomes `core::panicking`.
fn without_hashes(name: &str) -> String {
    name.split(['[', ']']).step_by(2).collect()
}
