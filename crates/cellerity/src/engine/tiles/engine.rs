//! Tiles as an [`Engine`]: loading them, running passes, and looking at the cells.

use std::array;

use super::mesh::{Core, Id, Mesh, NO_BOX, NOWHERE, Place, extend_box, list_core, population};
use super::pass::{Pass, Rules, core_of, reached_by};
use super::rim::Rim;
use super::{CORE, HALO};
use crate::base::{Count, EngineKind, Point, Rect, Requirement, Result, Topology};
use crate::cells::list::{self, Cell};
use crate::cells::rows::{self, MAX_EXTENT, MAX_PLANES};
use crate::cells::{CellSource, LeafBuilder, Mirrors, Pattern, Storage, transpose_leaf};
use crate::engine::cycle::CycleSearch;
use crate::engine::squares::{BATCH, Square, Stepper};
use crate::engine::{Engine, Run};
use crate::jobs::Options;
use crate::platform::memory::Budget;
use crate::rule::{Period, Rule};

/// The leaves of a [`Pattern`] along a tile's side.
const LEAVES: usize = CORE / 8;

pub(in crate::engine) struct Tiles {
    pub(super) rules: Rules,
    pub(super) mesh: Mesh,
    /// Where the top left cell of tile (0, 0) is.
    pub(super) origin: Point,
    pub(super) lag: usize,
    pub(super) topology: Topology,
    pub(super) period: Period,
    pub(super) options: Options,
    pub(super) search: CycleSearch,
    /// Between two looks for a cycle.
    pub(super) interval: u64,
    budget: Budget,
    pass: Pass,
}

impl Tiles {
    pub(in crate::engine) fn new(
        pattern: &Pattern,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        let (stepper, topology) = (Stepper::new(rule, options)?, rule.topology());
        let mut tiles = Tiles {
            mesh: Mesh::new(stepper.planes),
            rules: Rules {
                stepper,
                phase: 0,
                rim: topology.bounds().map(Rim::new),
                mirrors: Mirrors::NONE,
            },
            origin: Point::default(),
            lag: 0,
            topology,
            period: rule.stencil()?.period,
            options: options.clone(),
            search: CycleSearch::default(),
            interval: 0,
            budget: Budget::new(options.memory),
            pass: Pass::default(),
        };
        tiles.load(pattern).map(|()| tiles)
    }

    /// What so many tiles take, with the lists and with a pattern that is made from them for saving.
    pub(in crate::engine) fn bytes_for(tiles: f64, planes: usize) -> u128 {
        (tiles * (384 + 576 * planes) as f64) as u128
    }

    pub(super) fn check_memory(&self, tiles: usize) -> Result<()> {
        self.budget.check(Self::bytes_for(tiles as f64, self.rules.stepper.planes))
    }

    /// Takes the place of all cells. If it fails, nothing changes.
    pub(super) fn load(&mut self, pattern: &Pattern) -> Result<()> {
        let (planes, mut mesh) = (self.rules.stepper.planes, Mesh::new(self.rules.stepper.planes));
        let pattern = match (self.topology.bounds(), pattern.bounding_box()) {
            (Some(bounds), _) => pattern.in_tree(&bounds.corner(), 31),
            (_, Some(area)) if area.width > MAX_EXTENT || area.height > MAX_EXTENT => {
                let cause =
                    "tiles cannot hold a pattern over 10^18 cells wide or high; hashlife can";
                return Err(Requirement::SmallExtent.unmet(EngineKind::Tiles, cause));
            }
            _ if pattern.tree().level() > 60 => pattern.in_smallest_tree(),
            _ => pattern.clone(),
        };
        let pattern = self.period.aligned_tree(&pattern, self.topology);
        // A pattern can have far more leaves than could be visited.
        let leaves: f64 = pattern.tree().occurrences::<f64>(3).iter().sum();
        self.budget.check(Self::bytes_for(leaves / (LEAVES * LEAVES) as f64, planes))?;

        let mut recent = ([-1; 2], NOWHERE);
        pattern.tree().try_for_each_leaf(|column, row, leaf| {
            let place = [column, row].map(|at| (at / LEAVES as u64) as i64);
            if recent.0 != place {
                self.check_memory(mesh.len())?;
                recent = (place, mesh.wake_at(place));
            }
            let [left, top] = [column, row].map(|at| 8 * (at % LEAVES as u64) as usize);
            for (plane, &word) in leaf[..planes].iter().enumerate() {
                let columns = &mut mesh.core_mut(recent.1, plane)[left..left + 8];
                for (column, cells) in columns.iter_mut().zip(transpose_leaf(word).to_le_bytes()) {
                    *column |= u32::from(cells) << (HALO + top);
                }
            }
            Ok(())
        })?;
        for id in mesh.tiles().collect::<Vec<_>>() {
            self.check_memory(mesh.len())?;
            let reached = (0..planes).fold(0, |all, plane| all | reached_by(mesh.core(id, plane)));
            self.rules.wake_round(&mut mesh, id, reached);
        }
        (self.mesh, self.origin, self.lag) = (mesh, pattern.corner().clone(), 0);
        Ok(())
    }

    /// Takes up to `limit` generations, in some milliseconds at most. Returns how many.
    fn advance_by_passes(&mut self, limit: u64) -> Result<u64> {
        const TILES_A_REPORT: usize = 1 << 14;
        const PASS_OVERHEAD: usize = 16;
        let (mut taken, mut work) = (0, 0);
        while taken < limit && work < TILES_A_REPORT {
            let steps = (limit - taken).min((HALO - self.lag) as u64);
            if self.lag + steps as usize == HALO {
                match self.check_memory(self.mesh.len()) {
                    Err(error) if taken == 0 => return Err(error),
                    Err(_) => break,
                    Ok(()) => work += self.mesh.awake() + PASS_OVERHEAD,
                }
                self.pass.run(&self.rules, &mut self.mesh, || self.options.thread_limit());
                self.pass.sweep_if_due(&self.rules, &mut self.mesh);
            }
            (self.lag, taken) = ((self.lag + steps as usize) % HALO, taken + steps);
        }
        Ok(taken)
    }

    /// Gives `visit` each of `tiles` and its planes, with the lag applied.
    pub(super) fn for_each_core(
        &self,
        tiles: impl IntoIterator<Item = Id>,
        mut visit: impl FnMut(Id, &[Core]),
    ) {
        let (planes, mut tiles) = (self.rules.stepper.planes, tiles.into_iter());
        let (mut windows, mut cores) =
            (vec![Square::default(); BATCH * planes], vec![Core::default(); planes]);
        let mut batch = Vec::with_capacity(BATCH);
        loop {
            batch.clear();
            batch.extend(tiles.by_ref().take(BATCH));
            if batch.is_empty() {
                return;
            } else if self.lag > 0 {
                self.rules.step(&self.mesh, &batch, self.lag, &mut windows);
            }
            for (&id, windows) in batch.iter().zip(windows.chunks(planes)) {
                for (plane, core) in cores.iter_mut().enumerate() {
                    *core = if self.lag > 0 {
                        core_of(&windows[plane])
                    } else {
                        *self.mesh.core(id, plane)
                    };
                }
                visit(id, &cores);
            }
        }
    }

    fn pattern_of(&self, tiles: impl Iterator<Item = Id>) -> Result<Pattern> {
        let mut tiles: Vec<_> = tiles.map(|id| (self.mesh.place(id), id)).collect();
        tiles.sort_unstable_by_key(|&([column, row], _)| (row, column));
        // Rounded down to eight tiles, so that the leaves keep their larger squares.
        let least = |axis: usize| tiles.iter().map(|tile| tile.0[axis]).min().unwrap_or(0) & !7;
        let (left, top, planes) = (least(0), least(1), self.rules.stepper.planes);

        let (mut builder, mut band) = (LeafBuilder::default(), Vec::new());
        for tiles in tiles.chunk_by(|one, other| one.0[1] == other.0[1]) {
            band.clear();
            self.for_each_core(tiles.iter().map(|tile| tile.1), |_, cores| {
                band.extend_from_slice(cores)
            });
            for y in 0..LEAVES {
                for (&([column, row], _), cores) in tiles.iter().zip(band.chunks(planes)) {
                    for x in 0..LEAVES {
                        let mut leaf = [0; MAX_PLANES];
                        for (word, core) in leaf.iter_mut().zip(cores) {
                            let bytes =
                                array::from_fn(|at| (core[8 * x + at] >> (HALO + 8 * y)) as u8);
                            *word = transpose_leaf(u64::from_le_bytes(bytes));
                        }
                        let position = |tile: i64, leaf| tile as u64 * LEAVES as u64 + leaf as u64;
                        builder.push(
                            position(column - left, x),
                            position(row - top, y),
                            &leaf[..planes],
                        )?;
                    }
                }
            }
        }
        builder.finish(self.origin.moved(left * CORE as i64, top * CORE as i64))
    }
}

impl CellSource for Tiles {
    fn storage(&self) -> Storage {
        Storage::Tree
    }

    fn state_counts(&self) -> Vec<Count> {
        let mut counts = vec![0; 1 << self.rules.stepper.planes];
        self.for_each_core(self.mesh.tiles(), |_, cores| {
            if let [core] = cores {
                counts[1] += u64::from(population(core));
                return;
            }
            for x in 0..CORE {
                let column: [u64; MAX_PLANES] =
                    array::from_fn(|plane| cores.get(plane).map_or(0, |core| core[x].into()));
                rows::count_states(&column[..cores.len()], &mut counts);
            }
        });
        counts.into_iter().skip(1).map(Count::from).collect()
    }

    fn bounding_box(&self) -> Option<Rect> {
        let mut area = NO_BOX;
        self.for_each_core(self.mesh.tiles(), |id, cores| {
            cores.iter().for_each(|core| extend_box(&mut area, self.mesh.place(id), core));
        });
        Rect::between(&self.origin, area[0], area[1])
    }

    fn pattern(&self, _: Option<u64>) -> Result<Pattern> {
        self.pattern_of(self.mesh.tiles())
    }

    fn pattern_round(&self, area: &Rect) -> Result<Pattern> {
        match area.blocks(&self.origin, [CORE; 2], self.mesh.len()) {
            Some(places) => self
                .pattern_of(places.map(|place| self.mesh.find(place)).filter(|&id| id != NOWHERE)),
            None => self.pattern(None),
        }
    }

    fn cell(&self, at: &Point, _: usize) -> Result<u8> {
        let (offset, mut state): ([i64; 2], _) = (at.offset_from(&self.origin).into(), 0);
        let [x, y] = offset.map(|cells| cells.rem_euclid(CORE as i64) as usize);
        let tile = self.mesh.find(offset.map(|cells| cells.div_euclid(CORE as i64)));
        self.for_each_core((tile != NOWHERE).then_some(tile), |_, cores| {
            state =
                cores.iter().rfold(0, |high, core| high << 1 | (core[x] >> (HALO + y)) as u8 & 1);
        });
        Ok(state)
    }

    fn quick_list(&self) -> Option<Vec<Cell>> {
        let (left, top) = self.origin.offset_from(&Point::default());
        let corner = |[column, row]: Place| {
            [(left, column), (top, row)].map(|(start, tiles)| start + tiles * CORE as i64)
        };
        let is_near = |at: i64| at.unsigned_abs() < list::REACH / 2;
        let is_listable = self.rules.stepper.planes == 1
            && [left, top].into_iter().all(is_near)
            && self.mesh.tiles().flat_map(|id| corner(self.mesh.place(id))).all(is_near);
        is_listable.then(|| {
            let mut list = Vec::new();
            self.for_each_core(self.mesh.tiles(), |id, cores| {
                list_core(&cores[0], corner(self.mesh.place(id)), &mut list);
            });
            list.sort_unstable();
            list
        })
    }
}

impl Engine for Tiles {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        loop {
            self.skip_cycles(run)?;
            self.rules.phase = (run.phase() + self.lag) % 2;
            let Some(limit) = run.next_steps(self.steps_to_next_look()) else { return Ok(()) };
            let steps = self.advance_by_passes(limit)?;
            self.look_for_cycle(steps);
            run.record(steps)?;
        }
    }

    fn replace(&mut self, area: &Rect, cells: &Pattern) -> Result<bool> {
        self.edit(area, cells)
    }

    fn bytes(&self) -> u128 {
        (self.mesh.len() * (256 + size_of::<Square>() * self.rules.stepper.planes)) as u128
    }
}
