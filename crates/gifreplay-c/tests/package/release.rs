//! What the last release's manual shows, against today's library.

use std::{env, fs, path::PathBuf};

use crate::rig::Program;

fn released(file: &str) -> PathBuf {
    let folder = env::var_os("GIFREPLAY_RELEASE").expect("`cargo xtask test-c` names the release");
    PathBuf::from(folder).join(file)
}

#[test]
#[ignore = "run by `cargo xtask test-c`"]
fn its_examples_build_and_run() {
    let pages = ["README.md", "docs/c.md"].map(|page| fs::read_to_string(released(page)).unwrap());
    let examples = pages.iter().flat_map(|page| page.split("```"));
    let (mut outside, mut inside) = (String::new(), String::new());
    for example in examples.filter_map(|block| block.strip_prefix("c\n")) {
        let lines = example.lines().filter(|line| !line.starts_with("#include"));
        let (statics, statements): (Vec<_>, _) = lines.partition(|it| it.starts_with("static "));
        outside += &(statics.join("\n") + "\n");
        inside += &format!("{{\n{}\n}}\n", statements.join("\n"));
    }
    assert!(inside.contains("gifreplay_save("));
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/package/programs");
    let source = released("examples.c");
    let main = format!("int main(void) {{\nstart();\n{inside}gifreplay_destroy(replay);\n}}\n");
    fs::write(&source, format!("#include \"{programs}/manual.h\"\n{outside}{main}")).unwrap();
    // They print only what fails.
    assert_eq!(Program::build(&source, "gifreplay").run(), "");
}

#[test]
#[ignore = "run by `cargo xtask test-c`"]
fn a_game_that_was_built_with_its_header_runs() {
    let example = fs::read_to_string(released("crates/gifreplay-c/examples/minimal.c")).unwrap();
    let source = released("old-header.c");
    let header = "#include \"crates/gifreplay-c/include/gifreplay.h\"\n";
    fs::write(&source, format!("{header}{example}")).unwrap();
    assert_eq!(Program::build(&source, "gifreplay").run(), "saved replay.gif\n");
}
