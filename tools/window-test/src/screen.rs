//! A virtual display, with a home folder of its own.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xproto::{AtomEnum, ConnectionExt, ImageFormat, MapState, Window},
    },
    rust_connection::RustConnection,
};

use crate::{Picture, wait_for};

/// An Xvfb server on a free display. Dropping it ends the server.
pub struct Screen {
    server: Child,
    pub(crate) display: String,
    connection: RustConnection,
    home: TempDir,
}

impl Screen {
    /// Starts a 1920x1080 display.
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1920x1080x24 -nolisten tcp -terminate -r".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb starts (`cargo xtask test-engines` installs it)");
        // The server writes its display's number once it is ready.
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb ended without opening a display");
        let display = format!(":{}", number.trim());
        let (connection, _) = x11rb::connect(Some(&display)).expect("Xvfb takes a connection");
        Self { server, display, connection, home: TempDir::new().unwrap() }
    }

    /// The home folder of every program that is launched here. It outlasts them.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Every file under [`home`](Self::home) with this extension, sorted.
    pub fn files(&self, extension: &str) -> Vec<PathBuf> {
        let (mut found, mut folders) = (Vec::new(), vec![self.home().to_owned()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()) {
                if path.is_dir() {
                    folders.push(path);
                } else if path.extension().is_some_and(|own| own == extension) {
                    found.push(path);
                }
            }
        }
        found.sort();
        found
    }

    /// Waits for a program to copy files, and gives their URIs as a chat would get them on a paste.
    pub fn paste_files(&self) -> String {
        let x = &self.connection;
        let atom =
            |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (clipboard, uris) = (atom("CLIPBOARD"), atom("text/uri-list"));
        let owner = || x.get_selection_owner(clipboard).unwrap().reply().unwrap().owner;
        wait_for("a copy", || (owner() != x11rb::NONE).then_some(()));
        // The answer goes to whoever made the window that asks.
        let (window, root) = (x.generate_id().unwrap(), x.setup().roots[0].root);
        x.create_window(0, window, root, 0, 0, 1, 1, 0, Default::default(), 0, &Default::default())
            .unwrap();
        x.convert_selection(window, clipboard, uris, uris, x11rb::CURRENT_TIME).unwrap();
        x.flush().unwrap();
        wait_for("the paste", || {
            x.poll_for_event().unwrap().filter(|it| matches!(it, Event::SelectionNotify(_)))
        });
        let list =
            x.get_property(true, window, uris, AtomEnum::ANY, 0, 1 << 16).unwrap().reply().unwrap();
        String::from_utf8(list.value).unwrap().trim().into()
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        let mut xdotool = Command::new("xdotool");
        let status = xdotool.args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool starts").success(), "`xdotool {arguments}` failed");
    }

    /// The topmost window that is showing.
    pub(crate) fn top_window(&self) -> Option<Window> {
        let root = self.connection.setup().roots[0].root;
        let windows = self.connection.query_tree(root).ok()?.reply().ok()?.children;
        windows.into_iter().rev().find(|&window| {
            let attributes = self.connection.get_window_attributes(window).unwrap().reply();
            attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE)
        })
    }

    /// Nothing, if the window has just changed its size or closed.
    pub(crate) fn picture_of(&self, window: Window) -> Option<Picture> {
        let area = self.connection.get_geometry(window).ok()?.reply().ok()?;
        let (width, height) = (area.width, area.height);
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, !0);
        let mut pixels = image.ok()?.reply().ok()?.data;
        for bgrx in pixels.as_chunks_mut().0 {
            let [blue, green, red, _] = *bgrx;
            *bgrx = [red, green, blue, 255];
        }
        Some(Picture::new(width.into(), height.into(), pixels))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Asked rather than killed, the server removes its socket and frees its display's number.
        _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        _ = self.server.wait();
    }
}
