//! Taking a square of cells apart, a whole vector at a time.

use crate::engine::squares::{SIDE, Square};
use crate::engine::tiles::HALO;
use crate::engine::tiles::mesh::{CORE_ROWS, any_of};

/// Removes a cell of the core from the window, and with it all that are linked to it by steps of at
/// most `GAP` columns and rows.
#[inline(always)]
pub(super) fn take_clump<const GAP: usize>(window: &mut Square) -> Option<Square> {
    let mut columns = 0;
    for (x, &cells) in window.0.iter().enumerate() {
        columns |= u32::from(cells & CORE_ROWS != 0) << x;
    }
    // The core has the same columns as rows.
    let x = std::num::NonZero::new(columns & CORE_ROWS)?.trailing_zeros() as usize;
    let mut clump = Square::default();
    clump.0[x] = 1 << (window.0[x] & CORE_ROWS).trailing_zeros();
    loop {
        let mut spread = [0; SIDE + HALO];
        for (spread, column) in spread[GAP..].iter_mut().zip(clump.0) {
            *spread = column | column << 1 | column >> 1 | column << GAP | column >> GAP;
        }
        let mut gained = 0;
        for x in 0..SIDE {
            let taken = window.0[x] & any_of(&spread[x..x + 2 * GAP + 1]);
            (clump.0[x], window.0[x], gained) =
                (clump.0[x] | taken, window.0[x] ^ taken, gained | taken);
        }
        if gained == 0 {
            return Some(clump);
        }
    }
}
