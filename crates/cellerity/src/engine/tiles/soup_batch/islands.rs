//! Listing the ash of a soup that has settled.

use super::flood::take_clump;
use super::region::Region;
use crate::base::bits;
use crate::cells::list::{Cell, Clumps};
use crate::engine::squares::{SIDE, Square, unspoiled};
use crate::engine::tiles::HALO;
use crate::engine::tiles::mesh::{CORE_ROWS, Id, Mesh, lines};
use crate::engine::tiles::pass::Rules;

/// The lists are kept only for their memory.
#[derive(Default)]
pub(super) struct IslandFinder {
    /// See [`Settled::islands`](super::Settled::islands).
    pub(super) islands: Clumps,
    /// The windows in each phase.
    phases: [Vec<Square>; HALO],
    island: Vec<Cell>,
    /// The cells of the islands that are in more than one tile.
    pieces: Vec<Cell>,
}

impl IslandFinder {
    /// Fills `islands` from tiles that are asleep.
    #[inline(always)]
    pub(super) fn take(&mut self, tiles: &[Id], mesh: &Mesh, rules: &Rules) {
        self.phases[0].resize(tiles.len(), Square::default());
        rules.read(mesh, tiles, &mut self.phases[0]);
        for phase in 1..HALO {
            let (earlier, later) = self.phases.split_at_mut(phase);
            later[0].clone_from(&earlier[phase - 1]);
            rules.stepper.step(&mut later[0], (phase - 1) % 2, 1);
        }

        self.islands.clear();
        self.pieces.clear();
        for (index, &id) in tiles.iter().enumerate() {
            self.add_tile(index, Region::corner(mesh.place(id), rules.mirrors));
        }
        self.pieces.sort_unstable();
        self.islands.part(&self.pieces, [1; 2]);
    }

    /// One ring round the core is still right in the last phase. It shows which islands go on.
    #[inline(always)]
    fn add_tile(&mut self, index: usize, corner: [i64; 2]) {
        const RING: usize = HALO - 1;
        let phases = self.phases.each_ref().map(|windows| &windows[index].0);
        let mut envelope = Square::default();
        for (x, column) in envelope.0.iter_mut().enumerate() {
            let rows = if (RING..SIDE - RING).contains(&x) { unspoiled(RING) } else { 0 };
            *column = (phases[0][x] | phases[1][x] | phases[2][x] | phases[3][x]) & rows;
        }
        let first = Cell::new(corner.map(|at| at - HALO as i64), 0);
        while let Some(island) = take_clump::<1>(&mut envelope) {
            let [columns, rows] = lines(&island.0);
            self.island.clear();
            for x in bits::ones((columns & CORE_ROWS).into()) {
                for y in bits::ones((island.0[x] & CORE_ROWS).into()) {
                    let state =
                        (0..HALO).map(|time| (phases[time][x] >> y & 1) << time).sum::<u32>();
                    self.island.push(first.moved([x as i64, y as i64]).with_state(state as u8));
                }
            }
            match (columns | rows) & !CORE_ROWS {
                0 => self.islands.push(&self.island),
                _ => self.pieces.extend_from_slice(&self.island),
            }
        }
    }
}
