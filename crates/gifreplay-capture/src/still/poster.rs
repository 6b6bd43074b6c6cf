//! One large picture from several renders.

use gifreplay::{Frame, Image, check_size};

use super::Tile;
use crate::{Error, Result};

/// A picture N times the window's width and height, rendered in N×N tiles. The default is 3×3.
///
/// Keep the game still until every tile is drawn.
///
/// ```
/// use gifreplay::Frame;
/// use gifreplay_capture::Poster;
/// # let camera = [[0.0; 4]; 4];
/// # let render = |_: [[f32; 4]; 4]| vec![0; 64 * 36 * 4];
///
/// let mut poster = Poster::default();
/// for tile in poster.tiles() {
///     let pixels = render(tile.projection(camera));
///     poster.add(tile, Frame::rgba(&pixels, 64, 36)?)?;
/// }
/// assert_eq!(poster.stitch()?.width(), 3 * 64);
/// # Ok::<(), gifreplay_capture::Error>(())
/// ```
///
/// Turn off what is drawn in screen space, such as the HUD, a vignette, bloom or temporal anti-aliasing: it would
/// repeat in each tile, or stop at its edge. A poster may have 65,535 pixels a side and 2²⁷ in all.
#[derive(Clone, Debug)]
pub struct Poster {
    grid: u32,
    /// Row by row, from the top left.
    pictures: Vec<Option<Image>>,
}

impl Default for Poster {
    fn default() -> Self {
        Self::blank(3)
    }
}

impl Poster {
    /// The most tiles on a side.
    const MAX_GRID: u32 = 64;

    /// A poster of `grid` by `grid` tiles, from 1 to 64.
    pub fn new(grid: u32) -> Result<Self> {
        if !(1..=Self::MAX_GRID).contains(&grid) {
            let reason = format!("{grid} is not from 1 to {}", Self::MAX_GRID);
            return Err(Error::invalid("poster grid", reason));
        }
        Ok(Self::blank(grid))
    }

    fn blank(grid: u32) -> Self {
        Self { grid, pictures: vec![None; (grid * grid) as usize] }
    }

    /// Every tile, row by row from the top left.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = Tile> + Send + Sync + use<> {
        let grid = self.grid;
        (0..grid * grid).map(move |index| Tile { column: index % grid, row: index / grid, grid })
    }

    /// Copies a tile's picture. Tiles may come in any order, and must all have one size.
    pub fn add(&mut self, tile: Tile, frame: Frame<'_>) -> Result<()> {
        let (width, height) = (frame.width(), frame.height());
        if tile.grid != self.grid {
            return Err(Error::invalid("tile", "it is from a poster with another grid"));
        }
        if let Some(other) = self.pictures.iter().flatten().next()
            && (other.width(), other.height()) != (width, height)
        {
            let (usual_width, usual_height) = (other.width(), other.height());
            let reason = format!("it is {width}x{height}, not {usual_width}x{usual_height}");
            return Err(Error::invalid("tile", reason));
        }
        check_size(width * self.grid, height * self.grid)?;
        self.pictures[(tile.row * self.grid + tile.column) as usize] = Some(frame.to_image());
        Ok(())
    }

    /// Whether every tile has been added.
    pub fn is_complete(&self) -> bool {
        self.pictures.iter().all(Option::is_some)
    }

    pub(super) fn bytes(&self) -> usize {
        self.pictures.iter().flatten().map(|picture| picture.rgba().len()).sum()
    }

    /// Joins the tiles, with no watermark. [`Screenshots::save_poster`](crate::Screenshots::save_poster)
    /// does this off the game's thread.
    pub fn stitch(self) -> Result<Image> {
        let missing = |Tile { column, row, .. }| Error::MissingTile { column, row };
        let tiles = self.tiles().zip(self.pictures);
        let pictures: Vec<Image> =
            tiles.map(|(tile, picture)| picture.ok_or(missing(tile))).collect::<Result<_>>()?;
        let (width, height) = (pictures[0].width(), pictures[0].height());

        let mut rgba = Vec::with_capacity(pictures[0].rgba().len() * pictures.len());
        for band in pictures.chunks(self.grid as usize) {
            for y in 0..height {
                let rows = band.iter().filter_map(|picture| picture.as_frame().row(y));
                rows.for_each(|row| rgba.extend_from_slice(row));
            }
        }
        drop(pictures);
        Ok(Frame::rgba(&rgba, width * self.grid, height * self.grid)?.to_image())
    }
}
