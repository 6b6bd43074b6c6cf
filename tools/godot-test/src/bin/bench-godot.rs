//! `cargo xtask bench-godot`: the main thread's time for a captured frame. `game/bench.gd` has the method.

use godot_test::{Project, Renderer};

const WINDOW: [&str; 2] =
    ["display/window/size/viewport_width=1280", "display/window/size/viewport_height=720"];

fn main() {
    let rows = [Renderer::ForwardPlus, Renderer::Compatibility].map(rows).concat();
    println!("\nMilliseconds of the main thread for each frame, from 1280x720 to 640x360\n");
    println!(
        "| Renderer | Time | A frame with no capture | The add-on adds | GDScript adds | Share |"
    );
    println!("|---|---|--:|--:|--:|--:|\n{}", rows.join("\n"));
}

fn rows(renderer: Renderer) -> [String; 2] {
    let project = Project::new(renderer, &WINDOW);
    let game = project.play(&[]);
    let medians = game.run(
        "game.hide()
        var bench = load('res://bench.gd').new()
        game.add_sibling(bench)
        return await bench.measure()",
    );
    game.quit_cleanly();
    let medians: Vec<f64> = medians.split(' ').map(|number| number.parse().unwrap()).collect();
    [(0, "By the clock"), (1, "On the CPU")].map(|(column, time)| {
        let [none, addon, script] = [0, 2, 4].map(|method| medians[method + column]);
        let (addon, script) = (addon - none, script - none);
        let share = addon / script;
        format!("| {renderer:?} | {time} | {none:.2} | {addon:.2} | {script:.2} | {share:.2} |")
    })
}
