//! The game of the browser tests and the latency benchmark: the demo's footage, with a magenta
//! square at the viewer's pointer. It prints its two links, then a line for each change of input,
//! and ends with its standard input.
//!
//! The arguments are the width, the height, the frame rate and, optionally, one of ffmpeg's encoders.

use std::{collections::BTreeMap, env, io, thread};

use gifreplay::Frame;
use gifreplay_capture::{Ffmpeg, FixedStep};
use gifreplay_remote::Host;
use gifreplay_tape::{Deck, Input};

const BUTTONS: &[&str] =
    &["KeyA", "Space", "MouseLeft", "MouseRight", "Touch", "SecondTouch", "PadSouth", "quit"];
const AXES: &[&str] = &["PadLeftX", "PadRightTrigger"];
/// The footage is drawn beforehand, since a real game's GPU would not take the encoder's cores.
const FOOTAGE_FRAMES: usize = 30;
/// The page must show these as text.
const TITLE: &str = "<b>Square</b> & co";
const HELP: &str = "<i>Point</i> & click";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [width, height, fps, encoder @ ..] = &arguments[..] else {
        return Err("it takes WIDTH HEIGHT FPS [ENCODER]".into());
    };
    let (width, height, fps): (u32, u32, f64) = (width.parse()?, height.parse()?, fps.parse()?);
    let footage: Vec<_> = demo_game::footage(width, height, fps).take(FOOTAGE_FRAMES).collect();
    let mut settings = Host::builder().title(TITLE).help(HELP).fps(fps);
    if let [encoder] = encoder {
        settings = settings.ffmpeg(Ffmpeg::new().encoder(encoder));
    }
    let mut host = settings.start()?;
    println!("{}\n{}", host.link(), host.watch_link());

    let stdin = thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()));
    let (mut deck, mut step) = (Deck::new(), FixedStep::new(fps)?.paced(true));
    let (mut pixels, mut printed) = (Vec::new(), BTreeMap::new());
    // Forwards and backwards, so that there is no cut.
    for background in footage.iter().chain(footage.iter().rev()).cycle() {
        if stdin.is_finished() {
            break;
        }
        let dt = step.advance();
        host.read_input(deck.live());
        let input = deck.advance(dt);
        print_changes(input, host.viewers(), &mut printed);
        if host.is_due() {
            pixels.clone_from(background);
            if let Some([x, y]) = input.pointer() {
                draw_square(&mut pixels, width as usize, [x as usize, y as usize]);
            }
            host.push(Frame::rgba(&pixels, width, height)?)?;
        }
    }
    Ok(())
}

fn draw_square(pixels: &mut [u8], width: usize, [x, y]: [usize; 2]) {
    let half = width / 20;
    for row in
        pixels.as_chunks_mut().0.chunks_mut(width).take(y + half).skip(y.saturating_sub(half))
    {
        row[x.saturating_sub(half)..width.min(x + half)].fill([255, 0, 255, 255]);
    }
}

fn print_changes(input: &Input, viewers: usize, printed: &mut BTreeMap<&str, String>) {
    let mut print = |name, value: String| {
        if printed.insert(name, value.clone()).is_some_and(|old| old != value) {
            println!("{name} {value}");
        }
    };
    print("viewers", viewers.to_string());
    print("pointer", input.pointer().map_or("none".into(), |[x, y]| format!("{x:.0},{y:.0}")));
    for &name in AXES {
        print(name, input.axis(name).to_string());
    }
    for &name in BUTTONS {
        for _ in 0..input.presses(name) {
            print(name, "up".into());
            print(name, "down".into());
        }
        print(name, if input.is_down(name) { "down" } else { "up" }.into());
    }
}
