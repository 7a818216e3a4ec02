//! Which tiles exist, which are awake, and what is in them.
//!
//! Every tile that has a cell in its window exists. Any other is freed when it is next stepped.

use std::array;

use hashbrown::HashMap;

use super::{CORE, HALO};
use crate::bits;
use crate::engine::squares::{SIDE, Square, unspoiled};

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

pub(super) struct Mesh {
    planes: usize,
    /// All the planes of one tile, then of the next.
    cores: Vec<Core>,
    /// In the order of [`Neighbours`]. They do not lead across a torus's seams.
    links: Vec<[Id; 9]>,
    places: Vec<Place>,
    ids: HashMap<Place, Id>,
    free: Vec<Id>,
    is_awake: Vec<bool>,
    /// The tiles for the next pass.
    awake: Vec<Id>,
}

impl Mesh {
    pub(super) fn new(planes: usize) -> Self {
        Mesh {
            planes,
            cores: vec![Core::default(); planes],
            links: vec![[NOWHERE; 9]],
            places: vec![[0; 2]],
            ids: HashMap::new(),
            free: Vec::new(),
            is_awake: vec![true],
            awake: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(super) fn awake(&self) -> usize {
        self.awake.len()
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Id> {
        (1..self.links.len() as Id).filter(|&id| self.links[id as usize][4] == id)
    }

    #[inline]
    pub(super) fn place(&self, id: Id) -> Place {
        self.places[id as usize]
    }

    pub(super) fn find(&self, place: Place) -> Id {
        self.ids.get(&place).copied().unwrap_or(NOWHERE)
    }

    #[inline(always)]
    pub(super) fn core(&self, id: Id, plane: usize) -> &Core {
        &self.cores[id as usize * self.planes + plane]
    }

    #[inline(always)]
    pub(super) fn core_mut(&mut self, id: Id, plane: usize) -> &mut Core {
        &mut self.cores[id as usize * self.planes + plane]
    }

    #[inline(always)]
    pub(super) fn read_window(&self, id: Id, plane: usize, window: &mut Square) {
        let [nw, north, ne, west, own, east, sw, south, se] = self.links[id as usize];
        let mut fill = |tiles: [Id; 3], from: usize, to: usize, count: usize| {
            let [above, level, below] = tiles.map(|id| &self.core(id, plane)[from..from + count]);
            for (x, column) in window.0[to..to + count].iter_mut().enumerate() {
                *column = above[x] >> CORE | level[x] | below[x] << CORE;
            }
        };
        fill([nw, west, sw], CORE - HALO, 0, HALO);
        fill([north, own, south], 0, HALO, CORE);
        fill([ne, east, se], 0, SIDE - HALO, HALO);
    }

    /// Exchanges the tiles for the next pass with `spent`, and puts them to sleep.
    pub(super) fn take_awake(&mut self, spent: &mut Vec<Id>) {
        spent.clear();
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
    pub(super) fn wake_round(&mut self, tiles: &[Id], neighbours: impl Fn(usize) -> Neighbours) {
        /// Whether a neighbour is to be woken, or is awake, cannot be predicted. So each is written
        /// to the list, and only the list's length depends on it.
        const AT_ONCE: usize = 28;
        for (first, tiles) in (0..).step_by(AT_ONCE).zip(tiles.chunks(AT_ONCE)) {
            let (mut woken, mut count, mut missing) = ([NOWHERE; 256], 0u8, [0; AT_ONCE]);
            for ((index, &id), missing) in (first..).zip(tiles).zip(&mut missing) {
                let (wanted, links) = (neighbours(index), &self.links[id as usize]);
                for (side, &link) in links.iter().enumerate() {
                    woken[usize::from(count)] = link;
                    count += (wanted >> side & 1) as u8;
                    *missing |= u16::from(link == NOWHERE) << side;
                }
                *missing &= wanted;
            }
            let mut fresh = 0u8;
            for index in 0..usize::from(count) {
                let id = woken[index];
                woken[usize::from(fresh)] = id;
                fresh += u8::from(!std::mem::replace(&mut self.is_awake[id as usize], true));
            }
            self.awake.extend_from_slice(&woken[..fresh.into()]);
            if missing != [0; AT_ONCE] {
                for (&id, missing) in tiles.iter().zip(missing) {
                    bits::ones(missing.into())
                        .for_each(|side| _ = self.wake_at(beside(self.place(id), side)));
                }
            }
        }
    }

    /// The tile's window must have been empty.
    pub(super) fn free_unless_awake(&mut self, id: Id) {
        if self.is_awake[id as usize] {
            return;
        }
        for (side, neighbour) in self.links[id as usize].into_iter().enumerate() {
            self.links[neighbour as usize][8 - side] = NOWHERE;
        }
        self.ids.remove(&self.places[id as usize]);
        self.free.push(id);
    }

    fn add(&mut self, place: Place) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.cores.resize(self.cores.len() + self.planes, Core::default());
            self.links.push([NOWHERE; 9]);
            self.places.push(place);
            self.is_awake.push(false);
            self.links.len() as Id - 1
        });
        self.ids.insert(place, id);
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

fn beside([column, row]: Place, side: usize) -> Place {
    [column + side as i64 % 3 - 1, row + side as i64 / 3 - 1]
}
