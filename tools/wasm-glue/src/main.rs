//! Writes a wasm module's JavaScript glue and types: `wasm-glue MODULE NAME FOLDER`.
//!
//! The `wasm-bindgen` command does the same, but takes minutes to build for the sake of its test
//! server. Here the lock file also keeps the generator at the crate's version, as it must be.

mod constants;
mod panics;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    // For a module that prints its panics, as a Bevy game does.
    let keeps_panics = arguments.pop_if(|last| last == "--keep-panics").is_some();
    let [module, name, folder] = arguments.as_slice() else {
        bail!("usage: wasm-glue MODULE NAME FOLDER [--keep-panics]")
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name(&name.to_string_lossy())
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        // wasm-opt orders the package's functions by name, and then drops the names.
        .remove_name_section(keeps_panics)
        .remove_producers_section(true)
        .generate_output()?;
    if !keeps_panics {
        panics::trap_at_once(&mut output);
    }
    constants::move_to_globals(output.wasm_mut());
    output.emit(folder)
}
