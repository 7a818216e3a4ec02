//! Reading cells, wherever they are held.

use super::list::Cell;
use super::rows::RowSink;
use super::{Grid, Pattern, RowBuilder};
use crate::base::{Count, Point, Rect, Result};

/// How cells are held, which decides the quickest way to read them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Every cell has its place, so [`CellSource::read`] is quick.
    Board,
    /// Only the occupied parts are held, and [`CellSource::send_rows`] skips the others.
    Rows,
    /// A part can take as long as the whole, so ask once for the [`CellSource::pattern`].
    Tree,
}

/// Cells that can be looked at. An implementation writes the one way to read that its [`Storage`]
/// names, and the others follow from it.
pub(crate) trait CellSource: Send + Sync {
    fn storage(&self) -> Storage;

    /// The number of cells in state 1, in state 2, and so on, at least to the highest that occurs.
    fn state_counts(&self) -> Vec<Count>;

    fn bounding_box(&self) -> Option<Rect>;

    /// Copies the cells from `corner` on into `window`, which is in state 0 and has their planes.
    fn read(&self, corner: &Point, window: &mut Grid) -> Result<()> {
        self.send_rows(&Rect::at(corner.clone(), window.width(), window.height()), window)
    }

    /// Sends the cells of `area`, counted from its corner.
    fn send_rows(&self, area: &Rect, sink: &mut dyn RowSink) -> Result<()> {
        if self.storage() == Storage::Tree {
            return CellSource::send_rows(&self.pattern_round(area)?, area, sink);
        }
        for_each_strip(area, |corner, window| {
            self.read(corner, window)?;
            window.send_rows(corner.offset_from(&area.corner()).1 as u64, sink)
        })
    }

    /// All the cells, unless that would take more than `room` bytes. A tree keeps room for it itself.
    fn pattern(&self, room: Option<u64>) -> Result<Pattern> {
        self.bounding_box().map_or(Ok(Pattern::default()), |area| self.pattern_in(&area, room))
    }

    /// A tree that has the cells of `area`, and perhaps any of the others.
    fn pattern_round(&self, _area: &Rect) -> Result<Pattern> {
        self.pattern(None)
    }

    /// The cells of `area`, by way of their rows.
    fn pattern_in(&self, area: &Rect, room: Option<u64>) -> Result<Pattern> {
        let mut rows = RowBuilder::within(room);
        self.send_rows(area, &mut rows)?;
        rows.finish(area.corner())
    }

    /// The state of one cell of a rule with so many `planes`.
    fn cell(&self, at: &Point, planes: usize) -> Result<u8> {
        let mut window = Grid::with_planes(1, 1, planes)?;
        self.read(at, &mut window).map(|()| window.get(0, 0))
    }

    /// What [`list::of`](super::list::of) gives, if there is a quicker way to it than through a pattern.
    fn quick_list(&self) -> Option<Vec<Cell>> {
        None
    }
}

impl CellSource for Pattern {
    fn storage(&self) -> Storage {
        Storage::Tree
    }

    fn state_counts(&self) -> Vec<Count> {
        self.state_counts().to_vec()
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.bounding_box()
    }

    fn pattern(&self, _: Option<u64>) -> Result<Pattern> {
        Ok(self.clone())
    }

    fn send_rows(&self, area: &Rect, sink: &mut dyn RowSink) -> Result<()> {
        let is_whole = self.bounding_box().is_none_or(|cells| area.union(&cells) == *area);
        let cells = if is_whole { self } else { &self.cropped(area) };
        cells.send_rows(&area.corner(), sink)
    }
}

/// Cuts `area` into strips, from the top down, and gives `visit` each one's corner and a window of
/// its size in state 0.
pub(crate) fn for_each_strip(
    area: &Rect,
    mut visit: impl FnMut(&Point, &mut Grid) -> Result<()>,
) -> Result<()> {
    let (width, height) = area.size();
    let (mut window, rows) = (Grid::blank(width, 0), strip_rows(width));
    (0..height).step_by(rows).try_for_each(|top| {
        window.reset(rows.min(height - top));
        visit(&area.corner().moved(0, top as i64), &mut window)
    })
}

/// The rows in about a megabyte a plane.
pub(crate) fn strip_rows(width: usize) -> usize {
    ((8 << 20) / width.max(64)).max(1)
}
