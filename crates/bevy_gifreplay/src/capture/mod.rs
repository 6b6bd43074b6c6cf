//! Screenshots, posters and fixed-step takes, with the `capture` feature, on a desktop.
//!
//! They show what the replay shows: the window or the [`ReplayCamera`](crate::ReplayCamera), and
//! never the overlay. Ask through the [`Capture`] resource.

mod pixels;
mod poster;
mod take;

use std::{
    collections::VecDeque,
    fmt::{self, Display},
    mem,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{
    camera::CameraUpdateSystems, prelude::*, render::camera::camera_system, window::RequestRedraw,
};
pub use gifreplay_capture;
use gifreplay_capture::{
    Finishing, FixedStep, Poster, Recording, SavingScreenshot, Screenshots, Tile,
};

use self::{pixels::Deliveries, take::Take};
use crate::recording::Purpose;

/// How long quitting waits for the frame that the render thread is drawing.
const LAST_FRAME_WAIT: Duration = Duration::from_secs(10);
const NOT_DRAWN: &str = "no recorded camera drew the frame, as when the window is minimised";

/// Takes screenshots, posters and fixed-step recordings. Each ends in a [`CaptureSaved`] or a
/// [`CaptureFailed`], and quitting finishes their files. While the plugin is off it does nothing.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_gifreplay::capture::{
///     Capture,
///     gifreplay_capture::{FixedStep, Poster, Recording, file_sink},
/// };
/// fn shoot(keys: Res<ButtonInput<KeyCode>>, mut capture: ResMut<Capture>) -> Result {
///     if keys.just_pressed(KeyCode::F5) {
///         capture.screenshot();
///     } else if keys.just_pressed(KeyCode::F8) {
///         capture.poster(Poster::default());
///     } else if keys.just_pressed(KeyCode::F7) && capture.is_taking() {
///         capture.stop_take();
///     } else if keys.just_pressed(KeyCode::F7) {
///         let recording = Recording::builder().fps(60.0).start(file_sink("trailer.avi")?)?;
///         capture.start_take(FixedStep::new(60.0)?.paced(true), recording);
///     }
///     Ok(())
/// }
/// ```
///
/// - For a take, set `RenderPlugin::synchronous_pipeline_compilation`, or a new material misses its first frames.
///   Minimising the window ends the take, and keeps the frames so far.
/// - For a poster, turn off screen-space effects such as bloom and vignettes, which are drawn for each tile. A
///   split screen needs a [`ReplayCamera`](crate::ReplayCamera).
#[derive(Resource, Default)]
pub struct Capture {
    screenshots: Screenshots,
    /// `None` while the plugin is off.
    deliveries: Option<Deliveries>,
    /// What each frame that has not come back is for, oldest first.
    orders: VecDeque<Order>,
    serial: u64,
    wants_screenshot: bool,
    poster: Option<poster::InProgress>,
    take: Option<Take>,
    saving: Vec<SavingScreenshot>,
    finishing: Vec<Finishing>,
    failures: Vec<String>,
}

#[derive(Clone, Copy)]
struct Order {
    serial: u64,
    is_screenshot: bool,
    is_in_take: bool,
    tile: Option<Tile>,
}

/// A screenshot, a poster or a take is complete.
#[derive(Message, Clone, Debug)]
pub struct CaptureSaved(Option<PathBuf>);

impl CaptureSaved {
    /// Where it is, unless its sink has no file.
    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }
}

/// A screenshot, a poster or a take has failed.
#[derive(Message, Clone, Debug)]
pub struct CaptureFailed(String);

impl CaptureFailed {
    /// Why, in one line.
    pub fn cause(&self) -> &str {
        &self.0
    }
}

impl Capture {
    /// Sets the folder, the name and the watermark of the screenshots and posters to come.
    pub fn set_screenshots(&mut self, screenshots: Screenshots) {
        self.screenshots = screenshots;
    }

    /// Saves this frame as a PNG, at its full size.
    pub fn screenshot(&mut self) {
        self.wants_screenshot = self.deliveries.is_some();
    }

    /// Saves a PNG several times the window's size, with no UI. It draws one tile a frame, and
    /// pauses [`Time<Virtual>`] meanwhile.
    pub fn poster(&mut self, poster: Poster) {
        if self.can_start() {
            self.poster = Some(poster::InProgress::new(poster));
        }
    }

    /// From the next frame on, the game's time moves by `step` and every frame goes to `recording`,
    /// however slowly it is drawn.
    pub fn start_take(&mut self, step: FixedStep, recording: Recording) {
        if self.can_start() {
            self.take = Some(Take::new(step, recording));
        }
    }

    /// Makes this frame the take's last, and gives the game its own time back.
    pub fn stop_take(&mut self) {
        self.take.iter_mut().for_each(Take::stop);
    }

    /// Whether a take has been started and not stopped.
    pub fn is_taking(&self) -> bool {
        self.take.as_ref().is_some_and(Take::is_running)
    }

    fn can_start(&mut self) -> bool {
        let is_busy = self.poster.is_some() || self.take.is_some();
        if is_busy {
            self.fail("a take or a poster is still being drawn");
        }
        self.deliveries.is_some() && !is_busy
    }

    fn fail(&mut self, cause: impl Display) {
        self.failures.push(cause.to_string());
    }

    /// Gives each frame that has come back to whatever it was drawn for.
    fn receive(&mut self, patience: Duration) {
        while !self.orders.is_empty()
            && let Some((serial, picture)) = self.deliveries.as_mut().and_then(|d| d.next(patience))
        {
            // The renderer skips frames while it has no device.
            while let Some(order) = self.orders.pop_front_if(|order| order.serial <= serial) {
                let picture = picture.as_ref().filter(|_| order.serial == serial);
                self.fulfil(order, picture.map(gifreplay::Image::as_frame));
            }
        }
    }

    fn fulfil(&mut self, order: Order, frame: Option<gifreplay::Frame<'_>>) {
        match frame {
            Some(frame) if order.is_screenshot => self.saving.push(self.screenshots.save(frame)),
            None if order.is_screenshot => self.fail(NOT_DRAWN),
            _ => {}
        }
        let added = match (&mut self.take, &mut self.poster, order.tile) {
            (Some(take), ..) if order.is_in_take => take.add(frame),
            (_, Some(poster), Some(tile)) => poster.add(tile, frame),
            _ => Ok(()),
        };
        added.unwrap_or_else(|cause| self.fail(cause));
    }

    /// Hands over the take or the poster whose last frame has come back.
    fn wrap_up(&mut self) {
        if self.orders.iter().all(|order| !order.is_in_take && order.tile.is_none()) {
            self.finishing
                .extend(self.take.take_if(|take| take.has_ended()).and_then(Take::finish));
            let poster = self.poster.take_if(|poster| poster.has_ended());
            let poster = poster.and_then(poster::InProgress::finish);
            self.saving.extend(poster.map(|poster| self.screenshots.save_poster(poster)));
        }
    }

    fn results(&mut self, wait: bool) -> Vec<Result<Option<PathBuf>, String>> {
        let stills = self.saving.extract_if(.., |saving| wait || saving.is_finished());
        let takes = self.finishing.extract_if(.., |finishing| wait || finishing.is_finished());
        let ended = stills
            .map(|saving| saving.wait().map(Some))
            .chain(takes.map(|take| take.wait().map(|take| take.path().map(Path::to_owned))))
            .map(|result| result.map_err(|error| error.to_string()));
        let results: Vec<_> = self.failures.drain(..).map(Err).chain(ended).collect();
        for result in &results {
            match result {
                Ok(Some(path)) => info!("saved {}", path.display()),
                Ok(None) => {}
                Err(cause) => error!("could not capture: {cause}"),
            }
        }
        results
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        self.receive(LAST_FRAME_WAIT);
        self.wrap_up();
        self.finishing.extend(self.take.take().and_then(Take::finish));
        self.results(true);
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Capture").field("is_taking", &self.is_taking()).finish_non_exhaustive()
    }
}

/// What the game's systems need, whether or not the plugin is on.
pub(crate) fn declare(app: &mut App) {
    app.init_resource::<Capture>().add_message::<CaptureSaved>().add_message::<CaptureFailed>();
}

pub(crate) fn set_up(app: &mut App) {
    let deliveries = pixels::set_up(app);
    app.world_mut().resource_mut::<Capture>().deliveries = Some(deliveries);
    app.init_resource::<poster::Narrowed>()
        .add_systems(First, poster::widen_cameras)
        .add_systems(PreUpdate, collect.in_set(crate::GifReplaySystems))
        .add_systems(PostUpdate, poster::next_tile.in_set(CameraUpdateSystems).after(camera_system))
        .add_systems(Last, (order_frame, take::drive_clock).chain());
}

fn order_frame(
    mut capture: ResMut<Capture>,
    mut purpose: ResMut<Purpose>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    capture.serial += 1;
    let tile = capture.poster.as_ref().and_then(poster::InProgress::tile);
    let order = Order {
        serial: capture.serial,
        is_screenshot: tile.is_none() && mem::take(&mut capture.wants_screenshot),
        is_in_take: capture.take.as_ref().is_some_and(Take::owns_clock),
        tile,
    };
    let is_wanted = order.is_screenshot || order.is_in_take || tile.is_some();
    *purpose = Purpose { serial: is_wanted.then_some(order.serial), is_tile: tile.is_some() };
    capture.orders.extend(is_wanted.then_some(order));
    let is_saving = !capture.saving.is_empty() || !capture.finishing.is_empty();
    if is_saving || !capture.orders.is_empty() || capture.take.is_some() || capture.poster.is_some()
    {
        redraws.write(RequestRedraw);
    }
}

fn collect(
    mut capture: ResMut<Capture>,
    mut saved: MessageWriter<CaptureSaved>,
    mut failed: MessageWriter<CaptureFailed>,
) {
    capture.receive(Duration::ZERO);
    capture.wrap_up();
    for result in capture.results(false) {
        match result {
            Ok(path) => _ = saved.write(CaptureSaved(path)),
            Err(cause) => _ = failed.write(CaptureFailed(cause)),
        }
    }
}
