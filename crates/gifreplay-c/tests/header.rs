//! The header is written by hand, to be read. These tests fail if it and the library disagree.
//!
//! Each exported item of the Rust source is rewritten as the C that declares it, and the header must
//! have exactly those declarations. `package/` checks that the built library exports the same names.

use std::{collections::BTreeSet, fs, path::Path};

const HEADER: &str = include_str!("../include/gifreplay.h");

#[test]
fn the_header_declares_exactly_what_the_source_exports() {
    let (source, header) = (source_declarations(), header_declarations(HEADER));
    let missing: Vec<_> = source.difference(&header).collect();
    let extra: Vec<_> = header.difference(&source).collect();
    assert!(missing.is_empty() && extra.is_empty(), "it lacks {missing:#?}, and has {extra:#?}");
}

#[test]
fn any_kind_of_slip_in_the_header_is_noticed() {
    let source = source_declarations();
    for (right, wrong) in [
        ("GIFREPLAY_FILE = 4", "GIFREPLAY_FILE = 9"),
        ("float scale", "double scale"),
        ("double start, double end", "double end, double start"),
        ("    uint64_t frames;\n", ""),
        ("bool gifreplay_is_open", "int gifreplay_is_open"),
        ("(const char *name);", "(int name);"),
        ("typedef int gifreplay_status;", "typedef long gifreplay_status;"),
        ("const char *gifreplay_error(void);", ""),
    ] {
        assert!(header_declarations(&HEADER.replacen(right, wrong, 1)) != source, "{right}");
    }
}

#[test]
fn the_test_of_null_pointers_calls_every_function() {
    let test = include_str!("package/programs/errors.c");
    for declaration in source_declarations().iter().filter(|it| !it.starts_with("typedef")) {
        if let Some((start, _)) = declaration.split_once(" ( ") {
            let name = start.rsplit(' ').next().unwrap();
            assert!(test.contains(&format!("{name}(")), "errors.c never calls {name}");
        }
    }
}

#[test]
fn each_playable_example_adds_under_25_lines() {
    for example in [include_str!("../examples/raylib.c"), include_str!("../examples/sdl.c")] {
        let added = example.lines().filter(|line| line.contains("// +")).count();
        assert!((1..25).contains(&added), "{added} lines");
    }
}

/// One space between each two of C's tokens, and no comments.
fn tokens(c: &str) -> String {
    let code = c.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after));
    let mut spaced = String::new();
    for char in code.flat_map(str::chars) {
        if "*(){},;=".contains(char) { spaced.extend([' ', char, ' ']) } else { spaced.push(char) }
    }
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each constant, type and function. Handles are left out, as they declare only a name.
fn header_declarations(header: &str) -> BTreeSet<String> {
    let (_, body) = header.split_once("extern \"C\" {").unwrap();
    let (body, _) = body.rsplit_once("#ifdef __cplusplus").unwrap();
    let (mut found, mut current, mut is_in_braces) = (BTreeSet::new(), Vec::new(), false);
    let body = tokens(&body.replace("#endif", ""));
    for token in body.split(' ') {
        is_in_braces = token == "{" || is_in_braces && token != "}";
        if token != ";" || is_in_braces {
            current.push(token);
            continue;
        }
        match &std::mem::take(&mut current)[..] {
            ["enum", "{", constants @ .., "}"] => {
                found.extend(constants.split(|&it| it == ",").map(|it| it.join(" ")));
            }
            ["typedef", "struct", _, _] => {}
            declaration => _ = found.insert(declaration.join(" ")),
        }
    }
    found
}

fn source_declarations() -> BTreeSet<String> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    let source: String = files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    let source = source.replace("<'a>", "");
    let items = |start: &'static str, end: char| {
        source.split(start).skip(1).map(move |rest| rest.split_once(end).unwrap().0)
    };
    let constants = items("\npub const ", ';').map(|item| item.replace(": c_int", ""));
    let functions = items("#[unsafe(no_mangle)]\n", '{').map(|item| {
        let (name, signature) =
            item.split_once("extern \"C\" fn ").unwrap().1.split_once('(').unwrap();
        c_function(name, signature)
    });
    let structs = items("#[repr(C)]\npub struct ", '}').map(|item| {
        let (name, fields) = item.split_once('{').unwrap();
        let (name, fields) = (c_type(name), c_variables(&fields.replace("pub ", "")).join("; "));
        format!("typedef struct {name} {{ {fields}; }} {name}")
    });
    let aliases = items("\npub type ", ';').filter(|item| !item.starts_with("Out<")).map(|item| {
        let (name, meaning) = item.split_once(" = ").unwrap();
        match meaning.strip_prefix("Option<unsafe extern \"C\" fn(") {
            Some(signature) => {
                let pointer = format!("(*{})", c_type(name));
                format!("typedef {}", c_function(&pointer, signature.strip_suffix('>').unwrap()))
            }
            None => format!("typedef {} {}", c_type(meaning), c_type(name)),
        }
    });
    constants.chain(functions).chain(structs).chain(aliases).map(|it| tokens(&it)).collect()
}

/// `signature` is all that follows the opening bracket.
fn c_function(name: &str, signature: &str) -> String {
    let (parameters, result) = signature.split_once(')').unwrap();
    let result = result.trim().strip_prefix("->").map_or("void".into(), c_type);
    let parameters = c_variables(parameters).join(", ");
    format!("{result} {name}({})", if parameters.is_empty() { "void" } else { &parameters })
}

fn c_variables(list: &str) -> Vec<String> {
    let variables = list.split(',').filter_map(|variable| variable.split_once(':'));
    variables.map(|(name, rust)| format!("{} {name}", c_type(rust))).collect()
}

fn c_type(rust: &str) -> String {
    let rust = rust.trim();
    for (start, end, qualifier) in [
        ("Option<&mut ", ">", ""),
        ("Option<&'a ", ">", "const"),
        ("Option<&", ">", "const"),
        ("Option<Box<", ">>", ""),
        ("Out<", ">", ""),
        ("*const ", "", "const"),
        ("*mut ", "", ""),
    ] {
        if let Some(target) = rust.strip_prefix(start).and_then(|it| it.strip_suffix(end)) {
            return format!("{qualifier} {} *", c_type(target));
        }
    }
    match rust {
        "Replay" => "gifreplay".into(),
        "Text" => "const char *".into(),
        "bool" => "bool".into(),
        "f32" => "float".into(),
        "f64" => "double".into(),
        "usize" => "size_t".into(),
        "i16" => "int16_t".into(),
        "u8" | "u32" | "u64" => format!("uint{}_t", &rust[1..]),
        "c_char" | "c_int" | "c_void" => rust[2..].into(),
        _ => rust.chars().fold("gifreplay".into(), |name: String, char| {
            format!("{name}{}{}", if char.is_uppercase() { "_" } else { "" }, char.to_lowercase())
        }),
    }
}
