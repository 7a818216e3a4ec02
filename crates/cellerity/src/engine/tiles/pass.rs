//! One pass: every tile that is awake is stepped into a list, and then the list is written back.

use std::thread;

use super::mesh::{CORE_ROWS, Core, Id, Mesh, Neighbours};
use super::rim::Rim;
use super::{CORE, HALO};
use crate::engine::squares::{Square, Stepper};
use crate::geometry::Edges;
use crate::simd::{Job, Vector};

/// The windows that are stepped together. They stay in the first-level cache.
pub(super) const BATCH: usize = 32;

/// Fewer tiles than this take less time than starting a thread does.
const TILES_A_THREAD: usize = 1 << 12;

/// In place of [`Neighbours`]: the window was empty.
const EMPTY: Neighbours = 1 << 9;

/// How tiles are stepped.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) stepper: Stepper,
    pub(super) rim: Option<Rim>,
}

impl Rules {
    /// Fills `windows` with the planes of `tiles` after `generations`. Beyond the cores, and beyond
    /// a board, they hold nothing of use. Returns a bit for each tile whose window had cells.
    #[inline(always)]
    pub(super) fn step(
        &self,
        mesh: &Mesh,
        tiles: &[Id],
        generations: usize,
        windows: &mut [Square],
    ) -> u64 {
        let planes = self.stepper.planes;
        let windows = &mut windows[..tiles.len() * planes];
        let on_rim = |id: Id| self.rim.filter(|rim| rim.has(mesh.place(id)));
        let (mut occupied, mut reached_rim) = (0, None);
        for (&id, windows) in tiles.iter().zip(windows.chunks_exact_mut(planes)) {
            if let Some(rim) = on_rim(id) {
                rim.read_window(mesh, id, windows);
                reached_rim = Some(rim);
            } else {
                for (plane, window) in windows.iter_mut().enumerate() {
                    mesh.read_window(id, plane, window);
                }
            }
        }
        for (index, windows) in windows.chunks_exact(planes).enumerate() {
            let cells =
                windows.iter().flat_map(|window| window.0).fold(0, |all, column| all | column);
            occupied |= u64::from(cells != 0) << index;
        }
        match reached_rim {
            None => self.stepper.step(windows, generations),
            Some(rim) => self.step_by_rim(rim, mesh, tiles, generations, windows),
        }
        occupied
    }

    fn step_by_rim(
        &self,
        rim: Rim,
        mesh: &Mesh,
        tiles: &[Id],
        generations: usize,
        windows: &mut [Square],
    ) {
        let boards: Vec<_> = tiles.iter().map(|&id| rim.board(mesh.place(id))).collect();
        self.stepper.step_within(
            windows,
            (rim.edges == Edges::Closed).then_some(&boards),
            generations,
        );
        for (windows, board) in windows.chunks_exact_mut(self.stepper.planes).zip(&boards) {
            for window in windows {
                window.0.iter_mut().zip(board.0).for_each(|(column, on_board)| *column &= on_board);
            }
        }
    }
}

#[inline(always)]
pub(super) fn core_of(window: &Square) -> Core {
    std::array::from_fn(|x| window.0[HALO + x] & CORE_ROWS)
}

/// Lists that are kept from one pass to the next only for their memory.
#[derive(Default)]
pub(super) struct Pass {
    tiles: Vec<Id>,
    cores: Vec<Core>,
    /// For each tile, the neighbours whose windows its change reaches.
    changes: Vec<Neighbours>,
    windows: Vec<Square>,
}

impl Pass {
    pub(super) fn run(&mut self, rules: &Rules, mesh: &mut Mesh, threads: impl FnOnce() -> usize) {
        let planes = rules.stepper.planes;
        mesh.take_awake(&mut self.tiles);
        let count = self.tiles.len();
        if self.changes.len() < count {
            self.changes.resize(count, 0);
            self.cores.resize(count * planes, Core::default());
        }
        self.windows.resize(BATCH * planes, Square::default());
        let Pass { tiles, cores, changes, windows } = self;
        let whole = Share { rules, mesh, tiles, cores, changes, windows };
        match count / TILES_A_THREAD {
            0 | 1 => rules.stepper.cpu.run(whole),
            most => whole.run_on(most.min(threads())),
        }

        for (&id, cores) in tiles.iter().zip(cores.chunks_exact(planes)) {
            cores.iter().enumerate().for_each(|(plane, core)| *mesh.core_mut(id, plane) = *core);
        }
        if let Some(rim) = rules.rim {
            for (&id, change) in tiles.iter().zip(&mut *changes) {
                if *change & !EMPTY != 0 && rim.has(mesh.place(id)) {
                    rim.wake_round(mesh, mesh.place(id));
                    *change = 0;
                }
            }
        }
        mesh.wake_round(tiles, |index| changes[index]);
        for (&id, _) in tiles.iter().zip(&*changes).filter(|(_, change)| **change == EMPTY) {
            mesh.free_unless_awake(id);
        }
    }
}

/// Some of a pass's tiles, and where their results go.
struct Share<'a> {
    rules: &'a Rules,
    mesh: &'a Mesh,
    tiles: &'a [Id],
    cores: &'a mut [Core],
    changes: &'a mut [Neighbours],
    windows: &'a mut [Square],
}

impl Share<'_> {
    /// The threads take pieces from one queue, so none is missed if some cannot be started.
    fn run_on(self, threads: usize) {
        const PIECE: usize = 16 * BATCH;
        let Share { rules, mesh, tiles, cores, changes, windows } = self;
        let results = cores.chunks_mut(PIECE * rules.stepper.planes).zip(changes.chunks_mut(PIECE));
        let queue = std::sync::Mutex::new(tiles.chunks(PIECE).zip(results));
        let work = || {
            let windows = &mut windows.to_vec();
            while let Some((tiles, (cores, changes))) =
                queue.lock().ok().and_then(|mut queue| queue.next())
            {
                rules.stepper.cpu.run(Share { rules, mesh, tiles, cores, changes, windows });
            }
        };
        thread::scope(|scope| {
            (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
    }
}

/// A job only so that its loops are compiled for the widest vectors.
impl Job for Share<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Share { rules, mesh, tiles, cores, changes, windows } = self;
        let planes = rules.stepper.planes;
        let results = cores.chunks_mut(BATCH * planes).zip(changes.chunks_mut(BATCH));
        for (tiles, (cores, changes)) in tiles.chunks(BATCH).zip(results) {
            let occupied = rules.step(mesh, tiles, HALO, windows);
            for (index, (&id, change)) in tiles.iter().zip(changes).enumerate() {
                let mut differing = Core::default();
                for plane in 0..planes {
                    let (old, new) =
                        (mesh.core(id, plane), core_of(&windows[index * planes + plane]));
                    (0..CORE).for_each(|x| differing[x] |= old[x] ^ new[x]);
                    cores[index * planes + plane] = new;
                }
                *change =
                    reached_by(&differing) | if occupied >> index & 1 == 0 { EMPTY } else { 0 };
            }
        }
    }
}

/// The tiles that have some of these cells in their windows.
#[inline(always)]
pub(super) fn reached_by(cells: &Core) -> Neighbours {
    const TOP: u32 = CORE_ROWS & CORE_ROWS >> (CORE - HALO);
    const BOTTOM: u32 = TOP << (CORE - HALO);
    let rows_of = |columns: &[u32]| {
        let rows = columns.iter().fold(0, |rows, column| rows | column);
        u16::from(rows & TOP != 0) | u16::from(rows != 0) << 3 | u16::from(rows & BOTTOM != 0) << 6
    };
    rows_of(&cells[..HALO]) | rows_of(cells) << 1 | rows_of(&cells[CORE - HALO..]) << 2
}
