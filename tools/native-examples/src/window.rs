//! A winit loop.

use anyhow::Result;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowAttributes, WindowId},
};

use crate::{Keys, SIZE, Scene, TITLE};

/// A way to show and record the game.
pub trait Example: Sized {
    /// Opens the window.
    fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self>;
    /// That window.
    fn window(&self) -> &Window;
    /// Takes an event other than a redraw.
    fn event(&mut self, event: &WindowEvent);
    /// Plays, draws and records one frame. Neither side is zero.
    fn frame(&mut self, scene: &mut Scene, width: u32, height: u32) -> Result<()>;
}

/// Runs an example until its window is closed.
pub fn run<E: Example>() -> Result<()> {
    let mut app = App::<E> { example: None, scene: Scene::default(), result: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.result
}

struct App<E> {
    example: Option<E>,
    scene: Scene,
    result: Result<()>,
}

impl<E: Example> App<E> {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl<E: Example> ApplicationHandler for App<E> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let size = LogicalSize::<u32>::from(SIZE);
        let attributes = Window::default_attributes().with_title(TITLE).with_inner_size(size);
        let result = E::new(event_loop, attributes).map(|example| self.example = Some(example));
        self.stop_on_error(event_loop, result);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(example) = &mut self.example else { return };
        let (width, height) = example.window().inner_size().into();
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested if width == 0 || height == 0 => {}
            WindowEvent::RedrawRequested => {
                let result = example.frame(&mut self.scene, width, height);
                example.window().request_redraw();
                self.stop_on_error(event_loop, result);
            }
            _ => {
                if let WindowEvent::KeyboardInput { event, .. } = &event {
                    steer(&mut self.scene.keys, event);
                }
                example.event(&event);
            }
        }
    }

    /// Dropping the example drops its `InstantReplay`, which finishes any save.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.example = None;
    }
}

fn steer(keys: &mut Keys, event: &KeyEvent) {
    let PhysicalKey::Code(code) = event.physical_key else { return };
    let key = match code {
        KeyCode::ArrowLeft => &mut keys.left,
        KeyCode::ArrowRight => &mut keys.right,
        KeyCode::ArrowUp => &mut keys.up,
        KeyCode::ArrowDown => &mut keys.down,
        KeyCode::Space => &mut keys.fire,
        KeyCode::ShiftLeft | KeyCode::ShiftRight => &mut keys.boost,
        _ => return,
    };
    *key = event.state.is_pressed();
}
