//! The demo game, played in a browser. It prints the link, and runs until Enter is pressed.
//!
//! ```sh
//! cargo run --release -p gifreplay-remote --example remote-play -- [--address IP:PORT] [--tape FILE]
//! cargo run --release -p gifreplay-remote --example remote-play -- --replay FILE
//! ```

use std::{
    env, fs, io,
    net::SocketAddr,
    process::ExitCode,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use demo_game::{Game, Region};
use gifreplay::{Frame, Recorder};
use gifreplay_capture::FixedStep;
use gifreplay_remote::{Host, HostBuilder};
use gifreplay_tape::{Deck, Input, Playback, Tape};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;
const GIF_LENGTH: Duration = Duration::from_secs(5);
const USAGE: &str = "it takes --address IP:PORT and --tape FILE, or else --replay FILE";
const HELP: &str = "\
Open the link in a browser. Press Enter here to stop.
Steer with the arrows, WASD, a stick or a finger. Space fires, and Shift boosts.";

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result {
    let (mut settings, mut tape_path) = (Host::builder().title("Dusk Runner"), None);
    let mut arguments = env::args().skip(1);
    while let Some(flag) = arguments.next() {
        match (&*flag, arguments.next().ok_or(USAGE)?) {
            ("--address", address) => settings = settings.address(address.parse::<SocketAddr>()?),
            ("--tape", path) => tape_path = Some(path),
            ("--replay", path) => return replay(Tape::from_bytes(&fs::read(path)?)?),
            _ => return Err(USAGE.into()),
        }
    }
    let tape = play(settings)?;
    Ok(tape_path.map_or(Ok(()), |path| fs::write(path, tape.to_bytes()))?)
}

fn play(settings: HostBuilder) -> Result<Tape> {
    let mut host = settings.start()?;
    println!("{}", host.link());
    eprintln!("{HELP}");

    let (mut game, mut deck, mut recorder) = (Game::new(1), Deck::new(), Recorder::new());
    let (mut step, mut pixels) = (FixedStep::new(60.0)?.paced(true), game.render(WIDTH, HEIGHT));
    let enter = enter_key();
    deck.record();
    while enter.try_recv().is_err() {
        let dt = step.advance();
        host.read_input(deck.live());
        host.offer_clip(|| recorder.clip().last(GIF_LENGTH));
        // With no window of its own, the game waits for someone to see it.
        if host.viewers() == 0 {
            continue;
        }
        update(&mut game, &mut deck, dt);
        game.render_into(&mut pixels, WIDTH, HEIGHT, Region::FULL);
        let frame = Frame::rgba(&pixels, WIDTH, HEIGHT)?;
        host.push(frame)?;
        recorder.push(frame, step.time())?;
    }
    report(&game, &deck);
    Ok(deck.tape().clone())
}

fn replay(tape: Tape) -> Result {
    let (mut game, mut deck) = (Game::new(1), Deck::playing(tape, Playback::ByFrame));
    while !deck.is_finished() {
        update(&mut game, &mut deck, Duration::ZERO);
    }
    report(&game, &deck);
    deck.divergence()
        .map_or(Ok(()), |frame| Err(format!("frame {frame} differs from the tape").into()))
}

/// The same whether the input is a viewer's or a tape's.
fn update(game: &mut Game, deck: &mut Deck, dt: Duration) {
    let input = deck.advance(dt);
    game.update(controls(input, game), input.dt());
    deck.checksum(game.checksum());
}

fn controls(input: &Input, game: &Game) -> demo_game::Input {
    let any =
        |names: &[&str]| names.iter().any(|name| input.is_down(name) || input.was_pressed(name));
    let keys = |less, more| f32::from(any(more)) - f32::from(any(less));
    // The ship flies to a finger or a held mouse, and eases off over the last 30 pixels.
    let (ship, aim) = (game.pose(), input.pointer().filter(|_| any(&["Touch", "MouseLeft"])));
    let [to_x, to_y] = aim.map_or([0.0; 2], |[x, y]| [(x - ship.x) / 30.0, (y - ship.y) / 30.0]);
    let x = keys(&["ArrowLeft", "KeyA", "PadLeft"], &["ArrowRight", "KeyD", "PadRight"]);
    let y = keys(&["ArrowUp", "KeyW", "PadUp"], &["ArrowDown", "KeyS", "PadDown"]);
    demo_game::Input {
        steer_x: (x + to_x + input.axis("PadLeftX")).clamp(-1.0, 1.0),
        steer_y: (y + to_y + input.axis("PadLeftY")).clamp(-1.0, 1.0),
        fire: any(&["Space", "PadSouth", "Touch", "MouseLeft"]),
        boost: any(&["ShiftLeft", "ShiftRight", "PadEast", "SecondTouch", "MouseRight"]),
    }
}

fn report(game: &Game, deck: &Deck) {
    let (frames, score, ship, sum) = (deck.frame(), game.score(), game.pose(), game.checksum());
    println!(
        "{frames} frames, score {score}, ship at {:.0},{:.0}, checksum {sum:016x}",
        ship.x, ship.y
    );
}

/// Gives nothing if there is no terminal, so that the game can run in the background.
fn enter_key() -> Receiver<()> {
    let (press, presses) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().next().map(|_| press.send(())));
    presses
}
