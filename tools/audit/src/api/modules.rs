//! A crate's modules, and what the names in them stand for.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use quote::ToTokens;
use syn::{Attribute, Item, UseTree, Visibility};

/// Globs may import each other in a ring, and no real chain of imports is this long.
const MAX_HOPS: usize = 10;

/// The root is module 0.
#[derive(Default)]
pub struct Crate {
    pub modules: Vec<Module>,
}

#[derive(Default)]
pub struct Module {
    pub items: Vec<Item>,
    /// The `cfg`s on it and on the modules around it.
    pub conditions: Vec<Attribute>,
    parent: usize,
    names: Vec<Name>,
}

struct Name {
    /// `*` for a glob.
    name: String,
    is_public: bool,
    conditions: Vec<Attribute>,
    meaning: Meaning,
}

enum Meaning {
    Own(Target),
    Import(Vec<String>),
}

#[derive(Clone, PartialEq)]
pub enum Target {
    Module(usize),
    Item {
        module: usize,
        index: usize,
    },
    /// A path into another crate.
    Foreign(String),
}

/// Something that a user of the crate can name.
pub struct Export {
    pub path: String,
    pub target: Target,
    pub conditions: Vec<Attribute>,
}

impl Crate {
    pub fn read(library: &Path) -> Result<Self> {
        let mut this = Self::default();
        this.add(parse(library)?, library, Module::default())?;
        Ok(this)
    }

    fn add(&mut self, items: Vec<Item>, file: &Path, module: Module) -> Result<usize> {
        let id = self.modules.len();
        self.modules.push(module);
        let mut names = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let Some((name, is_public, attributes)) = heading(item, &items) else { continue };
            if is_hidden(attributes) {
                continue;
            }
            let conditions: Vec<_> =
                attributes.iter().filter(|a| a.path().is_ident("cfg")).cloned().collect();
            let mut add = |name, meaning| {
                names.push(Name { name, is_public, conditions: conditions.clone(), meaning });
            };
            match item {
                Item::Use(import) => flatten(&import.tree, Vec::new(), &mut add),
                Item::Mod(child) => {
                    let inner = file_of(child, file);
                    let items = match &child.content {
                        Some((_, items)) => items.clone(),
                        None => parse(&inner)?,
                    };
                    let conditions = [&self.modules[id].conditions[..], &conditions].concat();
                    let module = Module { conditions, parent: id, ..Module::default() };
                    add(name, Meaning::Own(Target::Module(self.add(items, &inner, module)?)));
                }
                _ => add(name, Meaning::Own(Target::Item { module: id, index })),
            }
        }
        (self.modules[id].items, self.modules[id].names) = (items, names);
        Ok(id)
    }

    /// Everything public in a module, and in the public modules within it.
    pub fn exports(&self, module: usize) -> Vec<Export> {
        let mut exports = Vec::new();
        for name in self.modules[module].names.iter().filter(|name| name.is_public) {
            let first = exports.len();
            match (self.target(module, name, MAX_HOPS), name.name.as_str()) {
                (Target::Module(inner), "*") => exports.extend(self.exports(inner)),
                (Target::Module(inner), own) => exports.extend(
                    (self.exports(inner).into_iter())
                        .map(|export| Export { path: format!("{own}::{}", export.path), ..export }),
                ),
                (target, own) => {
                    exports.push(Export { path: own.into(), target, conditions: Vec::new() });
                }
            }
            exports[first..].iter_mut().for_each(|e| e.conditions.extend(name.conditions.clone()));
        }
        exports
    }

    pub fn resolve(&self, module: usize, path: &[String]) -> Option<Target> {
        self.follow(module, path, MAX_HOPS)
    }

    fn follow(&self, module: usize, path: &[String], hops: usize) -> Option<Target> {
        path.iter().try_fold(Target::Module(module), |at, name| match (at, name.as_str()) {
            (_, "crate") => Some(Target::Module(0)),
            (at, "self") => Some(at),
            (Target::Module(at), "super") => Some(Target::Module(self.modules[at].parent)),
            (Target::Module(at), _) => self.look_up(at, name, hops.checked_sub(1)?),
            _ => None,
        })
    }

    fn look_up(&self, module: usize, wanted: &str, hops: usize) -> Option<Target> {
        let named = |text| self.modules[module].names.iter().filter(move |name| name.name == text);
        let direct = named(wanted).next().map(|name| self.target(module, name, hops));
        direct.or_else(|| {
            named("*").find_map(|glob| {
                // The path of a glob must not be looked for through that same glob.
                let Meaning::Import(path) = &glob.meaning else { return None };
                let is_itself = path.first().is_some_and(|first| first == wanted);
                let path = [path, &[wanted.into()][..]].concat();
                if is_itself { None } else { self.follow(module, &path, hops) }
            })
        })
    }

    fn target(&self, module: usize, name: &Name, hops: usize) -> Target {
        match &name.meaning {
            Meaning::Own(target) => target.clone(),
            Meaning::Import(path) => {
                self.follow(module, path, hops).unwrap_or_else(|| Target::Foreign(path.join("::")))
            }
        }
    }
}

/// The file of a module that `parent` declares.
fn file_of(module: &syn::ItemMod, parent: &Path) -> PathBuf {
    // Of several paths under `cfg_attr`, the first.
    for text in module.attrs.iter().map(|attribute| attribute.to_token_stream().to_string()) {
        if let Some((path, _)) = text.split("path = \"").nth(1).and_then(|s| s.split_once('"')) {
            return parent.with_file_name(path);
        }
    }
    let name = module.ident.to_string();
    let folder = if parent.ends_with("mod.rs") || parent.ends_with("lib.rs") {
        parent.with_file_name(name)
    } else {
        parent.with_extension("").join(name)
    };
    Some(folder.join("mod.rs")).filter(|file| file.exists()).unwrap_or(folder.with_extension("rs"))
}

fn parse(path: &Path) -> Result<Vec<Item>> {
    let read = || anyhow::Ok(syn::parse_file(&fs::read_to_string(path)?)?.items);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Whether it is only for tests, or is not part of the API.
pub fn is_hidden(attributes: &[Attribute]) -> bool {
    let hiding = ["cfg(test)", "cfg(doctest)", "doc(hidden)", r#"cfg(feature="internals")"#];
    let text =
        |attribute: &Attribute| attribute.meta.to_token_stream().to_string().replace(' ', "");
    attributes.iter().any(|attribute| hiding.contains(&text(attribute).as_str()))
}

/// An item's name, whether it is public, and its attributes.
fn heading<'a>(item: &'a Item, siblings: &[Item]) -> Option<(String, bool, &'a [Attribute])> {
    let (name, visibility, attributes) = match item {
        Item::Const(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Enum(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Fn(item) => (&item.sig.ident, &item.vis, &item.attrs),
        Item::Mod(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Static(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Struct(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Trait(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Type(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Use(item) => return Some((String::new(), is_public(&item.vis), &item.attrs)),
        Item::Macro(call) => return Some((enum_made_by(call, siblings)?, true, &call.attrs)),
        _ => return None,
    };
    Some((name.to_string(), is_public(visibility), attributes))
}

pub fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// The public enum that a macro from the same file declares.
fn enum_made_by(call: &syn::ItemMacro, siblings: &[Item]) -> Option<String> {
    siblings.iter().find_map(|item| {
        let Item::Macro(rules) = item else { return None };
        let body = rules.mac.tokens.to_string();
        let name = body.split_once("pub enum ")?.1.split_whitespace().next()?;
        call.mac.path.is_ident(rules.ident.as_ref()?).then(|| name.into())
    })
}

fn flatten(tree: &UseTree, mut path: Vec<String>, add: &mut impl FnMut(String, Meaning)) {
    let name = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return flatten(&step.tree, path, add);
        }
        UseTree::Group(group) => {
            return group.items.iter().for_each(|tree| flatten(tree, path.clone(), add));
        }
        UseTree::Glob(_) => "*".into(),
        UseTree::Name(last) => {
            path.extend((last.ident != "self").then(|| last.ident.to_string()));
            path.last().cloned().unwrap_or_default()
        }
        UseTree::Rename(last) => {
            path.push(last.ident.to_string());
            last.rename.to_string()
        }
    };
    add(name, Meaning::Import(path));
}
