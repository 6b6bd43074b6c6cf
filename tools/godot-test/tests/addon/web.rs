//! The web export. No template for it comes with Godot's Debian package, so the export runs on a
//! page alone, and the bridge on a stand-in. `tag-godot.spec.ts` has the page's end.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use godot_test::{Project, Renderer};

const PRESET: &str = r#"
[preset.1]
name="Web"
platform="Web"
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.1.options]
custom_template/debug="../template.zip"
custom_template/release="../template.zip"
"#;

/// Gives the page's text, and its folder.
fn export(settings: &[&str]) -> (String, PathBuf, Project) {
    let project = Project::new(Renderer::Compatibility, settings);
    let home = project.screen().home();
    fs::write(home.join("godot.html"), "<head></head><script src=\"$GODOT_URL\"></script>")
        .unwrap();
    fs::write(home.join("godot.js"), "").unwrap();
    let mut zip = Command::new("zip");
    zip.args(["-q", "template.zip", "godot.html", "godot.js"]).current_dir(home);
    assert!(zip.status().unwrap().success());
    let presets = project.folder().join("export_presets.cfg");
    fs::write(&presets, fs::read_to_string(&presets).unwrap() + PRESET).unwrap();
    let folder = home.join("web");
    fs::create_dir(&folder).unwrap();
    project.edit(&["--export-release", "Web", folder.join("index.html").to_str().unwrap()]);
    (fs::read_to_string(folder.join("index.html")).unwrap(), folder, project)
}

fn notices(folder: &Path) -> String {
    fs::read_to_string(folder.join("gifreplay-notices.txt")).unwrap()
}

#[test]
fn the_page_gets_the_tag_with_the_projects_settings() {
    let (page, folder, _project) = export(&[
        "gifreplay/recording/seconds=20.0",
        "gifreplay/recording/seconds.web=12.0",
        r#"gifreplay/saving/comment="\"><b>{level}""#,
        r#"gifreplay/saving/variables={"level": 1}"#,
        r#"gifreplay/watermark/image="res://logo.svg""#,
        r#"input/gifreplay_quick_save={"events": [Object(InputEventKey,"keycode":71)]}"#,
    ]);
    for attribute in [
        r#"data-project-name="Test Card""#,
        r#"data-seconds="12.0""#,
        r#"data-key="F9" data-quick-save-key="G""#,
        r#"data-comment="&quot;&gt;&lt;b&gt;{level}""#,
        r#"data-variables="{&quot;level&quot;:1}""#,
        "&quot;corner&quot;:&quot;bottom-right&quot;,&quot;image&quot;:&quot;data:image/png;base64,",
    ] {
        assert!(page.contains(attribute), "no {attribute} in {page}");
    }
    let order = ["gifreplay.auto.js", "gifreplay.godot.js", "index.js"];
    assert!(order.map(|script| page.find(script).unwrap()).is_sorted(), "{page}");
    assert!(order.iter().all(|script| folder.join(script).exists()));
    assert!(!page.contains("data-video") && !folder.join("gifreplay.video.js").exists());
    assert!(!notices(&folder).contains("Mediabunny"));
}

#[test]
fn video_brings_its_script_and_a_release_can_be_without_the_tag() {
    let (page, folder, _project) = export(&["gifreplay/video/enabled=true"]);
    assert!(page.contains(r#"data-video="true""#) && folder.join("gifreplay.video.js").exists());
    assert!(notices(&folder).contains("Mediabunny"));
    let (page, folder, _project) = export(&["gifreplay/general/enabled_in_release=false"]);
    assert!(!page.contains("gifreplay") && !folder.join("gifreplay.auto.js").exists());
}

#[test]
fn the_autoload_talks_to_the_page() {
    let project = Project::new(Renderer::Compatibility, &["gifreplay/general/enabled=false"]);
    let page = r#"extends RefCounted
var calls := []
func listen(_callback): pass
func ask(method, argument):
	calls.append(method + " " + argument)
	return '{"fps": 20}' if method == "settings" else "true"
"#;
    fs::write(project.folder().join("page.gd"), page).unwrap();
    let game = project.play(&[]);
    let calls = game.run(
        "var page = load('res://page.gd').new()
        GifReplay._start_on_page(page)
        GifReplay.mark('Boss')
        GifReplay.set_variable('level', 2)
        GifReplay.save_last(5.0, true)
        GifReplay.pause()
        GifReplay.capture_fps = 10.0
        var press = InputEventAction.new()
        press.action = 'gifreplay_open'
        press.pressed = true
        game.get_viewport().push_input(press)
        GifReplay._library.hear.call_deferred(['saved', 'clip.gif'])
        return '; '.join(page.calls)",
    );
    let wanted = [
        r#"mark "Boss""#,
        r#"setVariables {"level":"2"}"#,
        r#"save {"format":"mp4","last":5.0}"#,
        "pause null",
        "settings null",
        r#"configure {"fps":10.0}"#,
        "open null",
    ];
    assert_eq!(calls, wanted.join("; "));
    assert_eq!(game.wait_for_line("saved"), "clip.gif");
    game.quit_cleanly();
}
