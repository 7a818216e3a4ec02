//! Which cells a picture shows, and where they fall in it.
//!
//! A *place* is a position in blocks from the camera's anchor, so that it is small however large the
//! coordinates are. The cells' shape says how places are slanted and stretched.

use std::ops::Range;

use num_bigint::BigInt;

use super::blocks::Tiling;
use super::{CellShape, Renderer};
use crate::base::{Coordinate, Count, Error, Point, Rect, Result};
use crate::rule::Rule;

pub(super) const LONGEST_SIDE: u32 = 16_384;
const USUAL_SIDE: f64 = 1024.0;
const MOST_USUAL_ZOOM: f64 = 20.0;

/// On a larger board, the cells are more likely to be of interest than all of it.
const LARGEST_BOARD_SHOWN: u64 = 4096;

#[derive(Clone)]
pub(super) struct Camera {
    /// The picture's width and height, in pixels.
    pub(super) size: [usize; 2],
    /// A block is 2^`level` cells a side.
    pub(super) level: usize,
    /// The pixels to a block's side: over a half, and unless blocks are cells, at most 1.
    pub(super) scale: f64,
    pub(super) shape: CellShape,
    /// Whether the anchor is an odd number of steps from the topology's corner.
    is_odd: bool,
    pub(super) has_grid: bool,
    /// What is beyond it is not shown, though the picture has room.
    window: Option<Rect>,
    anchor: Point,
    /// The pixel position of the anchor: whole numbers, so that the edges of cells are sharp.
    origin: [f64; 2],
}

impl Camera {
    /// It shows the window, or else a small board, or else the box that `cells` gives, with a margin.
    pub(super) fn new(
        renderer: &Renderer,
        rule: &Rule,
        cells: impl FnOnce() -> Result<Option<Rect>>,
    ) -> Result<Self> {
        let (board, shape) = (rule.topology().area(), CellShape::of(rule));
        let is_shown = |board: &Rect| {
            rule.is_cyclic() || *(&board.width).max(&board.height) <= LARGEST_BOARD_SHOWN
        };
        let area = match renderer.window.clone().or(board.clone().filter(is_shown)) {
            Some(area) => area,
            None => cells()?.unwrap_or_else(|| Rect::new(-2, -2, 4, 4)),
        };
        let has_margin = renderer.window.is_none() && board.as_ref() != Some(&area);
        let sides = [&area.width.0, &area.height.0];
        // A unit of 2^`unit` cells keeps the sides within a float's range.
        let unit = sides[0].max(sides[1]).bits().saturating_sub(52) as usize;
        let extent = extent(sides.map(|side| Count(side >> unit).to_f64()), has_margin, shape);
        let asked = renderer.size.map(|size| size.map(|side| side as usize));
        let (level, scale) = match renderer.zoom {
            Some(zoom) => in_blocks(zoom, 0),
            None => in_blocks(fitting_zoom(extent, asked), unit),
        };
        let pixels_a_unit = scale * (unit as f64 - level as f64).exp2();
        let size = asked.map_or_else(|| size_for(extent.map(|side| side * pixels_a_unit)), Ok)?;

        // The anchor is near the middle, a whole number of blocks from the subject's corner.
        let blocks = sides.map(|side| side >> (level + 1));
        let [x, y] = [(&area.x, &blocks[0]), (&area.y, &blocks[1])]
            .map(|(start, blocks)| Coordinate(&start.0 + BigInt::from(blocks << level)));
        let middle = [0, 1].map(|axis| {
            Count((sides[axis] - (&blocks[axis] << (level + 1))) << 16 >> (level + 1)).to_f64()
                / 65_536.0
        });
        let has_grid = scale >= 3.0 && renderer.grid.unwrap_or(scale >= 6.0 && !rule.is_cyclic());
        let (anchor, origin) = (Point { x, y }, [0.0; 2]);
        let [odd_column, odd_row] = rule.topology().parities(&anchor);
        let is_odd = odd_column != odd_row;
        let window = renderer.window.clone().filter(|_| !renderer.follows);
        let mut camera =
            Camera { size, level, scale, shape, is_odd, has_grid, window, anchor, origin };
        let middle = camera.pixel_of(middle);
        camera.origin = [0, 1].map(|axis| (size[axis] as f64 / 2.0 - middle[axis] - 0.5).ceil());
        Ok(camera)
    }

    /// A camera that looks so many cells, and such a fraction of a cell, further right and down.
    pub(super) fn moved(&self, cells: &[BigInt; 2], fraction: [f64; 2]) -> Self {
        let [x, y] = [0, 1].map(|axis| Coordinate(self.anchor.axes()[axis] + &cells[axis]));
        let fraction = if self.level == 0 { fraction } else { [0.0; 2] };
        let origin = self.pixel_of(fraction.map(|part| -part)).map(f64::round);
        let is_odd = self.is_odd ^ cells[0].bit(0) ^ cells[1].bit(0);
        Camera { anchor: Point { x, y }, is_odd, origin, ..self.clone() }
    }

    /// Whether the cell at this place, if it is a triangle, points down.
    #[inline]
    pub(super) fn points_down(&self, [x, y]: [i64; 2]) -> bool {
        (x + y) & 1 == i64::from(self.is_odd)
    }

    pub(super) fn pixel_of(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x, y] = [x - y * self.shape.shear(), y * self.shape.row_height()];
        [self.origin[0] + x * self.scale, self.origin[1] + y * self.scale]
    }

    #[inline]
    pub(super) fn place_of(&self, pixel: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| (pixel[axis] - self.origin[axis]) / self.scale);
        let row = y / self.shape.row_height();
        [x + row * self.shape.shear(), row]
    }

    /// The blocks under these rows of pixels and two more all round, and the place of the first.
    pub(super) fn tiling_under(&self, rows: Range<usize>) -> (Tiling, [i64; 2]) {
        let first = self.place_of([0.0, rows.start as f64]).map(|at| at.floor() as i64 - 2);
        let end =
            self.place_of([self.size[0] as f64, rows.end as f64]).map(|at| at.ceil() as i64 + 2);
        let [x, y] = [0, 1].map(|axis| {
            Coordinate(self.anchor.axes()[axis] + (BigInt::from(first[axis]) << self.level))
        });
        let [columns, rows] = [0, 1].map(|axis| (end[axis] - first[axis]) as usize);
        (Tiling { corner: Point { x, y }, level: self.level, columns, rows }, first)
    }

    /// Along each axis, the places of the blocks that have some of both the rule's board and the window.
    pub(super) fn shown(&self, rule: &Rule) -> [Range<i64>; 2] {
        const FAR: i64 = 1 << 40;
        let (corner, sides) = (rule.topology().corner(), rule.topology().sides());
        [0, 1].map(|axis| {
            let place = |cell: BigInt| {
                let exact = (cell - self.anchor.axes()[axis]) >> self.level;
                exact.clamp((-FAR).into(), FAR.into()).try_into().unwrap_or(FAR)
            };
            // A cyclic rule's block is its first cell, which has to be there.
            let rounding =
                (BigInt::from(rule.is_cyclic()) << self.level) - u8::from(rule.is_cyclic());
            let board = sides[axis].map(|side| (corner.axes()[axis], BigInt::from(side)));
            let window = self.window.as_ref().map(|Rect { x, y, width, height }| {
                (&[x, y][axis].0, [width, height][axis].0.clone().into())
            });
            board.into_iter().chain(window).fold(-FAR..FAR, |shown, (start, side)| {
                shown.start.max(place(start + &rounding))
                    ..shown.end.min(place(start + side - 1) + 1)
            })
        })
    }
}

/// The width and height that so many columns and rows take up, in columns, with any margin.
fn extent([width, height]: [f64; 2], has_margin: bool, shape: CellShape) -> [f64; 2] {
    let sides = shape.extent([width, height]);
    let margin = if has_margin { (width.max(height) / 32.0).floor().max(2.0) } else { 0.0 };
    sides.map(|side| side + 2.0 * margin)
}

/// A whole number if cells are visible, so that they are all of one size.
fn fitting_zoom(extent: [f64; 2], size: Option<[usize; 2]>) -> f64 {
    let [width, height] = size.map_or([USUAL_SIDE; 2], |size| size.map(|side| side as f64));
    match ((width / extent[0]).min(height / extent[1]), size) {
        (zoom @ 1.0.., Some(_)) => zoom.floor(),
        (zoom @ 1.0.., None) => zoom.floor().min(MOST_USUAL_ZOOM),
        (zoom, Some(_)) => zoom,
        (zoom, None) => zoom.log2().floor().exp2(),
    }
}

/// The level and the scale for so many pixels to 2^`unit` cells.
fn in_blocks(zoom: f64, unit: usize) -> (usize, f64) {
    let levels = (-zoom.log2()).floor().max(0.0);
    (unit + levels as usize, zoom * levels.exp2())
}

fn size_for(pixels: [f64; 2]) -> Result<[usize; 2]> {
    if pixels.iter().any(|&side| side > LONGEST_SIDE.into()) {
        return Err(Error::Invalid(format!(
            "at that zoom the picture would be over {LONGEST_SIDE} pixels a side; \
             zoom out, or give it a size or a smaller window"
        )));
    }
    // A zoom such as 0.1 is a little over its true value.
    Ok(pixels.map(|side| ((side - 1e-9).ceil() as usize).max(1)))
}
