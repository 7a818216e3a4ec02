//! Which tiles exist, which are awake, and what is in them.
//!
//! Every tile that has a cell in its window exists. The others are freed in sweeps, so that a
//! tile that a ship only brushes is not made again and again.

use std::array;

use hashbrown::HashMap;

use super::{CORE, HALO};
use crate::base::bits;
use crate::cells::list::Cell;
use crate::engine::squares::{SIDE, Square, unspoiled};
use crate::simd::prefetch;

pub(super) type Id = u32;

/// Stands for every tile that does not exist. It is always empty, and counts as awake.
pub(super) const NOWHERE: Id = 0;

/// The column and row of a tile, counted in tiles.
pub(super) type Place = [i64; 2];

/// One bit plane of a tile. Its columns are as in the window, so the top cell is in bit [`HALO`].
pub(super) type Core = [u32; CORE];

/// The bits of a column that are in the core.
pub(super) const CORE_ROWS: u32 = unspoiled(HALO);

/// A bit for each of a tile and the eight round it, in reading order.
pub(super) type Neighbours = u16;

/// For each set of neighbours, their sides in a row.
static SIDES: [[u8; 16]; 1 << 9] = {
    let (mut table, mut set) = ([[0; 16]; 1 << 9], 1usize);
    while set < table.len() {
        let highest = set.ilog2();
        table[set] = table[set ^ 1 << highest];
        table[set][set.count_ones() as usize - 1] = highest as u8;
        set += 1;
    }
    table
};

pub(super) struct Mesh {
    /// For each plane, every tile's core, where it is in the window. That makes two whole cache
    /// lines. The columns of the halo mean nothing.
    cores: Vec<Vec<Square>>,
    /// Each tile's neighbours, in the order of [`Neighbours`]. They do not lead across a torus's seams.
    links: Vec<[Id; 9]>,
    places: Vec<Place>,
    /// By place. A pair is hashed more quickly than an array.
    ids: HashMap<(i64, i64), Id>,
    free: Vec<Id>,
    is_awake: Vec<bool>,
    /// The tiles for the next pass.
    awake: Vec<Id>,
    /// The tiles that have been made since the last pass began.
    made: Vec<Id>,
}

impl Mesh {
    pub(super) fn new(planes: usize) -> Self {
        Mesh {
            cores: vec![vec![Square::default()]; planes],
            links: vec![[NOWHERE; 9]],
            places: vec![[0; 2]],
            ids: HashMap::new(),
            free: Vec::new(),
            is_awake: vec![true],
            awake: Vec::new(),
            made: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(super) fn planes(&self) -> usize {
        self.cores.len()
    }

    pub(super) fn awake(&self) -> usize {
        self.awake.len()
    }

    pub(super) fn awake_tiles(&self) -> &[Id] {
        &self.awake
    }

    pub(super) fn made(&self) -> &[Id] {
        &self.made
    }

    /// Every id is below this.
    pub(super) fn id_limit(&self) -> usize {
        self.links.len()
    }

    /// A tile's neighbours, in the order of [`Neighbours`].
    #[inline(always)]
    pub(super) fn links(&self, id: Id) -> &[Id; 9] {
        &self.links[id as usize]
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Id> {
        (1..self.links.len() as Id).filter(|&id| self.links[id as usize][4] == id)
    }

    #[inline]
    pub(super) fn place(&self, id: Id) -> Place {
        self.places[id as usize]
    }

    pub(super) fn find(&self, place: Place) -> Id {
        self.ids.get(&<(_, _)>::from(place)).copied().unwrap_or(NOWHERE)
    }

    #[inline(always)]
    pub(super) fn core(&self, id: Id, plane: usize) -> &Core {
        self.cores[plane][id as usize].0[HALO..].first_chunk().expect("a core is in its window")
    }

    #[inline(always)]
    pub(super) fn core_mut(&mut self, id: Id, plane: usize) -> &mut Core {
        self.cores[plane][id as usize].0[HALO..].first_chunk_mut().expect("a core is in its window")
    }

    /// `windows` has all the planes of one of `tiles`, then of the next.
    #[inline(always)]
    pub(super) fn write_windows(&mut self, tiles: &[Id], windows: &[Square]) {
        let planes = self.cores.len();
        for (plane, cores) in self.cores.iter_mut().enumerate() {
            let cores = &mut cores[..];
            for (&id, windows) in tiles.iter().zip(windows.chunks_exact(planes)) {
                let (core, window) = (&mut cores[id as usize].0, windows[plane].0);
                for (column, cells) in core.iter_mut().zip(window) {
                    *column = cells & CORE_ROWS;
                }
            }
        }
    }

    /// Fills `windows` with one plane of `tiles`.
    #[inline(always)]
    pub(super) fn read_windows<'a>(
        &self,
        tiles: &[Id],
        plane: usize,
        windows: impl Iterator<Item = &'a mut Square>,
    ) {
        let (links, cores) = (&self.links[..], &self.cores[plane][..]);
        for (&id, window) in tiles.iter().zip(windows) {
            let [nw, north, ne, west, _, east, sw, south, se] = links[id as usize];
            let west = stacked::<HALO>(cores, [nw, west, sw], CORE);
            let east = stacked::<HALO>(cores, [ne, east, se], HALO);
            window.0 = stacked::<SIDE>(cores, [north, id, south], 0);
            // Otherwise the compiler cuts the aligned vectors above into pieces that fit between these.
            let window = std::hint::black_box(window);
            window.0[..HALO].copy_from_slice(&west);
            window.0[SIDE - HALO..].copy_from_slice(&east);
        }
    }

    /// Prefetches for a mesh that the caches cannot hold, a step earlier than [`Mesh::prefetch_cores`].
    #[inline(always)]
    pub(super) fn prefetch_links(&self, tiles: &[Id]) {
        tiles.iter().for_each(|&id| prefetch(&raw const self.links[id as usize][4]));
    }

    #[inline(always)]
    pub(super) fn prefetch_cores(&self, tiles: &[Id]) {
        for cores in &self.cores {
            for &id in tiles.iter().flat_map(|&id| &self.links[id as usize]) {
                let core = &cores[id as usize];
                prefetch(&raw const core.0[0]);
                prefetch(&raw const core.0[SIDE - 1]);
            }
        }
    }

    /// Exchanges the tiles for the next pass with `spent`, and puts them to sleep.
    pub(super) fn take_awake(&mut self, spent: &mut Vec<Id>) {
        spent.clear();
        self.made.clear();
        std::mem::swap(spent, &mut self.awake);
        spent.iter().for_each(|&id| self.is_awake[id as usize] = false);
    }

    /// Makes the tile if it does not exist.
    pub(super) fn wake_at(&mut self, place: Place) -> Id {
        let id =
            Some(self.find(place)).filter(|&id| id != NOWHERE).unwrap_or_else(|| self.add(place));
        if !std::mem::replace(&mut self.is_awake[id as usize], true) {
            self.awake.push(id);
        }
        id
    }

    /// Wakes the neighbours given for each tile, and makes those that do not exist.
    ///
    /// Which neighbours are wanted, and which are awake, cannot be predicted, so neither is a branch.
    #[inline(always)]
    pub(super) fn wake_round(&mut self, tiles: &[Id], neighbours: &[Neighbours]) {
        /// A place among their links fits in a byte.
        const AT_ONCE: usize = 28;
        let (mut links, mut wanted, mut woken) = ([NOWHERE; 256], [0; 256 + 16], [NOWHERE; 256]);
        for (tiles, neighbours) in tiles.chunks(AT_ONCE).zip(neighbours.chunks(AT_ONCE)) {
            let mut count = 0;
            for (index, (&id, &neighbours)) in tiles.iter().zip(neighbours).enumerate() {
                links[9 * index..][..9].copy_from_slice(&self.links[id as usize]);
                let sides = &SIDES[usize::from(neighbours)];
                wanted[count..][..16].copy_from_slice(&sides.map(|side| side + 9 * index as u8));
                count += neighbours.count_ones() as usize;
            }
            let (mut fresh, mut missing, is_awake) = (0u8, 0, &mut self.is_awake[..]);
            for index in 0..count {
                let (place, id) = (wanted[index], links[usize::from(wanted[index])]);
                woken[usize::from(fresh)] = id;
                fresh += u8::from(!std::mem::replace(&mut is_awake[id as usize], true));
                if id == NOWHERE {
                    (wanted[missing], missing) = (place, missing + 1);
                }
            }
            self.awake.extend_from_slice(&woken[..fresh.into()]);
            for place in wanted[..missing].iter().map(|&place| usize::from(place)) {
                self.wake_at(beside(self.place(tiles[place / 9]), place % 9));
            }
        }
    }

    /// The tiles that are asleep and have no cells of their own.
    pub(super) fn idle_tiles(&self) -> impl Iterator<Item = Id> {
        let is_empty = |id| (0..self.cores.len()).all(|plane| any_of(self.core(id, plane)) == 0);
        self.tiles().filter(move |&id| !self.is_awake[id as usize] && is_empty(id))
    }

    /// The tile must be idle, with an empty window.
    pub(super) fn free(&mut self, id: Id) {
        for (side, neighbour) in self.links[id as usize].into_iter().enumerate() {
            self.links[neighbour as usize][8 - side] = NOWHERE;
        }
        self.ids.remove(&<(_, _)>::from(self.place(id)));
        self.free.push(id);
    }

    fn add(&mut self, place: Place) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.cores.iter_mut().for_each(|cores| cores.push(Square::default()));
            self.links.push([NOWHERE; 9]);
            self.places.push(place);
            self.is_awake.push(false);
            self.links.len() as Id - 1
        });
        self.ids.insert(place.into(), id);
        self.made.push(id);
        let links =
            array::from_fn(|side| if side == 4 { id } else { self.find(beside(place, side)) });
        for (side, neighbour) in links.into_iter().enumerate() {
            self.links[neighbour as usize][8 - side] = id;
        }
        self.links[NOWHERE as usize] = [NOWHERE; 9];
        (self.links[id as usize], self.places[id as usize]) = (links, place);
        id
    }
}

/// Some columns of a tile, with their halos from the tiles above and below.
#[inline(always)]
fn stacked<const COUNT: usize>(
    cores: &[Square],
    [above, level, below]: [Id; 3],
    first: usize,
) -> [u32; COUNT] {
    let (above, level, below) =
        (&cores[above as usize].0, &cores[level as usize].0, &cores[below as usize].0);
    let mut columns = [0; COUNT];
    for (x, column) in (first..).zip(&mut columns) {
        *column = above[x] >> CORE | level[x] | below[x] << CORE;
    }
    columns
}

/// The rows in which any of these columns has a cell.
#[inline(always)]
pub(super) fn any_of(columns: &[u32]) -> u32 {
    let mut rows = 0;
    for column in columns {
        rows |= column;
    }
    rows
}

/// A bit for each of these columns that has a cell, and one for each row.
#[inline(always)]
pub(super) fn lines(columns: &[u32]) -> [u32; 2] {
    let mut occupied = 0;
    for (x, &cells) in columns.iter().enumerate() {
        occupied |= u32::from(cells != 0) << x;
    }
    [occupied, any_of(columns)]
}

/// Widens a box, given by its first and last cell, to hold a tile's core.
#[inline(always)]
pub(super) fn extend_box([first, last]: &mut [[i64; 2]; 2], place: Place, core: &Core) {
    let [columns, rows] = lines(core);
    for (axis, lines) in [columns, rows >> HALO].into_iter().enumerate().filter(|_| rows != 0) {
        let start = place[axis] * CORE as i64;
        first[axis] = first[axis].min(start + i64::from(lines.trailing_zeros()));
        last[axis] = last[axis].max(start + i64::from(lines.ilog2()));
    }
}

/// The box that holds nothing.
pub(super) const NO_BOX: [[i64; 2]; 2] = [[i64::MAX; 2], [i64::MIN; 2]];

#[inline(always)]
pub(super) fn population(core: &Core) -> u32 {
    let mut count = 0;
    for &pair in core.as_chunks::<2>().0 {
        count += bytemuck::cast::<_, u64>(pair).count_ones();
    }
    count
}

/// Adds the cells of a core whose top left cell is at `corner`.
pub(super) fn list_core(core: &Core, corner: [i64; 2], cells: &mut Vec<Cell>) {
    let first = Cell::new(corner, 1);
    for x in bits::ones(lines(core)[0].into()) {
        cells.extend(
            bits::ones((core[x] >> HALO).into()).map(|y| first.moved([x as i64, y as i64])),
        );
    }
}

fn beside([column, row]: Place, side: usize) -> Place {
    [column + side as i64 % 3 - 1, row + side as i64 / 3 - 1]
}
