//! The camera for one part of a poster.

/// One of a [`Poster`](crate::Poster)'s tiles. Use whichever of [`projection`](Self::projection),
/// [`bounds`](Self::bounds) and the tile's place suits the engine's camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub(super) column: u32,
    pub(super) row: u32,
    pub(super) grid: u32,
}

impl Tile {
    /// Its column, from 0 at the left.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// Its row, from 0 at the top.
    pub fn row(&self) -> u32 {
        self.row
    }

    /// The poster's tiles on each side.
    pub fn grid(&self) -> u32 {
        self.grid
    }

    /// Narrows the camera's projection, perspective or orthographic, to this tile.
    ///
    /// The matrix is four columns, and may include the view. Depth is left as it is, so any range
    /// or direction works. Clip space has y up, as in OpenGL, wgpu, Direct3D and Metal.
    pub fn projection(&self, camera: [[f32; 4]; 4]) -> [[f32; 4]; 4] {
        // Scale clip space by the grid, and move the tile's centre to the middle.
        let grid = self.grid as f32;
        let shift = |index: u32| grid - 1.0 - 2.0 * index as f32;
        let (right, down) = (shift(self.column), shift(self.row));
        camera.map(|[x, y, z, w]| [grid * x + right * w, grid * y - down * w, z, w])
    }

    /// Like [`projection`](Self::projection), for a clip space with y down, as in Vulkan.
    pub fn projection_y_down(&self, camera: [[f32; 4]; 4]) -> [[f32; 4]; 4] {
        Self { row: self.grid - 1 - self.row, ..*self }.projection(camera)
    }

    /// Narrows a view's `[left, right, bottom, top]` to this tile: an orthographic camera's
    /// rectangle, or a frustum's near plane. Either axis may run either way.
    pub fn bounds(&self, [left, right, bottom, top]: [f64; 4]) -> [f64; 4] {
        let edge = |from: f64, to: f64, index: u32| {
            from + (to - from) * f64::from(index) / f64::from(self.grid)
        };
        [
            edge(left, right, self.column),
            edge(left, right, self.column + 1),
            edge(top, bottom, self.row + 1),
            edge(top, bottom, self.row),
        ]
    }
}
