//! Tiles by a mirror, whose halos show their own cells. There are no tiles beyond it.
//!
//! A mirror across x runs along the left of the tiles in column 0. One across y runs along the top of those whose
//! row is a multiple of 2^[`ROW_SPACING`], so that one mesh can hold many soups.

use super::HALO;
use super::mesh::{Id, Mesh, Neighbours, Place};
use crate::cells::Mirrors;
use crate::engine::squares::Square;

/// Soups are 2 to this power rows of tiles apart, which is further than one could spread.
pub(super) const ROW_SPACING: u32 = 32;

/// Whether the tile is in the first column, and in a first row.
#[inline(always)]
fn is_first([column, row]: Place) -> [bool; 2] {
    [column == 0, row.trailing_zeros() >= ROW_SPACING]
}

/// Fills the halos that lie beyond a mirror. They must be empty.
#[inline(always)]
pub(super) fn reflect(
    Mirrors([across, down]): Mirrors,
    mesh: &Mesh,
    tiles: &[Id],
    windows: &mut [Square],
) {
    // Which tiles are by a mirror cannot be predicted, so that is a mask and not a branch.
    let mask = |id: Id, axis: usize| u32::from(is_first(mesh.place(id))[axis]).wrapping_neg();
    if let Some(offset) = down {
        const { assert!(HALO == 4, "four rows are reversed") };
        let first = HALO as u32 + 1 - offset as u32;
        for (&id, window) in tiles.iter().zip(&mut *windows) {
            let mask = mask(id, 1);
            for column in &mut window.0 {
                let rows = *column >> first & mask;
                *column |= (rows & 1) << 3 | (rows & 2) << 1 | (rows & 4) >> 1 | (rows & 8) >> 3;
            }
        }
    }
    if let Some(offset) = across {
        let last = 2 * HALO - usize::from(offset == 1);
        for (&id, window) in tiles.iter().zip(windows) {
            let mask = mask(id, 0);
            let images: [u32; HALO] = std::array::from_fn(|x| window.0[last - x] & mask);
            window.0.iter_mut().zip(images).for_each(|(column, image)| *column |= image);
        }
    }
}

/// The neighbours of a tile that are not beyond a mirror.
#[inline(always)]
pub(super) fn not_beyond(Mirrors([across, down]): Mirrors, place: Place) -> Neighbours {
    const WEST: Neighbours = 0b001_001_001;
    const NORTH: Neighbours = 0b000_000_111;
    let [is_left, is_top] = is_first(place);
    !((WEST * u16::from(is_left & across.is_some())) | (NORTH * u16::from(is_top & down.is_some())))
}
