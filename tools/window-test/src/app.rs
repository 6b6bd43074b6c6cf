//! A running program: its output, its window, and the player's hands.

use std::{
    cell::{OnceCell, RefCell},
    env,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

use x11rb::protocol::xproto::Window;

use crate::{Picture, Screen, wait_for};

/// A program on a [`Screen`]. Dropping it kills the program. Points are in its window's pixels.
pub struct App<'a> {
    screen: &'a Screen,
    child: RefCell<Child>,
    lines: Receiver<String>,
    window: OnceCell<Window>,
}

impl<'a> App<'a> {
    pub(crate) fn start(screen: &'a Screen, command: &mut Command) -> Self {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                println!("app: {line}");
                _ = sender.send(line);
            }
        });
        Self { screen, child: RefCell::new(child), lines, window: OnceCell::new() }
    }

    /// Reads the program's output up to a line that starts with `prefix`, and returns the rest of it.
    #[track_caller]
    pub fn wait_for_line(&self, prefix: &str) -> String {
        wait_for(&format!("a line that starts with {prefix:?}"), || {
            loop {
                match self.lines.try_recv() {
                    Ok(line) if line.starts_with(prefix) => {
                        return Some(line[prefix.len()..].trim().to_owned());
                    }
                    Ok(_) => {}
                    Err(TryRecvError::Empty) => return None,
                    Err(_) => panic!("the program ended without printing {prefix:?}"),
                }
            }
        })
    }

    /// Writes a line to the program's input.
    pub fn send_line(&self, line: &str) {
        writeln!(self.child.borrow_mut().stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Waits for the program to end by itself.
    #[track_caller]
    pub fn wait_for_exit(&self) -> ExitStatus {
        wait_for("the program to end", || self.child.borrow_mut().try_wait().unwrap())
    }

    /// Presses and releases a key, by its X name: `F11`, `Return`, `shift+Tab`.
    pub fn key(&self, name: &str) {
        self.act(&format!("key {}", keystroke(name)));
    }

    /// Presses a key and keeps it down, for a game that polls the keyboard.
    pub fn hold_key(&self, name: &str) {
        self.act(&format!("keydown {}", keystroke(name)));
    }

    /// Lets go of a held key.
    pub fn release_key(&self, name: &str) {
        self.act(&format!("keyup {}", keystroke(name)));
    }

    /// Moves the pointer.
    pub fn move_to(&self, (x, y): (u32, u32)) {
        self.act(&format!("mousemove --window {} {x} {y}", self.window()));
    }

    /// Presses the left button at a point, and holds it.
    pub fn press(&self, point: (u32, u32)) {
        self.move_to(point);
        self.act("mousedown 1");
    }

    /// Lets go of the left button.
    pub fn release(&self) {
        self.act("mouseup 1");
    }

    /// Clicks a point.
    pub fn click(&self, point: (u32, u32)) {
        self.press(point);
        self.release();
    }

    /// Drags between two points, perhaps within one of the program's frames.
    pub fn drag(&self, from: (u32, u32), to: (u32, u32)) {
        self.press(from);
        self.move_to(to);
        self.release();
    }

    /// Resizes the window.
    pub fn resize(&self, width: u32, height: u32) {
        self.act(&format!("windowmove {0} 0 0 windowsize {0} {width} {height}", self.window()));
    }

    /// What the window shows now.
    #[track_caller]
    pub fn screenshot(&self) -> Picture {
        self.wait_for_picture("the window", |_| true)
    }

    /// Waits until the window shows something. On failure, the last picture is left in a file.
    #[track_caller]
    pub fn wait_for_picture(&self, what: &str, mut shows: impl FnMut(&Picture) -> bool) -> Picture {
        let mut last = Evidence(None);
        wait_for(what, || {
            self.assert_running();
            last.0 = self.screen.picture_of(self.window());
            last.0.take_if(|picture| shows(picture))
        })
    }

    fn act(&self, arguments: &str) {
        self.window();
        self.screen.xdotool(arguments);
    }

    /// Waits for the window, and gives it the focus, as there is no window manager to.
    fn window(&self) -> Window {
        *self.window.get_or_init(|| {
            let window = wait_for("a window", || {
                self.assert_running();
                self.screen.top_window()
            });
            self.screen.xdotool(&format!("windowfocus --sync {window}"));
            window
        })
    }

    fn assert_running(&self) {
        if let Some(status) = self.child.borrow_mut().try_wait().unwrap() {
            panic!("the program ended ({status})");
        }
    }
}

impl Drop for App<'_> {
    fn drop(&mut self) {
        _ = self.child.get_mut().kill();
        _ = self.child.get_mut().wait();
        // The server closes the window in its own time, and the next program must not find it.
        if let Some(&window) = self.window.get().filter(|_| !thread::panicking()) {
            wait_for("the window to close", || {
                (self.screen.top_window() != Some(window)).then_some(())
            });
        }
    }
}

/// Saves its picture if it is dropped by a panic.
struct Evidence(Option<Picture>);

impl Drop for Evidence {
    fn drop(&mut self) {
        if let Some(picture) = self.0.as_ref().filter(|_| thread::panicking()) {
            let test = thread::current().name().unwrap_or("test").replace("::", "-");
            let path = env::temp_dir().join(format!("{test}.png"));
            picture.save(&path);
            eprintln!("the window's last picture is in {}", path.display());
        }
    }
}

/// Under recent keymaps, xdotool adds Alt to a function key that it is given by name.
fn keystroke(name: &str) -> String {
    name.replace("F10", "76").replace("F11", "95")
}

impl Screen {
    /// Starts a program on this display, in the home folder, with software rendering.
    pub fn launch(&self, command: &mut Command) -> App<'_> {
        for variable in ["WAYLAND_DISPLAY", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
            command.env_remove(variable);
        }
        command
            .current_dir(self.home())
            .env("DISPLAY", &self.display)
            .env("HOME", self.home())
            .env("XDG_RUNTIME_DIR", self.home())
            .env("LIBGL_ALWAYS_SOFTWARE", "1")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        App::start(self, command)
    }
}
