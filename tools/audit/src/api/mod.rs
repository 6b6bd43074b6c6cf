//! A crate's public API as text, from its source alone: building the engines would take minutes.
//!
//! It shows what is written, so not the traits that the compiler infers, such as `Send`.

mod modules;
mod print;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::Result;
use syn::{Item, ItemImpl, Type};

use self::modules::{Crate, Export, Target, is_hidden};

/// In the order of the names, so that moving code changes nothing.
pub fn describe(library: &Path) -> Result<String> {
    let source = Crate::read(library)?;
    let mut exports = source.exports(0);
    exports.sort_by(|a, b| a.path.cmp(&b.path));
    let mut text = String::new();
    for (index, export) in exports.iter().enumerate() {
        text += &format!("\n// {}\n", export.path);
        match exports[..index].iter().find(|earlier| earlier.target == export.target) {
            Some(earlier) => text += &format!("pub use {};\n", earlier.path),
            None => text += &describe_export(&source, export),
        }
    }
    Ok(text)
}

fn describe_export(source: &Crate, export: &Export) -> String {
    let &Target::Item { module, index } = &export.target else {
        let Target::Foreign(path) = &export.target else { unreachable!("modules are opened") };
        return format!("pub use {path};\n");
    };
    let conditions = print::conditions(&export.conditions);
    let mut text = conditions.clone() + &print::item(source.modules[module].items[index].clone());

    let mut blocks = BTreeMap::<String, BTreeSet<String>>::new();
    for (id, module) in source.modules.iter().enumerate() {
        for item in &module.items {
            if let Item::Impl(block) = item
                && !is_hidden(&block.attrs)
                && is_for(source, id, block, &export.target)
            {
                let own = print::conditions(&[&module.conditions[..], &block.attrs].concat());
                let own = if own == conditions { String::new() } else { own };
                let members = blocks.entry(own + &print::heading(block)).or_default();
                members.extend(print::members(block));
            }
        }
    }
    for (heading, members) in blocks {
        if !members.is_empty() {
            text += &format!("{heading} {{\n{}}}\n", members.into_iter().collect::<String>());
        } else if heading.contains(" for ") {
            text += &format!("{heading} {{}}\n");
        }
    }
    text
}

/// Whether a block is on the target, or gives a type the target as a trait.
fn is_for(source: &Crate, module: usize, block: &ItemImpl, target: &Target) -> bool {
    let resolve = |path: &syn::Path| {
        let names: Vec<_> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        source.resolve(module, &names).filter(|found| matches!(found, Target::Item { .. }))
    };
    let own_type = match &*block.self_ty {
        Type::Reference(reference) => &reference.elem,
        other => other,
    };
    let own_type = if let Type::Path(named) = own_type { resolve(&named.path) } else { None };
    let own_trait = block.trait_.as_ref().and_then(|(path, _)| resolve(path));
    let is_exported = |found| source.exports(0).iter().any(|export| export.target == found);
    let sides = [own_type, own_trait];
    sides.iter().flatten().next() == Some(target) && sides.into_iter().flatten().all(is_exported)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_a_user_can_reach_is_described() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("sample");
        let expected = std::fs::read_to_string(folder.join("api.txt")).unwrap();
        assert_eq!(super::describe(&folder.join("lib.rs")).unwrap(), expected);
    }
}
