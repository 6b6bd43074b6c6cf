//! A software framebuffer, which blends the overlay onto its pixels. F11 opens it, and F10 saves the
//! last seconds.

use std::rc::Rc;

use anyhow::{Result, anyhow};
use gifreplay::{Frame, InstantReplay};
use gifreplay_ui::{MOUSE, Modifiers, PixelPainter, Ui};
use native_examples::{Example, Scene};
use softbuffer::{Context, SoftBufferError, Surface};
use winit::{
    event::{MouseButton, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::{ModifiersState, PhysicalKey},
    window::{Window, WindowAttributes},
};

fn main() -> Result<()> {
    native_examples::run::<Game>()
}

struct Game {
    replay: InstantReplay,
    ui: Ui,
    painter: PixelPainter,
    modifiers: Modifiers,
    /// The game with the overlay on it.
    shown: Vec<u8>,
    surface: Surface<Rc<Window>, Rc<Window>>,
}

impl Example for Game {
    fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let window = Rc::new(event_loop.create_window(attributes)?);
        let surface =
            Context::new(window.clone()).and_then(|context| Surface::new(&context, window));
        Ok(Self {
            replay: InstantReplay::new(native_examples::options())?,
            ui: Ui::new(),
            painter: PixelPainter::new(),
            modifiers: Modifiers::default(),
            shown: Vec::new(),
            surface: surface.map_err(sendable)?,
        })
    }

    fn frame(&mut self, scene: &mut Scene, width: u32, height: u32) -> Result<()> {
        let elapsed = scene.advance(&mut self.replay);
        let (time, mut rgba) = (scene.time(), scene.draw(width, height));

        if let Err(error) = self.replay.recorder_mut().push(Frame::rgba(rgba, width, height)?, time)
        {
            self.replay.report(&error);
        }
        native_examples::log(self.replay.update(elapsed));
        // After the capture, so that the GIF has no toast in it.
        let window = gifreplay_ui::Window::new(width, height)
            .with_scale_factor(self.window().scale_factor() as f32);
        if let Some(layer) = self.painter.paint(&mut self.ui, &mut self.replay, window) {
            rgba.clone_into(&mut self.shown);
            layer.blend_onto(&mut self.shown, width);
            rgba = &self.shown;
        }

        self.surface.resize(width.try_into()?, height.try_into()?).map_err(sendable)?;
        let mut screen = self.surface.buffer_mut().map_err(sendable)?;
        for (pixel, &rgba) in screen.iter_mut().zip(rgba.as_chunks().0) {
            *pixel = u32::from_be_bytes(rgba) >> 8;
        }
        screen.present().map_err(sendable)
    }

    fn event(&mut self, event: &WindowEvent) {
        let Self { ui, replay, modifiers, .. } = self;
        match event {
            WindowEvent::KeyboardInput { event, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return };
                ui.key(replay, &format!("{key:?}"), event.state.is_pressed(), *modifiers);
            }
            WindowEvent::ModifiersChanged(held) => {
                modifiers.shift = held.state().shift_key();
                modifiers.other = !(held.state() - ModifiersState::SHIFT).is_empty();
            }
            WindowEvent::CursorMoved { position, .. } => {
                ui.pointer_moved(replay, MOUSE, position.x as f32, position.y as f32);
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                ui.pointer_button(replay, MOUSE, state.is_pressed());
            }
            WindowEvent::Focused(false) => ui.lose_focus(replay),
            _ => {}
        }
    }

    fn window(&self) -> &Window {
        self.surface.window()
    }
}

fn sendable(error: SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}
