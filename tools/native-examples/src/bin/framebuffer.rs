//! A software framebuffer, which needs no adapter crate. F10 saves the last seconds.

use std::rc::Rc;

use anyhow::{Result, anyhow};
use gifreplay::{Frame, InstantReplay};
use native_examples::{Example, Scene};
use softbuffer::{Context, SoftBufferError, Surface};
use winit::{
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    keyboard::KeyCode,
    window::{Window, WindowAttributes},
};

fn main() -> Result<()> {
    native_examples::run::<Game>()
}

struct Game {
    replay: InstantReplay,
    surface: Surface<Rc<Window>, Rc<Window>>,
}

impl Example for Game {
    fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let window = Rc::new(event_loop.create_window(attributes)?);
        let surface =
            Context::new(window.clone()).and_then(|context| Surface::new(&context, window));
        Ok(Self {
            replay: InstantReplay::new(native_examples::options())?,
            surface: surface.map_err(sendable)?,
        })
    }

    fn frame(&mut self, scene: &mut Scene, width: u32, height: u32) -> Result<()> {
        let elapsed = scene.advance(&mut self.replay);
        let (time, rgba) = (scene.time(), scene.draw(width, height));

        if let Err(error) = self.replay.recorder_mut().push(Frame::rgba(rgba, width, height)?, time)
        {
            self.replay.report(&error);
        }
        native_examples::log(self.replay.update(elapsed));

        self.surface.resize(width.try_into()?, height.try_into()?).map_err(sendable)?;
        let mut screen = self.surface.buffer_mut().map_err(sendable)?;
        for (pixel, &rgba) in screen.iter_mut().zip(rgba.as_chunks().0) {
            *pixel = u32::from_be_bytes(rgba) >> 8;
        }
        screen.present().map_err(sendable)
    }

    fn event(&mut self, event: &WindowEvent) {
        if let WindowEvent::KeyboardInput { event, .. } = event
            && event.physical_key == KeyCode::F10
            && event.state.is_pressed()
            && !event.repeat
        {
            self.replay.quick_save();
        }
    }

    fn window(&self) -> &Window {
        self.surface.window()
    }
}

fn sendable(error: SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}
