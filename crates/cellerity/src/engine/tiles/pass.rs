//! One pass: every tile that is awake is stepped into a list, and then the list is written back.

use super::mesh::{CORE_ROWS, Core, Id, Mesh, Neighbours, any_of};
use super::reflect::{not_beyond, reflect};
use super::rim::Rim;
use super::{CORE, HALO};
use crate::base::Edges;
use crate::cells::Mirrors;
use crate::engine::squares::{BATCH, Changes, Square, Stepper};
use crate::platform::threads;
use crate::simd::{Job, Vector};

/// Fewer tiles than this take less time than starting a thread does.
const TILES_A_THREAD: usize = 1 << 12;

const TILES_IN_CACHE: usize = 1 << 15;

/// How tiles are stepped.
pub(super) struct Rules {
    pub(super) stepper: Stepper,
    /// The parity of the generation that the cores are in.
    pub(super) phase: usize,
    pub(super) rim: Option<Rim>,
    /// Only with one plane, and no rim.
    pub(super) mirrors: Mirrors,
}

impl Rules {
    /// Fills `windows` with all the planes of one of `tiles`, then of the next. Returns the rim if
    /// any of them is on it.
    #[inline(always)]
    pub(super) fn read(&self, mesh: &Mesh, tiles: &[Id], windows: &mut [Square]) -> Option<Rim> {
        let planes = self.stepper.planes;
        for plane in 0..planes {
            mesh.read_windows(tiles, plane, windows[plane..].iter_mut().step_by(planes));
        }
        reflect(self.mirrors, mesh, tiles, windows);
        let (rim, mut reached) = (self.rim?, None);
        for (&id, windows) in tiles.iter().zip(windows.chunks_exact_mut(planes)) {
            if rim.has(mesh.place(id)) {
                rim.read_window(mesh, id, windows);
                reached = Some(rim);
            }
        }
        reached
    }

    /// Reads the tiles' windows and steps them by `generations`. Only the cores are then of use.
    #[inline(always)]
    pub(super) fn step(
        &self,
        mesh: &Mesh,
        tiles: &[Id],
        generations: usize,
        windows: &mut [Square],
    ) {
        let windows = &mut windows[..tiles.len() * self.stepper.planes];
        match self.read(mesh, tiles, windows) {
            None => self.stepper.step(windows, self.phase, generations),
            Some(rim) => self.step_by_rim(rim, mesh, tiles, generations, windows),
        }
    }

    /// Reads and steps a batch of windows by a whole pass, and finds what has changed in the cores.
    #[inline(always)]
    fn pass(&self, mesh: &Mesh, tiles: &[Id], windows: &mut [Square], changes: &mut Changes) {
        let planes = self.stepper.planes;
        let windows = &mut windows[..tiles.len() * planes];
        let Some(rim) = self.read(mesh, tiles, windows) else {
            return self.stepper.pass(windows, self.phase, changes);
        };
        self.step_by_rim(rim, mesh, tiles, HALO, windows);
        for (index, (&id, windows)) in tiles.iter().zip(windows.chunks_exact(planes)).enumerate() {
            let mut differing = Core::default();
            for (plane, window) in windows.iter().enumerate() {
                let (old, new) = (mesh.core(id, plane), core_of(window));
                (0..CORE).for_each(|x| differing[x] |= old[x] ^ new[x]);
            }
            changes
                .0
                .iter_mut()
                .zip(rows_of(&differing))
                .for_each(|(list, rows)| list[index] = rows);
        }
    }

    #[inline(always)]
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
            self.phase,
            generations,
        );
        for (windows, board) in windows.chunks_exact_mut(self.stepper.planes).zip(&boards) {
            for window in windows {
                window.0.iter_mut().zip(board.0).for_each(|(column, on_board)| *column &= on_board);
            }
        }
    }

    /// Wakes some of a tile's neighbours, across the board's edges too.
    pub(super) fn wake_round(&self, mesh: &mut Mesh, id: Id, neighbours: Neighbours) {
        match self.rim.filter(|rim| rim.has(mesh.place(id))) {
            Some(rim) => rim.wake_round(mesh, mesh.place(id), neighbours),
            None => mesh.wake_round(&[id], &[neighbours]),
        }
    }

    /// Frees the tiles that nothing is near.
    fn sweep(&self, mesh: &mut Mesh) {
        let mut windows = vec![Square::default(); self.stepper.planes];
        for id in mesh.idle_tiles().collect::<Vec<_>>() {
            self.read(mesh, &[id], &mut windows);
            if windows.iter().all(|window| any_of(&window.0) == 0) {
                mesh.free(id);
            }
        }
    }
}

#[inline(always)]
pub(super) fn core_of(window: &Square) -> Core {
    let mut core = Core::default();
    for (column, cells) in core.iter_mut().zip(&window.0[HALO..]) {
        *column = cells & CORE_ROWS;
    }
    core
}

/// The lists are kept from one pass to the next only for their memory.
#[derive(Default)]
pub(super) struct Pass {
    /// The tiles that the last sweep left, and those stepped since.
    swept: usize,
    stepped: usize,
    tiles: Vec<Id>,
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
            self.windows.resize(count * planes, Square::default());
        }
        let Pass { tiles, changes, windows, .. } = self;
        let whole = Share { rules, mesh, tiles, changes, windows };
        match count / TILES_A_THREAD {
            0 | 1 => rules.stepper.cpu.run(whole),
            most => whole.run_on(most.min(threads())),
        }

        rules.stepper.cpu.run(WriteBack {
            rules,
            mesh,
            tiles,
            windows,
            changes: &mut changes[..count],
        });
    }

    /// Follows a pass. A sweep visits every tile, so it waits until many have been made, or far
    /// more stepped.
    pub(super) fn sweep_if_due(&mut self, rules: &Rules, mesh: &mut Mesh) {
        let count = self.tiles.len();
        self.stepped += count;
        if mesh.len() > self.swept + self.swept / 4 + 16
            || self.stepped > 256 * mesh.len()
            || mesh.awake() == 0 && count > 0
        {
            rules.sweep(mesh);
            (self.swept, self.stepped) = (mesh.len(), 0);
        }
    }
}

struct WriteBack<'a> {
    rules: &'a Rules,
    mesh: &'a mut Mesh,
    tiles: &'a [Id],
    windows: &'a [Square],
    changes: &'a mut [Neighbours],
}

impl Job for WriteBack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let WriteBack { rules, mesh, tiles, windows, changes } = self;
        mesh.write_windows(tiles, windows);
        if let Some(rim) = rules.rim {
            for (&id, change) in tiles.iter().zip(&mut *changes) {
                if *change != 0 && rim.has(mesh.place(id)) {
                    rim.wake_round(mesh, mesh.place(id), std::mem::take(change));
                }
            }
        }
        if rules.mirrors != Mirrors::NONE {
            for (&id, change) in tiles.iter().zip(&mut *changes) {
                *change &= not_beyond(rules.mirrors, mesh.place(id));
            }
        }
        mesh.wake_round(tiles, changes);
    }
}

/// Some of a pass's tiles, and where their results go.
struct Share<'a> {
    rules: &'a Rules,
    mesh: &'a Mesh,
    tiles: &'a [Id],
    changes: &'a mut [Neighbours],
    windows: &'a mut [Square],
}

impl Share<'_> {
    /// The threads take pieces from one queue, so none is missed if some cannot be started.
    fn run_on(self, threads: usize) {
        const PIECE: usize = 8 * BATCH;
        let Share { rules, mesh, tiles, changes, windows } = self;
        let results =
            windows.chunks_mut(PIECE * rules.stepper.planes).zip(changes.chunks_mut(PIECE));
        let queue = std::sync::Mutex::new(tiles.chunks(PIECE).zip(results));
        let work = || {
            while let Some((tiles, (windows, changes))) =
                queue.lock().ok().and_then(|mut queue| queue.next())
            {
                rules.stepper.cpu.run(Share { rules, mesh, tiles, changes, windows });
            }
        };
        threads::scope(|scope| {
            (1..threads).for_each(|_| _ = threads::spawn(scope, work));
            work();
        });
    }
}

/// A job only so that its loops are compiled for the widest vectors.
impl Job for Share<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Share { rules, mesh, tiles, changes, windows } = self;
        let (planes, mut rows) = (rules.stepper.planes, Changes::NONE);
        let results = windows.chunks_mut(BATCH * planes).zip(changes.chunks_mut(BATCH));
        let batch = |index: usize| tiles.chunks(BATCH).nth(index).unwrap_or_default();
        for (index, (tiles, (windows, changes))) in tiles.chunks(BATCH).zip(results).enumerate() {
            if mesh.len() > TILES_IN_CACHE {
                mesh.prefetch_links(batch(index + 2));
                mesh.prefetch_cores(batch(index + 1));
            }
            rules.pass(mesh, tiles, windows, &mut rows);
            let [west, all, east] = &rows.0;
            for (index, change) in (0..BATCH).zip(changes) {
                *change = reached_from([west[index], all[index], east[index]]);
            }
        }
    }
}

/// The tiles that have some of these cells in their windows.
pub(super) fn reached_by(cells: &Core) -> Neighbours {
    reached_from(rows_of(cells))
}

/// The rows with cells in the west border, anywhere, and in the east border.
#[inline(always)]
fn rows_of(cells: &Core) -> [u32; 3] {
    [any_of(&cells[..HALO]), any_of(cells), any_of(&cells[CORE - HALO..])]
}

#[inline(always)]
fn reached_from([west, all, east]: [u32; 3]) -> Neighbours {
    sides_reached(west) | sides_reached(all) << 1 | sides_reached(east) << 2
}

/// Of the three tiles in the first column of [`Neighbours`], those that these rows reach.
#[inline(always)]
fn sides_reached(rows: u32) -> Neighbours {
    const TOP: u32 = CORE_ROWS & CORE_ROWS >> (CORE - HALO);
    const BOTTOM: u32 = TOP << (CORE - HALO);
    u16::from(rows & TOP != 0)
        | u16::from(rows & CORE_ROWS != 0) << 3
        | u16::from(rows & BOTTOM != 0) << 6
}
