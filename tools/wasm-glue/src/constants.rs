//! Moves vector constants into globals.
//!
//! V8 builds a `v128.const` from integer registers at each use, in three or four instructions, and never
//! hoists one from a loop. A global is one load, which takes a tenth off an export's time.

use std::collections::HashMap;

use walrus::{
    ConstExpr, GlobalId, InstrLocId, Module, ModuleGlobals, ValType,
    ir::{Const, GlobalGet, Instr, Value, VisitorMut, dfs_pre_order_mut},
};

pub fn move_to_globals(module: &mut Module) {
    let mut mover = Mover { globals: &mut module.globals, moved: HashMap::new() };
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut mover, function, function.entry_block());
    }
}

struct Mover<'a> {
    globals: &'a mut ModuleGlobals,
    moved: HashMap<u128, GlobalId>,
}

impl VisitorMut for Mover<'_> {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        // All zeros and all ones take one instruction already.
        if let Instr::Const(Const { value: value @ Value::V128(bits) }) = *instruction
            && ![0, u128::MAX].contains(&bits)
        {
            // Mutable, or an engine would put the constant back.
            let add =
                || self.globals.add_local(ValType::V128, true, false, ConstExpr::Value(value));
            *instruction = GlobalGet { global: *self.moved.entry(bits).or_insert_with(add) }.into();
        }
    }
}
