//! Giving each pixel of a picture its shade.

use std::ops::Range;

use super::CellShape;
use super::blocks::{Block, Sampler};
use super::camera::Camera;
use super::palette::Palette;
use crate::base::{Result, Watch, check_cancelled};
use crate::platform::memory;
use crate::universe::Universe;

/// The rows of pixels in a band: few enough that its blocks take little memory beside the pixels.
pub(super) const ROWS_AT_ONCE: usize = 256;

/// The least pixels to a column at which hexagons and triangles are drawn. A smaller one could fall
/// between the pixels' middles.
const LEAST_POLYGON: f64 = 1.5;

/// The shades in reading order.
pub(super) fn paint(
    universe: &Universe,
    camera: &Camera,
    palette: &Palette,
    watch: Watch<f64>,
) -> Result<Vec<u8>> {
    let [width, height] = camera.size;
    memory::check((width * height) as u128, None)?;
    let mut shades = vec![0; width * height];
    let shade_of = palette.shading.of_blocks(camera.level);
    for_each_band(universe, camera, watch, |band, rows| {
        let pixels = &mut shades[rows.start * width..rows.end * width];
        Painter { camera, palette, band }.fill(pixels, rows, &shade_of);
        Ok(())
    })?;
    Ok(shades)
}

/// The blocks under some rows of pixels.
pub(super) struct Band {
    blocks: Vec<Block>,
    /// The places that it has.
    pub(super) places: [Range<i64>; 2],
    shown: [Range<i64>; 2],
    is_cyclic: bool,
}

impl Band {
    /// `None` beyond the board or the window.
    #[inline]
    pub(super) fn at(&self, [x, y]: [i64; 2]) -> Option<Block> {
        let [columns, rows] = &self.places;
        let index = (y - rows.start) * (columns.end - columns.start) + x - columns.start;
        (self.shown[0].contains(&x) && self.shown[1].contains(&y))
            .then(|| self.blocks[index as usize])
    }
}

/// Gives `visit` each band and its rows of pixels, from the top down. Bands overlap by a few rows of blocks.
pub(super) fn for_each_band(
    universe: &Universe,
    camera: &Camera,
    watch: Watch<f64>,
    mut visit: impl FnMut(&Band, Range<usize>) -> Result<()>,
) -> Result<()> {
    let (rule, height) = (universe.rule(), camera.size[1]);
    let sampler = Sampler::new(universe, camera.level, Some(&camera.tiling_under(0..height).0))?;
    for top in (0..height).step_by(ROWS_AT_ONCE) {
        check_cancelled(watch(top as f64 / height as f64))?;
        let rows = top..height.min(top + ROWS_AT_ONCE);
        let (tiling, [left, top]) = camera.tiling_under(rows.clone());
        let mut blocks = vec![Block::default(); tiling.columns * tiling.rows];
        sampler.for_each(&tiling, |index, block| blocks[index] = block)?;
        let places = [left..left + tiling.columns as i64, top..top + tiling.rows as i64];
        let band = Band { blocks, places, shown: camera.shown(rule), is_cyclic: rule.is_cyclic() };
        visit(&band, rows)?;
    }
    Ok(())
}

/// Paints one band. Each `of_` method gives the shade of the pixel whose middle is at a place.
struct Painter<'a> {
    camera: &'a Camera,
    palette: &'a Palette,
    band: &'a Band,
}

impl Painter<'_> {
    #[inline(never)] // In its caller, the camera would be read again after each pixel is written.
    fn fill(&self, pixels: &mut [u8], rows: Range<usize>, shade_of: impl Fn(Block) -> u8) {
        let camera = self.camera;
        // On a square grid, the cell under a pixel and whether a line is there, along one axis.
        let square_at = |axis: usize, pixel: usize| {
            let place = camera.place_of([pixel as f64 + 0.5; 2])[axis];
            (floor(place), camera.has_grid && (place - floor(place) as f64) * camera.scale < 1.0)
        };
        let columns: Vec<_> = (0..camera.size[0]).map(|x| square_at(0, x)).collect();
        for (y, pixels) in rows.zip(pixels.chunks_mut(columns.len())) {
            let (row, row_has_line) = square_at(1, y);
            for (x, (shade, &(column, has_line))) in pixels.iter_mut().zip(&columns).enumerate() {
                let place = || camera.place_of([x as f64 + 0.5, y as f64 + 0.5]);
                *shade = match camera.shape == CellShape::Square {
                    false if camera.scale >= LEAST_POLYGON => self.of_polygon(place()),
                    true if camera.scale >= 1.0 => match self.band.at([column, row]) {
                        None => self.palette.outside_shade,
                        Some(_) if row_has_line || has_line => self.palette.grid_shade,
                        Some(block) => shade_of(block),
                    },
                    _ => self.of_several(place(), &shade_of),
                };
            }
        }
    }

    fn of_polygon(&self, place: [f64; 2]) -> u8 {
        let (cell, to_edge) = self.cell_at(place);
        let Some(Block { state, .. }) = self.band.at(cell) else {
            return self.palette.outside_shade;
        };
        let pixels_inside = if self.camera.has_grid { to_edge * self.camera.scale } else { 2.0 };
        match pixels_inside {
            ..0.5 if state == 0 || pixels_inside < 0.25 => self.palette.grid_shade,
            // Slanted edges are smoothed.
            _ => self.palette.shading.shade(state, pixels_inside.min(1.0)),
        }
    }

    /// The cell, and how far the place is from its edge. It has one of the four nearest boxes.
    fn cell_at(&self, place: [f64; 2]) -> ([i64; 2], f64) {
        let ([x, y], camera) = (place.map(|at| at - 0.5), self.camera);
        let cells = [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().map(|[right, down]| {
            let cell @ [column, row] = [floor(x) + right, floor(y) + down];
            (
                cell,
                camera.shape.depth([x - column as f64, y - row as f64], camera.points_down(cell)),
            )
        });
        cells.max_by(|one, other| one.1.total_cmp(&other.1)).expect("there are four")
    }

    /// The mean of the blocks that the pixel covers, in the state that has most of it.
    fn of_several(&self, [x, y]: [f64; 2], shade_of: impl Fn(Block) -> u8) -> u8 {
        if self.band.at([x, y].map(floor)).is_none() {
            return self.palette.outside_shade;
        }
        let width = 1.0 / self.camera.scale;
        let height = width / self.camera.shape.row_height();
        let (mut density, mut heaviest) = (0.0, (0.0, 0));
        for (row, row_share) in overlaps(y, height) {
            for (column, column_share) in overlaps(x, width) {
                let block = self.band.at([column, row]).unwrap_or_default();
                let (share, own) = (row_share * column_share, f64::from(block.density));
                density += share * own;
                let weight = if self.band.is_cyclic { share } else { share * own };
                if weight > heaviest.0 {
                    heaviest = (weight, block.state);
                }
            }
        }
        shade_of(Block { density: density as f32, state: heaviest.1 })
    }
}

/// Quicker than [`f64::floor`] on a processor that is not known to have an instruction for it.
#[inline]
fn floor(value: f64) -> i64 {
    value as i64 - i64::from(value < value as i64 as f64)
}

/// Each block that a stretch covers, with its share of the stretch.
fn overlaps(middle: f64, length: f64) -> impl Iterator<Item = (i64, f64)> {
    // Rounding must not light a neighbour of a pixel that ends where a block does.
    const SLIVER: f64 = 1e-6;
    let (start, end) = (middle - length / 2.0, middle + length / 2.0);
    (floor(start + SLIVER)..=floor(end - SLIVER))
        .map(move |block| (block, (end.min(block as f64 + 1.0) - start.max(block as f64)) / length))
}
