//! A viewer's picture: a byte for each block of cells.

use super::blocks::{Sampler, Tiling};
use super::palette::Shading;
use crate::base::{Rect, Result, ensure};
use crate::platform::memory;
use crate::universe::Universe;

/// A `Count` has no more bits than this.
const HIGHEST_LEVEL: u32 = 1 << 20;

/// What [`Universe::raster`] gives: a shade for each of some square blocks of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Raster {
    /// The cells that the blocks cover.
    pub area: Rect,
    /// A block is 2^`level` cells a side.
    pub level: u32,
    /// The blocks in a row.
    pub columns: usize,
    /// The rows of blocks.
    pub rows: usize,
    /// In reading order, indices into [`Palette::shades`](crate::Palette::shades). They tell each
    /// block's commonest state and its density, or under a cyclic rule its first cell's state.
    /// They are the same for either theme. Shade 0 is state 0.
    pub shades: Vec<u8>,
}

impl Universe {
    /// The cells of `area` in blocks of 2^`level` a side, for a viewer; `None` if the area and the
    /// cells' bounding box do not meet.
    ///
    /// The raster covers only what those two share. Its blocks lie wherever is quickest for the engine,
    /// so it can reach up to a block further.
    ///
    /// ```
    /// use cellerity::{Options, Palette, Rect, Theme, Universe};
    ///
    /// let universe = Universe::read("obo!".as_bytes(), None, &Options::default())?;
    /// let raster = universe.raster(&Rect::new(-50, -50, 100, 100), 0)?.expect("they meet");
    /// assert_eq!(raster.area, Rect::new(0, 0, 3, 1));
    /// let palette = Palette::new(universe.rule(), Theme::Dark);
    /// assert_eq!(palette.shades()[usize::from(raster.shades[2])], palette.color(1));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn raster(&self, area: &Rect, level: u32) -> Result<Option<Raster>> {
        ensure!(level <= HIGHEST_LEVEL, "a level can be at most {HIGHEST_LEVEL}");
        let sampler = Sampler::new(self, level as usize, None)?;
        let Some(shown) = sampler.bounding_box().and_then(|cells| cells.intersection(area)) else {
            return Ok(None);
        };
        let tiling = Tiling::covering(&shown, &sampler.anchor(), level as usize);
        let Tiling { columns, rows, .. } = tiling;
        memory::check(columns as u128 * rows as u128, None)?;
        let mut shades = vec![0; columns * rows];
        let shade_of = Shading::new(self.rule()).of_blocks(tiling.level);
        sampler.for_each(&tiling, |index, block| shades[index] = shade_of(block))?;
        Ok(Some(Raster { area: tiling.area(), level, columns, rows, shades }))
    }
}
