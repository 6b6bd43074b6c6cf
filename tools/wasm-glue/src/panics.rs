//! Makes a panic a plain trap.
//!
//! This target has nowhere to print, so a panic's message is built and thrown away. Only a nightly
//! compiler can leave that code out. Every check stays: just what follows a failed one goes.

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
