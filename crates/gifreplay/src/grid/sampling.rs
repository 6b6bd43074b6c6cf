//! From a frame's grid, or the lack of one, to the way that the frame is scaled for the buffer.

use super::{
    lattice::{Detail, Lattice, SHORTEST_PITCH},
    origin::{Art, Origin},
    sizes::{at_most_wide, usual_size, visible_multiple},
};
use crate::frame::{Axis, Filter, Kernel, Size, area};

/// Art of up to 960x720 is kept whole. A larger picture is recorded as a smooth one.
const MOST_ART_PIXELS: u64 = 700_000;
/// With other things between its borders, a grid of fewer cells along its length is a map of tiles.
const FEWEST_CELLS_WITH_DETAIL: u32 = 120;
/// Cells up to this far from square were stretched to fill a window. Past it, the game means them so.
const SQUARE_ENOUGH: f64 = 1.13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    /// Across and down.
    pub lattices: [Lattice; 2],
    pub detail: Detail,
}

impl Grid {
    /// `None` if the two lattices cannot be of one picture.
    pub fn aligned(across: Lattice, down: Lattice) -> Option<Self> {
        // Pixels that are twice as wide as tall become two square ones. So do cells that only seem
        // wider because the picture has little to show along one axis.
        let parts = |own: Lattice, other: Lattice| {
            let ratio = own.pitch / other.pitch;
            let is_whole = (ratio / ratio.round() - 1.0).abs() < 0.01;
            if is_whole { ratio.round() } else { (ratio + 0.2).floor().clamp(1.0, 2.0) }
        };
        let lattices = [across.divided(parts(across, down)), down.divided(parts(down, across))];
        let ratio = lattices[0].pitch / lattices[1].pitch;
        (0.7..1.43).contains(&ratio).then_some(Self { lattices, detail: Detail::None })
    }

    pub fn drifting(pitch: f64, (width, height): Size) -> Self {
        let lattices = [width, height].map(|len| Lattice::centred(pitch, len));
        Self { lattices, detail: Detail::Drifting }
    }

    pub fn unscaled(source: Size) -> Self {
        Self { detail: Detail::None, ..Self::drifting(1.0, source) }
    }

    pub fn is_enlarged(&self) -> bool {
        self.pitch() >= SHORTEST_PITCH
    }

    /// Whether each of its cells is a whole number of `finer`'s.
    pub fn is_made_of(&self, finer: &Self) -> bool {
        let times = self.pitch() / finer.pitch();
        (times / times.round() - 1.0).abs() < 0.01
    }

    fn pitch(&self) -> f64 {
        self.lattices[0].pitch.min(self.lattices[1].pitch)
    }
}

/// What the developer and the budget allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    pub max_width: Option<u32>,
    pub filter: Option<Filter>,
    pub is_for_video: bool,
    /// The scale of the art, if an engine or a page has said that its game is pixel art.
    pub art_scale: Option<f64>,
    /// The largest capture that the budget has room for.
    pub max_pixels: u64,
}

impl Rules {
    /// The size at which smooth footage is recorded.
    pub fn smooth_size(&self, source: Size) -> Size {
        match self.max_width {
            Some(width) => at_most_wide(source, width),
            None => usual_size(source, self.is_for_video),
        }
    }

    fn origin(&self, source: Size, art: Option<Art>) -> Origin {
        Origin { source, art, max_width: self.max_width, is_for_video: self.is_for_video }
    }
}

/// What a frame is to become, once a GPU or the game's thread has done some or all of the scaling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub size: Size,
    pub origin: Origin,
}

/// How a frame becomes a capture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sampling {
    /// Across and down.
    pub axes: [Axis; 2],
    pub origin: Origin,
    pub has_fine_detail: bool,
}

impl Sampling {
    /// `moire_periods` are those of any scanlines, across and down.
    pub(super) fn new(
        seen: Option<Grid>,
        moire_periods: [u32; 2],
        source: Size,
        rules: &Rules,
    ) -> Self {
        let told = rules.art_scale.map(|scale| match scale >= SHORTEST_PITCH {
            true => Grid::drifting(scale, source),
            false => Grid::unscaled(source),
        });
        let grid = seen.filter(Grid::is_enlarged).or(told).or(seen);
        let on_grid = grid.and_then(|grid| Self::on_grid(grid, source, rules));
        if let (Some(sampling), None) = (on_grid, rules.max_width) {
            return sampling;
        }
        let (size, filter) = (rules.smooth_size(source), rules.filter.unwrap_or_default());
        // A developer who has asked for a multiple of the art's own width, or for sharp pixels, has art.
        let multiple = on_grid.and_then(|it| it.origin.art).and_then(|art| {
            let times = size.0 / art.size.0;
            ((art.size.0 * times, art.size.1 * times) == size).then_some(times)
        });
        let art = multiple.or((filter == Filter::Nearest).then_some(1)).map(|multiple| {
            let size = (size.0 / multiple, size.1 / multiple);
            Art { size, multiple, is_enlarged: false, filter }
        });
        let kernel = |period| if art.is_some() { filter.into() } else { Kernel::Areas(period) };
        let [across, down] = moire_periods.map(kernel);
        let axes = [Axis::whole(source.0, size.0, across), Axis::whole(source.1, size.1, down)];
        Self { axes, origin: rules.origin(source, art), has_fine_detail: true }
    }

    pub fn target(&self) -> Target {
        Target { size: (self.axes[0].to, self.axes[1].to), origin: self.origin }
    }

    /// `None` if it is too large to keep whole, or no art after all.
    fn on_grid(seen: Grid, source: Size, rules: &Rules) -> Option<Self> {
        let centred = |lattice: Lattice, len| Lattice::centred(lattice.pitch, len);
        let [across, down] = match (seen.detail, seen.lattices) {
            (Detail::Drifting, [across, down]) => {
                [centred(across, source.0), centred(down, source.1)]
            }
            (_, lattices) => lattices,
        };
        let ((left, columns), (top, rows)) = (across.cells(source.0), down.cells(source.1));
        let cells = (columns, rows);
        let most = MOST_ART_PIXELS << u8::from(rules.is_for_video);
        let max_pixels = rules.max_pixels.max(area(rules.smooth_size(source))).min(most);
        let is_tiles = seen.detail != Detail::None && columns.max(rows) < FEWEST_CELLS_WITH_DETAIL;
        if is_tiles || area(cells) > max_pixels.min(MOST_ART_PIXELS) {
            return None;
        }
        let can_average = across.is_whole() && down.is_whole();
        // A point must stay clear of a border that rounding has moved.
        let finest = (seen.pitch() / if can_average { 1.0 } else { 1.3 }) as u32;
        let wanted = match seen.detail {
            Detail::None => 1,
            _ => (visible_multiple(cells) << u8::from(rules.is_for_video)).min(finest),
        };
        let fits = |times: &u32| area(cells) * u64::from(times * times) <= max_pixels;
        let multiple = (1..=wanted).rfind(fits).unwrap_or(1);

        // Two points stay clear of a cell's borders only if they are over a pixel apart.
        let has_room = seen.pitch() / f64::from(multiple) >= 2.4;
        let kernel = match (rules.filter, seen.detail) {
            (Some(Filter::Nearest), _) | (None, Detail::Drifting) => Kernel::Points(1),
            (Some(_), Detail::Drifting) => Kernel::Areas(1),
            _ if can_average => Kernel::Areas(1),
            (_, Detail::Fine) if has_room => Kernel::Points(2),
            _ => Kernel::Points(1),
        };
        let axis = |start, count: u32, lattice: Lattice| Axis {
            start,
            length: f64::from(count) * lattice.pitch,
            to: count * multiple,
            kernel,
        };
        let stretched = |count: u32, by: f64| match by > SQUARE_ENOUGH {
            true => (f64::from(count) * by).round() as u32,
            false => count,
        };
        let ratio = across.pitch / down.pitch;
        let art = Art {
            size: (stretched(columns, ratio), stretched(rows, ratio.recip())),
            multiple,
            is_enlarged: seen.is_enlarged(),
            filter: if kernel == Kernel::Points(1) { Filter::Nearest } else { Filter::Smooth },
        };
        Some(Self {
            axes: [axis(left, columns, across), axis(top, rows, down)],
            origin: rules.origin(source, Some(art)),
            has_fine_detail: seen.detail != Detail::None,
        })
    }
}
