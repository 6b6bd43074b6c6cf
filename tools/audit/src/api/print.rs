//! Declarations without their bodies, comments or private parts.

use std::collections::BTreeSet;

use quote::ToTokens;
use syn::{Attribute, Field, Fields, FnArg, ImplItem, Item, ItemImpl, Signature, TraitItem};

use super::modules::{is_hidden, is_public};

/// The attributes that change what a user can write.
const VISIBLE: [&str; 7] =
    ["cfg", "default", "deprecated", "derive", "from", "non_exhaustive", "repr"];

pub fn item(mut item: Item) -> String {
    match &mut item {
        Item::Const(item) => trim(&mut item.attrs),
        Item::Static(item) => trim(&mut item.attrs),
        Item::Type(item) => trim(&mut item.attrs),
        Item::Fn(item) => {
            trim(&mut item.attrs);
            trim_signature(&mut item.sig);
            item.block.stmts.clear();
        }
        Item::Enum(item) => {
            trim(&mut item.attrs);
            for variant in &mut item.variants {
                trim(&mut variant.attrs);
                variant.fields.iter_mut().for_each(|field| trim(&mut field.attrs));
            }
        }
        Item::Struct(item) => {
            trim(&mut item.attrs);
            item.fields.iter_mut().for_each(|field| trim(&mut field.attrs));
            hide_private(&mut item.fields);
        }
        Item::Trait(item) => {
            trim(&mut item.attrs);
            for member in &mut item.items {
                match member {
                    TraitItem::Const(member) => trim(&mut member.attrs),
                    TraitItem::Type(member) => trim(&mut member.attrs),
                    TraitItem::Fn(member) => {
                        trim(&mut member.attrs);
                        member.default.iter_mut().for_each(|body| body.stmts.clear());
                    }
                    _ => {}
                }
            }
        }
        Item::Macro(call) => {
            let names = call.mac.tokens.clone().into_iter().map(|token| token.to_string());
            let variants = names.filter(|name| name.starts_with(char::is_uppercase));
            let variants: String = variants.map(|name| format!("    {name},\n")).collect();
            return format!("{}! {{\n{variants}}}\n", call.mac.path.to_token_stream());
        }
        _ => {}
    }
    unparse(item)
}

/// Each `cfg` once, on a line of its own.
pub fn conditions(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|a| a.path().is_ident("cfg")).map(|attribute| {
        unparse(syn::parse_quote!(#attribute struct A;)).replace("struct A;\n", "")
    });
    lines.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Such as `impl Default for Clip`.
pub fn heading(block: &ItemImpl) -> String {
    let empty = ItemImpl { attrs: Vec::new(), items: Vec::new(), ..block.clone() };
    unparse(Item::Impl(empty)).trim_end().trim_end_matches("{}").trim_end().into()
}

/// A block's public members. A trait fixes all of its own but the types.
pub fn members(block: &ItemImpl) -> impl Iterator<Item = String> {
    block.items.iter().cloned().filter_map(|mut member| {
        match &mut member {
            ImplItem::Fn(member) if is_public(&member.vis) && !is_hidden(&member.attrs) => {
                trim(&mut member.attrs);
                trim_signature(&mut member.sig);
                member.block.stmts.clear();
            }
            ImplItem::Const(member) if is_public(&member.vis) && !is_hidden(&member.attrs) => {
                trim(&mut member.attrs)
            }
            ImplItem::Type(member) => trim(&mut member.attrs),
            _ => return None,
        }
        let block = unparse(syn::parse_quote!(impl A { #member }));
        Some(block.strip_prefix("impl A {\n")?.strip_suffix("}\n")?.into())
    })
}

fn unparse(item: Item) -> String {
    prettyplease::unparse(&syn::parse_quote!(#item))
}

fn trim(attributes: &mut Vec<Attribute>) {
    attributes.retain(|attribute| VISIBLE.iter().any(|name| attribute.path().is_ident(name)));
}

/// How a function binds its arguments is its own affair.
fn trim_signature(signature: &mut Signature) {
    for argument in &mut signature.inputs {
        match argument {
            FnArg::Typed(argument) => *argument.pat = syn::parse_quote!(_),
            FnArg::Receiver(_) if argument.to_token_stream().to_string() == "mut self" => {
                *argument = syn::parse_quote!(self);
            }
            FnArg::Receiver(_) => {}
        }
    }
}

fn hide_private(fields: &mut Fields) {
    let public: Vec<Field> = fields.iter().filter(|f| is_public(&f.vis)).cloned().collect();
    if public.len() < fields.len() {
        let named = public.iter().filter(|field| field.ident.is_some());
        *fields = Fields::Named(syn::parse_quote!({ #(#named,)* private: () }));
    }
}
