//! Skipping ahead once all tiles sleep, or the whole pattern repeats, in place or somewhere else.

use super::engine::Tiles;
use super::mesh::{Mesh, NO_BOX, extend_box, population};
use super::{CORE, HALO};
use crate::base::{Bounds, Edges, Point, Rect, Result};
use crate::cells::{CellSource, Pattern};
use crate::engine::Run;
use crate::engine::cycle::{Cycle, CycleSearch, INTERVAL, digest_of};
use crate::simd::{Job, Vector};

impl Tiles {
    pub(super) fn steps_to_next_look(&mut self) -> u64 {
        /// A look counts every tile's cells, and this many times as many are stepped between two.
        const WORK_A_LOOK: usize = 8;
        if !self.search.is_on(&self.options) {
            return u64::MAX;
        }
        if self.search.since_look == 0 {
            // It never shrinks, so it is steady once the cells repeat.
            let steps = HALO * WORK_A_LOOK * self.mesh.len() / self.mesh.awake().max(16);
            let wanted = INTERVAL * (steps as u64).div_ceil(INTERVAL).next_power_of_two();
            self.interval = self.interval.max(wanted);
        }
        self.interval - self.search.since_look
    }

    /// To be called after each `steps` generations, which are at most `steps_to_next_look`.
    pub(super) fn look_for_cycle(&mut self, steps: u64) {
        if !self.search.is_on(&self.options) {
            return;
        } else if self.mesh.awake() == 0 {
            self.search.found = Some(Cycle { period: HALO as u64, right: 0, down: 0 });
            return;
        }
        self.search.since_look += steps;
        if self.search.since_look < self.interval {
            return;
        }
        // The cores are those of the last pass, and the lag is the same at every look.
        let (bits, area) = self.rules.stepper.cpu.run(Measure(&self.mesh));
        let area = Rect::between(&self.origin, area[0], area[1]).unwrap_or_default();
        let sample = [area.width.at_most(u64::MAX), area.height.at_most(u64::MAX), bits];
        let search = std::mem::take(&mut self.search);
        let rest = || Some(digest_of(&self.pattern(None).ok()?.translated(-&area.x, -&area.y)));
        self.search =
            search.look((area.corner(), self.period), [&sample[..]].into_iter(), Some(rest));
    }

    pub(super) fn skip_cycles(&mut self, run: &mut Run) -> Result<()> {
        let Some(cycle) = self.search.found else { return Ok(()) };
        let mut periods = run.periods_left(cycle.period);
        match self.topology.bounds() {
            _ if (cycle.right, cycle.down) == (0, 0) => {}
            None => self.origin = cycle.moved(&self.origin, &periods),
            Some(bounds) => {
                // It holds only until an edge is met, so it is not kept for a later call.
                let is_closed = bounds.edges == Edges::Closed;
                if is_closed {
                    self.search = CycleSearch::default();
                }
                if periods == 0 {
                    return Ok(());
                }
                let pattern = self.pattern(None)?;
                if is_closed {
                    periods = periods.min(periods_clear_of_edges(&pattern, cycle, bounds).into());
                }
                self.load(&pattern.wrapped(cycle.moved(&Point::default(), &periods), bounds))?;
            }
        }
        run.skip(periods, cycle.period);
        Ok(())
    }
}

/// The bits that are set in the cores, and the first and last cell of their box.
struct Measure<'a>(&'a Mesh);

/// A job only so that its loops are compiled for the widest vectors.
impl Job for Measure<'_> {
    type Output = (u64, [[i64; 2]; 2]);

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let (Measure(mesh), mut bits, mut area) = (self, 0, NO_BOX);
        for plane in 0..mesh.planes() {
            for id in mesh.tiles() {
                let (core, place) = (mesh.core(id, plane), mesh.place(id));
                let count = population(core);
                bits += u64::from(count);
                let is_within = |axis: usize| {
                    let start = place[axis] * CORE as i64;
                    area[0][axis] <= start && start + CORE as i64 <= area[1][axis]
                };
                if !(is_within(0) & is_within(1)) & (count > 0) {
                    extend_box(&mut area, place, core);
                }
            }
        }
        (bits, area)
    }
}

/// A cycle that moves holds only where no edge is within its reach, as it was found and after.
fn periods_clear_of_edges(pattern: &Pattern, cycle: Cycle, bounds: Bounds) -> u64 {
    let Some(area) = pattern.bounding_box() else { return 0 };
    let ((left, top), (width, height)) = (area.corner().offset_from(&bounds.corner()), area.size());
    let reach = 2 * cycle.period as i64;
    let along = |start: i64, length: usize, side: usize, shift: i64| {
        let [before, after] = [start - reach, (side - length) as i64 - start - reach];
        let room = if shift < 0 { before } else { after };
        if before.min(after) < 0 {
            0
        } else {
            (room as u64).checked_div(shift.unsigned_abs()).unwrap_or(u64::MAX)
        }
    };
    along(left, width, bounds.width, cycle.right).min(along(top, height, bounds.height, cycle.down))
}
