//! Finding small spaceships, of a period that divides 4, in a batch's mesh.

use hashbrown::HashMap;

use super::flood::take_clump;
use super::region::Region;
use crate::base::{Track, bits};
use crate::cells::list::Cell;
use crate::engine::squares::{SIDE, Square, Stepper};
use crate::engine::tiles::HALO;
use crate::engine::tiles::mesh::{Id, Mesh, NOWHERE, lines};
use crate::engine::tiles::pass::{Rules, core_of};

/// The most cells that a ship may have.
const MOST_CELLS: usize = 24;

/// A tile is searched for ships only if it and its neighbours have no more waking cells than this.
const MOST_CELLS_NEARBY: u32 = 32;

const MOST_KNOWN: usize = 1 << 10;

/// A ship is tried with this much room on each side: enough that all it can do in a pass is seen.
const MARGIN: usize = 2 * HALO;

#[derive(Clone, Copy)]
pub(super) struct Ship {
    cells: [Cell; MOST_CELLS],
    count: usize,
    pub(super) track: Track,
}

impl Ship {
    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells[..self.count]
    }

    #[inline(always)]
    pub(super) fn fly(&mut self, passes: i64) {
        self.move_by(self.track.shift.map(|shift| shift * passes));
    }

    #[inline(always)]
    fn move_by(&mut self, by: [i64; 2]) {
        for cell in &mut self.cells {
            *cell = cell.moved(by);
        }
        self.track = self.track.moved(by);
    }

    pub(super) fn count_within(&self, [first, last]: [[i64; 2]; 2]) -> u32 {
        let is_within =
            |place: [i64; 2]| (0..2).all(|axis| (first[axis]..=last[axis]).contains(&place[axis]));
        self.cells().iter().filter(|cell| is_within(cell.place())).count() as u32
    }
}

/// The lists are kept only for their memory.
#[derive(Default)]
pub(super) struct ShipFinder {
    /// By their squares, whose top left cell is (0, 0).
    known: HashMap<[u32; SIDE], Option<Ship>>,
    /// By tile. They are all 0 between searches.
    waking_cells: Vec<u32>,
    tiles: Vec<Id>,
    windows: Vec<Square>,
    /// Each clump alone in a square, before and after a pass.
    clumps: Vec<Square>,
    stepped: Vec<Square>,
    /// The region of each, and where in that its square's top left cell is.
    origins: Vec<(usize, [i64; 2])>,
}

impl ShipFinder {
    /// Looks for ships in each tile that is awake.
    #[inline(always)]
    pub(super) fn note(&mut self, id: Id, cells: u32) {
        self.waking_cells[id as usize] = cells;
    }

    pub(super) fn make_room(&mut self, mesh: &Mesh) {
        self.waking_cells.resize(mesh.id_limit(), 0);
    }

    /// A ship that gets away reaches the frontier, with little going on round it.
    #[inline(always)]
    fn choose_tiles(&mut self, mesh: &Mesh) {
        let (cells, mut count) = (&mut self.waking_cells[..], 0);
        self.tiles.resize(mesh.awake(), NOWHERE);
        for &id in mesh.awake_tiles() {
            let (mut nearby, mut is_on_the_frontier) = (0, false);
            for &link in mesh.links(id) {
                nearby += cells[link as usize];
                is_on_the_frontier |= link == NOWHERE;
            }
            self.tiles[count] = id;
            count += usize::from(
                is_on_the_frontier & (nearby <= MOST_CELLS_NEARBY) & (cells[id as usize] > 1),
            );
        }
        self.tiles.truncate(count);
        mesh.awake_tiles().iter().for_each(|&id| cells[id as usize] = 0);
    }

    /// Gives `found` each clump that would be a ship if it were alone, with its region. It may give
    /// one twice.
    #[inline(always)]
    pub(super) fn find_ships(
        &mut self,
        Rules { stepper, mirrors, .. }: &Rules,
        mesh: &Mesh,
        mut found: impl FnMut(usize, Ship),
    ) {
        self.choose_tiles(mesh);
        let ShipFinder { known, tiles, windows, clumps, stepped, origins, .. } = self;
        windows.resize(tiles.len(), Square::default());
        mesh.read_windows(tiles, 0, windows.iter_mut());
        for (id, window) in tiles.drain(..).zip(windows) {
            let (owner, corner) =
                (Region::owner(mesh.place(id)), Region::corner(mesh.place(id), *mirrors));
            while let Some(clump) = take_clump::<2>(window) {
                if let Some((square, [left, top])) = centred(&clump) {
                    clumps.push(square);
                    let [x, y] = corner.map(|at| at - (HALO + MARGIN) as i64);
                    origins.push((owner, [x + left as i64, y + top as i64]));
                }
            }
        }
        stepped.clone_from(clumps);
        stepper.step(stepped, 0, HALO);
        for ((before, after), (owner, origin)) in
            clumps.drain(..).zip(&*stepped).zip(origins.drain(..))
        {
            let Some(shift) = motion(&before, after) else { continue };
            if let Some(mut ship) =
                *known.entry(before.0).or_insert_with(|| ship(before, shift, stepper))
            {
                ship.move_by(origin);
                found(owner, ship);
            }
        }
        if known.len() > MOST_KNOWN {
            known.clear();
        }
    }
}

/// The cells with the margin to their left and above, and where their box was. `None` if that
/// leaves too little on the other sides.
#[inline(always)]
fn centred(clump: &Square) -> Option<(Square, [usize; 2])> {
    const ROOM: usize = SIDE - 2 * MARGIN;
    let [columns, rows] = lines(&clump.0);
    let [left, top] = [columns, rows].map(|lines| lines.trailing_zeros() as usize);
    let mut padded = [0; SIDE + ROOM];
    padded[..SIDE].copy_from_slice(&clump.0);
    let mut square = Square::default();
    for (column, cells) in square.0[MARGIN..].iter_mut().zip(&padded[left..left + ROOM]) {
        *column = cells >> top << MARGIN;
    }
    ((columns >> left | rows >> top) >> ROOM == 0).then_some((square, [left, top]))
}

/// Without the rim that a pass spoils.
#[inline(always)]
fn middle(square: &Square) -> Square {
    let mut middle = Square::default();
    middle.0[HALO..SIDE - HALO].copy_from_slice(&core_of(square));
    middle
}

/// How far the cells have moved in a pass, if that is all that they have done.
#[inline(always)]
fn motion(before: &Square, after: &Square) -> Option<[i64; 2]> {
    let shift = lines(&middle(after).0).map(|lines| lines.trailing_zeros() as i32 - MARGIN as i32);
    let is_moved = shift != [0; 2]
        && shift[0].abs().max(shift[1].abs()) <= HALO as i32
        && after.is_moved(before, shift, HALO);
    is_moved.then_some(shift.map(i64::from))
}

/// `None` if it has too many cells.
fn ship(square: Square, shift: [i64; 2], stepper: &Stepper) -> Option<Ship> {
    let (mut cells, mut count) = ([Cell::new([0; 2], 1); MOST_CELLS], 0);
    for (x, &column) in (0..).zip(&square.0) {
        for y in bits::ones(column.into()) {
            *cells.get_mut(count)? = Cell::new([x, y as i64], 1);
            count += 1;
        }
    }
    let [columns, rows] = (0..HALO).fold([0; 2], |[columns, rows], generations| {
        let mut phase = [square];
        stepper.step(&mut phase, 0, generations);
        let [more_columns, more_rows] = lines(&middle(&phase[0]).0);
        [columns | more_columns, rows | more_rows]
    });
    let corners =
        [[columns.trailing_zeros(), rows.trailing_zeros()], [columns.ilog2(), rows.ilog2()]];
    let corners = corners.map(|corner| corner.map(i64::from));
    Some(Ship { cells, count, track: Track { corners, shift, period: HALO as i64 } })
}
