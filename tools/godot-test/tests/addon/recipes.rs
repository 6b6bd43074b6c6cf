//! The manual's recipes, run as they stand.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
};

use godot_test::{Project, Renderer};

use crate::{KEEP_EVERYTHING, WHOLE_CARD, assert_only_card, overlay};

/// The first script under that heading.
fn recipe(heading: &str) -> &'static str {
    let (_, section) = include_str!("../../../../docs/godot/guide.md").split_once(heading).unwrap();
    section.split_once("```gdscript\n").unwrap().1.split_once("```").unwrap().0
}

#[test]
fn recording_without_the_hud() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    fs::write(project.folder().join("world.gd"), recipe("### Without the HUD")).unwrap();
    let game = project.play(&[]);
    game.run(
        "var hud = CanvasLayer.new()
        var panel = ColorRect.new()
        panel.size = Vector2(300, 200)
        hud.add_child(panel)
        game.add_child(hud)
        game.add_child(load('res://world.gd').new())
        await game.forget()",
    );
    game.record(5);
    assert_eq!(game.screenshot().pixel(9, 9), [255; 3]);
    assert_only_card(&game.save_all(), WHOLE_CARD);
    game.quit_cleanly();
}

#[test]
fn an_upload_button() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let project = Project::new(Renderer::Compatibility, &[r#"gifreplay/overlay/button="Upload""#]);
    fs::write(project.folder().join("upload.gd"), recipe("### An Upload button")).unwrap();
    let game = project.play(&[]);
    game.run(&format!(
        "var upload = load('res://upload.gd').new()\nupload.url = 'http://{}/clips'\ngame.add_child(upload)",
        server.local_addr().unwrap()
    ));
    game.record(15);
    game.click(overlay::open(&game).main_button);
    let saved = fs::read(game.wait_for_line("saved")).unwrap();
    // Or the screen may still show Save, and the next press would come too soon for its successor.
    game.run("await game.wait(3)");
    overlay::ready(&game);
    game.key("Left");
    game.key("Return");

    server.set_nonblocking(true).unwrap();
    let (stream, _) = window_test::wait_for("the upload", || server.accept().ok());
    let mut request = BufReader::new(&stream);
    let head: Vec<_> =
        (&mut request).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
    assert_eq!(head[0], "POST /clips HTTP/1.1");
    let mut body = vec![0; saved.len()];
    request.read_exact(&mut body).unwrap();
    assert!(body == saved);
    (&stream).write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n").unwrap();
    game.quit_cleanly();
}
