//! Edits in space: how a recorded picture becomes one of the clip's frames.

use crate::{
    error::{Error, Result},
    frame::{Alpha, Filter, Image, check_size, scaled_side},
};

type Size = (u32, u32);

#[derive(Clone)]
pub(super) struct Geometry {
    /// Every recorded picture is first letterboxed into this size.
    canvas: Size,
    /// Never two scalings in a row: the second replaces the first, which would only blur.
    transforms: Vec<Transform>,
    /// Whether an edit named a place or a height, and so depends on the canvas as it is.
    pinned: bool,
    pub(super) filter: Filter,
    /// Whether any recorded picture has alpha. Then all of the clip's do.
    pub(super) has_alpha: bool,
}

#[derive(Clone, Copy)]
enum Transform {
    Crop { x: u32, y: u32, size: Size },
    Scale(Size),
}

impl Geometry {
    pub(super) fn new(canvas: Size, has_alpha: bool) -> Self {
        Self { canvas, transforms: Vec::new(), pinned: false, filter: Filter::default(), has_alpha }
    }

    pub(super) fn size(&self) -> Size {
        match self.transforms.last() {
            Some(&(Transform::Crop { size, .. } | Transform::Scale(size))) => size,
            None => self.canvas,
        }
    }

    pub(super) fn crop(&mut self, x: u32, y: u32, width: u32, height: u32) -> Result<()> {
        check_size(width, height)?;
        let (full_width, full_height) = self.size();
        if x.saturating_add(width) > full_width || y.saturating_add(height) > full_height {
            let reason = format_args!(
                "{width}x{height} at {x},{y} reaches outside the {full_width}x{full_height} picture"
            );
            return Err(Error::invalid("crop", reason));
        }
        self.transforms.push(Transform::Crop { x, y, size: (width, height) });
        self.pinned = true;
        Ok(())
    }

    pub(super) fn scale_to(&mut self, width: u32, height: u32) -> Result<()> {
        self.pinned = true;
        self.scale((width, height))
    }

    pub(super) fn scale_to_width(&mut self, width: u32) -> Result<()> {
        let (old_width, old_height) = self.size();
        self.scale((width, scaled_side(old_height, width, old_width)))
    }

    fn scale(&mut self, size: Size) -> Result<()> {
        check_size(size.0, size.1)?;
        self.transforms.pop_if(|transform| matches!(transform, Transform::Scale(_)));
        self.transforms.push(Transform::Scale(size));
        Ok(())
    }

    /// Takes the size of the frames that a trim has left, so that they need no black bars.
    pub(super) fn follow(&mut self, canvas: Size) {
        if self.pinned || canvas == self.canvas {
            return;
        }
        let mut followed = Self { filter: self.filter, ..Self::new(canvas, self.has_alpha) };
        if self.transforms.is_empty() || followed.scale_to_width(self.size().0).is_ok() {
            *self = followed;
        }
    }

    /// The clip's picture for `recorded`, or `None` if that is the picture already.
    pub(super) fn render(&self, recorded: &Image) -> Result<Option<Image>> {
        let (width, height) = self.canvas;
        let mut edited = None;
        if (recorded.width, recorded.height) != self.canvas || recorded.has_alpha != self.has_alpha
        {
            let alpha = if self.has_alpha { Alpha::Keep } else { Alpha::Ignore };
            edited = Some(recorded.as_frame().with_alpha(alpha).letterboxed(
                width,
                height,
                self.filter,
            )?);
        }
        for &transform in &self.transforms {
            let frame = edited.as_ref().unwrap_or(recorded).as_frame();
            edited = Some(match transform {
                Transform::Scale(size) if size == (frame.width(), frame.height()) => continue,
                Transform::Scale((width, height)) => frame.resized(width, height, self.filter)?,
                Transform::Crop { x, y, size } => frame.cropped(x, y, size.0, size.1)?.to_image(),
            });
        }
        Ok(edited)
    }
}
