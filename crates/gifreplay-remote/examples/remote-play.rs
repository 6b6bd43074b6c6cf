//! The demo game, played in a browser. It prints the link, and runs until Enter or Ctrl+C.
//!
//! ```sh
//! cargo run --release -p gifreplay-remote --example remote-play -- [--address IP:PORT] [--tape FILE]
//! cargo run --release -p gifreplay-remote --example remote-play -- --replay FILE
//! ```

use std::{
    env,
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    net::SocketAddr,
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use demo_game::{Game, Region};
use gifreplay::{Frame, Recorder};
use gifreplay_capture::FixedStep;
use gifreplay_remote::{Host, HostBuilder};
use gifreplay_tape::{Deck, Input, Playback, Tape};
use signal_hook::{consts, flag};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;
const GIF_LENGTH: Duration = Duration::from_secs(5);
const USAGE: &str = "it takes --address IP:PORT and --tape FILE, or else --replay FILE";
const HELP: &str =
    "Steer with the arrows, WASD, a stick or a finger. Space fires, and Shift boosts.";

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
    let (mut settings, mut tape_path) = (Host::builder().title("Dusk Runner").help(HELP), None);
    let mut arguments = env::args().skip(1);
    while let Some(flag) = arguments.next() {
        let value = arguments.next().ok_or(USAGE)?;
        match &*flag {
            "--address" => {
                let address = value.parse::<SocketAddr>();
                settings = settings.address(address.map_err(cannot("listen on", &value))?);
            }
            "--tape" => tape_path = Some(value),
            "--replay" => return replay(&value),
            _ => return Err(USAGE.into()),
        }
    }
    let stop = stop_request()?;
    let tape_file = tape_path.map(TapeFile::create).transpose()?;
    let (mut game, mut deck) = (Game::new(1), Deck::new());
    // The run is saved even if it ends in an error.
    let played = play(settings, &mut game, &mut deck, &stop);
    tape_file.map_or(Ok(()), |file| file.save(deck.tape()))?;
    played.map(|()| report(&game, &deck))
}

fn play(settings: HostBuilder, game: &mut Game, deck: &mut Deck, stop: &AtomicBool) -> Result {
    let mut host = settings.start()?;
    println!("{}", host.link());
    eprintln!("Open the link in a browser. Press Enter or Ctrl+C here to stop.");

    let (mut step, mut pixels) = (FixedStep::new(60.0)?.paced(true), game.render(WIDTH, HEIGHT));
    let mut recorder = Recorder::new();
    deck.record();
    while !stop.load(Relaxed) {
        let dt = step.advance();
        host.read_input(deck.live());
        host.offer_clip(|| recorder.clip().last(GIF_LENGTH));
        // With no window of its own, the game waits for someone to see it.
        if host.viewers() == 0 {
            continue;
        }
        update(game, deck, dt);
        game.render_into(&mut pixels, WIDTH, HEIGHT, Region::FULL);
        let frame = Frame::rgba(&pixels, WIDTH, HEIGHT)?;
        host.push(frame)?;
        recorder.push(frame, step.time())?;
    }
    Ok(())
}

fn replay(path: &str) -> Result {
    let bytes = fs::read(path).map_err(cannot("read", path))?;
    let tape = Tape::from_bytes(&bytes).map_err(cannot("read", path))?;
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

/// Set by Enter or a signal. The end of the input does not set it, so that the game can run in the
/// background.
fn stop_request() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::<AtomicBool>::default();
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register(signal, stop.clone())?;
    }
    // Under `nohup` the input is no terminal, and the game must outlive a hang-up.
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stdin()) {
        flag::register(consts::SIGHUP, stop.clone())?;
    }
    let enter = stop.clone();
    thread::spawn(move || {
        if let Some(Ok(_)) = io::stdin().lines().next() {
            enter.store(true, Relaxed);
        }
    });
    Ok(stop)
}

/// It is made before the run, so that a bad path is refused while there is nothing to lose.
struct TapeFile {
    path: String,
    file: File,
}

impl TapeFile {
    fn create(path: String) -> Result<Self> {
        let file = File::create_new(&path).map_err(cannot("make a new tape at", &path))?;
        Ok(Self { path, file })
    }

    fn save(self, tape: &Tape) -> Result {
        let Self { path, mut file } = self;
        if !tape.is_empty() {
            return Ok(file.write_all(&tape.to_bytes()).map_err(cannot("write", &path))?);
        }
        drop(file);
        fs::remove_file(&path).map_err(cannot("remove", &path))?;
        eprintln!("No one joined, so there is no tape.");
        Ok(())
    }
}

fn cannot<E: Display>(action: &str, subject: &str) -> impl Fn(E) -> String {
    move |error| format!("cannot {action} {subject}: {error}")
}
