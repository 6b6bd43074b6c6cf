//! What the last release's manual shows, against today's add-on.

use std::{env, fs, path::Path};

use godot_test::{Project, Renderer};

#[test]
fn its_example_saves_and_its_settings_exist() {
    let release = env::var_os("GIFREPLAY_RELEASE").expect("run `cargo xtask test-godot`");
    let page = fs::read_to_string(Path::new(&release).join("docs/godot.md")).unwrap();
    let example = page.split("```").find_map(|block| block.strip_prefix("gdscript")).unwrap();
    let project = Project::new(Renderer::Compatibility, &[]);
    fs::write(project.folder().join("example.gd"), format!("extends Node{example}")).unwrap();
    let game = project.play(&[]);
    game.record(3);
    game.run(
        "var example = load('res://example.gd').new()
        game.add_child(example)
        example._on_boss_defeated()",
    );
    assert!(Path::new(&game.wait_for_line("Saved")).exists());

    let (settings, members) = (settings(&page), names(&page, "| Member |"));
    assert!(settings.contains(&"recording/budget_mb".into()) && members.contains(&"resume"));
    let lost = game.run(&format!(
        "var table = load('res://addons/gifreplay/settings.gd').TABLE
        var lost = {settings:?}.filter(func(key): return key not in table)
        return lost + {members:?}.filter(func(member): return member not in GifReplay)"
    ));
    assert_eq!(lost, "[]");
    game.quit_cleanly();
}

/// A row such as "`recording/fps`, `max_width`" names its section once.
fn settings(page: &str) -> Vec<String> {
    let mut section = "";
    let keys = names(page, "| `gifreplay/` |").into_iter().map(|name| {
        let key;
        (section, key) = name.split_once('/').unwrap_or((section, name));
        format!("{section}/{key}")
    });
    keys.collect()
}

/// The names in the first column of a table, without any parameters.
fn names<'a>(page: &'a str, header: &str) -> Vec<&'a str> {
    let rows = page.split_once(header).unwrap().1.lines().skip(2);
    let cells = rows.map_while(|row| row.split('|').nth(1));
    let name = |code: &'a str| code.split('(').next().unwrap();
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(name).collect()
}
