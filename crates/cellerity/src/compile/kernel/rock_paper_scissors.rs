//! State `s` becomes `s + 1` (mod 3) if one of its four neighbours is in that state.

use super::Kernel;
use crate::simd::Vector;

#[derive(Clone, Copy)]
pub(crate) struct RockPaperScissors;

type States<V> = [V; 2];

impl Kernel<2> for RockPaperScissors {
    /// No cell is ever in state 3, so it takes nothing.
    const OUTSIDE: u8 = 3;

    type Column<V: Vector> = [States<V>; 3];
    type Scratch<V: Vector> = ();

    #[inline(always)]
    fn scratch<V: Vector>() {}

    #[inline(always)]
    fn column<V: Vector>(cells: [States<V>; 3]) -> [States<V>; 3] {
        cells
    }

    #[inline(always)]
    fn next<V: Vector>(
        &self,
        [west, left, right, east]: [[States<V>; 3]; 4],
        _: &mut (),
    ) -> [States<V>; 2] {
        [next(west[1], left, right[1]), next(left[1], right, east[1])]
    }
}

#[inline(always)]
fn next<V: Vector>(
    west: States<V>,
    [north, own, south]: [States<V>; 3],
    east: States<V>,
) -> States<V> {
    // 0 -> 1 -> 2 -> 0, low bit first.
    let predator = [!(own[0] | own[1]), own[0]];
    let safe = differs(north, predator)
        & differs(south, predator)
        & differs(west, predator)
        & differs(east, predator);
    [safe.select(own[0], predator[0]), safe.select(own[1], predator[1])]
}

#[inline(always)]
fn differs<V: Vector>(a: States<V>, b: States<V>) -> V {
    (a[0] ^ b[0]) | (a[1] ^ b[1])
}
