//! Small patterns as sorted lists of cells, for work that goes cell by cell.

use std::ops::Range;

use super::pattern::{Leaf, Pattern};
use super::rows;
use crate::base::{Error, Point, Result, bits};

/// A position and a state in one word. Cells sort by column, then by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "jobs", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cell(u64);

const X_SHIFT: u32 = 36;
const Y_SHIFT: u32 = 8;
const BIAS: i64 = 1 << 27;

/// How far from (0, 0) a listed cell can be. There is room left to turn and move the list.
pub(crate) const REACH: u64 = 1 << 25;

impl Cell {
    #[inline]
    pub(crate) fn new(place: [i64; 2], state: u8) -> Self {
        Cell(state.into()).moved([BIAS; 2]).moved(place)
    }

    #[inline]
    pub(crate) fn place(self) -> [i64; 2] {
        [X_SHIFT, Y_SHIFT].map(|shift| ((self.0 >> shift) as i64 & (2 * BIAS - 1)) - BIAS)
    }

    #[inline]
    pub(crate) fn state(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub(crate) fn with_state(self, state: u8) -> Self {
        Cell(self.0 & !0xff | u64::from(state))
    }

    #[inline]
    pub(crate) fn moved(self, [right, down]: [i64; 2]) -> Self {
        Cell(self.0.wrapping_add_signed((right << X_SHIFT).wrapping_add(down << Y_SHIFT)))
    }
}

/// The cells in order. `None` if any is too far from (0, 0).
pub(crate) fn of(pattern: &Pattern) -> Option<Vec<Cell>> {
    if pattern.is_empty() {
        return Some(Vec::new());
    }
    let pattern = if pattern.tree().level() > 60 { &pattern.in_smallest_tree() } else { pattern };
    if pattern.tree().level() > 60 {
        return None;
    }
    let ((left, top), mut cells) = (pattern.corner().offset_from(&Point::default()), Vec::new());
    let visited = pattern.tree().try_for_each_leaf(|column, row, leaf| {
        let [x, y] = [left + 8 * column as i64, top + 8 * row as i64];
        if x.unsigned_abs().max(y.unsigned_abs()) > REACH {
            return Err(Error::Cancelled);
        }
        add_leaf(&leaf, [x, y], &mut cells);
        Ok(())
    });
    cells.sort_unstable();
    visited.ok().map(|()| cells)
}

/// Adds the cells of a leaf whose top left cell is at this place.
#[inline]
pub(crate) fn add_leaf(leaf: &Leaf, [x, y]: [i64; 2], cells: &mut Vec<Cell>) {
    for bit in bits::ones(rows::occupied(leaf)) {
        let place = [x + bit as i64 % 8, y + bit as i64 / 8];
        cells.push(Cell::new(place, rows::state_at(leaf, bit)));
    }
}

pub(crate) fn to_pattern(cells: &[Cell]) -> Result<Pattern> {
    Pattern::from_places(cells.iter().map(|cell| (cell.place(), cell.state())), None)
}

/// What a list of so many cells takes.
pub(crate) fn bytes_for(count: usize) -> u128 {
    /// The vector, and the allocator's own words.
    const OVERHEAD: u128 = 48;
    count as u128 * size_of::<Cell>() as u128 + OVERHEAD
}

pub(crate) fn moved(cells: &[Cell], by: [i64; 2]) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |cell| cell.moved(by))
}

/// The top left and the bottom right of the box round some cells.
pub(crate) fn corners<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> [[i64; 2]; 2] {
    cells.into_iter().fold([[BIAS; 2], [-BIAS; 2]], |[[left, top], [right, bottom]], cell| {
        let [x, y] = cell.place();
        [[left.min(x), top.min(y)], [right.max(x), bottom.max(y)]]
    })
}

/// Each 3 x 3 block that has any of some sorted cells of one state: its centre, and a bit for each of its places in
/// reading order. It merges nine copies of the cells, each moved to the centre of a block that has it.
pub(crate) fn blocks(cells: &[Cell]) -> impl Iterator<Item = (Cell, u16)> {
    let mut seen_from: [_; 9] = std::array::from_fn(|bit| {
        moved(cells, [1 - bit as i64 % 3, 1 - bit as i64 / 3]).peekable()
    });
    std::iter::from_fn(move || {
        let centre = seen_from.iter_mut().filter_map(|cells| cells.peek().copied()).min()?;
        let seen = seen_from.iter_mut().map(|cells| cells.next_if_eq(&centre).is_some());
        Some((centre, seen.enumerate().map(|(bit, is_live)| u16::from(is_live) << bit).sum()))
    })
}

/// The index of each of the sorted cells that is in the box with this top left and bottom right.
pub(crate) fn within(cells: &[Cell], [first, last]: [[i64; 2]; 2]) -> impl Iterator<Item = usize> {
    let index = move |place| cells.partition_point(|&cell| cell < Cell::new(place, 0));
    let [start, end] = [first, [last[0], last[1] + 1]].map(index);
    // Most boxes have no cell even in their columns.
    let columns = (first[0]..=last[0]).filter(move |_| start < end);
    columns.flat_map(move |x| index([x, first[1]])..index([x, last[1] + 1]))
}

/// How far the sorted cells of `one` must move to be those of `other`, if there are any and they can.
pub(crate) fn shift_between(one: &[Cell], other: &[Cell]) -> Option<[i64; 2]> {
    let [from, to] = [one.first()?.place(), other.first()?.place()];
    let shift = [to[0] - from[0], to[1] - from[1]];
    (one.len() == other.len() && moved(one, shift).eq(other.iter().copied())).then_some(shift)
}

/// The places at which any of some sorted lists has a cell.
#[derive(Default)]
pub(crate) struct Envelope {
    places: Vec<Cell>,
    distinct: usize,
}

impl Envelope {
    pub(crate) fn add(&mut self, cells: &[Cell]) {
        self.places.extend(cells.iter().map(|cell| cell.with_state(0)));
        if self.places.len() > 2 * self.distinct {
            self.tidy();
        }
    }

    /// The most that it takes while so many more cells are added. The sort needs half as much again.
    pub(crate) fn bytes_with(&self, count: usize) -> u128 {
        bytes_for(self.places.len() + count) * 3 / 2
    }

    /// The places, as sorted cells in state 0.
    pub(crate) fn into_places(mut self) -> Vec<Cell> {
        self.tidy();
        self.places.shrink_to_fit();
        self.places
    }

    fn tidy(&mut self) {
        // This sort merges runs that are in order.
        self.places.sort();
        self.places.dedup();
        self.distinct = self.places.len();
    }
}

/// Each of the sorted `cells`, with the index of its place in their `envelope`.
pub(crate) fn located(cells: &[Cell], envelope: &[Cell]) -> impl Iterator<Item = (Cell, usize)> {
    cells.iter().scan(0, |index, &cell| {
        *index +=
            envelope[*index..].iter().take_while(|&&place| place < cell.with_state(0)).count();
        Some((cell, *index))
    })
}

/// Numbers that are joined into sets, each known by its least.
#[derive(Default)]
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub(crate) fn new(count: usize) -> Self {
        Sets((0..count as u32).collect())
    }

    #[inline]
    fn least(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    #[inline]
    pub(crate) fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.least(one), self.least(other));
        self.0[one.max(other)] = one.min(other) as u32;
    }

    /// How many sets there are, and which each number is in. They are counted in order of their least.
    pub(crate) fn into_labels(mut self) -> (usize, Vec<u32>) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let lesser = self.0[member] as usize;
            self.0[member] = if lesser == member { count } else { self.0[lesser] };
            count += u32::from(lesser == member);
        }
        (count as usize, self.0)
    }
}

/// Gives `join` enough pairs of indices to connect all sorted cells that are within `gap` columns
/// and rows of each other.
pub(crate) fn link(cells: &[Cell], [across, down]: [i64; 2], mut join: impl FnMut(usize, usize)) {
    let row = |index: usize| cells[index].place()[1];
    let (mut columns, mut nearest) = (Vec::<(i64, Range<usize>)>::new(), 0);
    for column in cells.chunk_by(|one, other| one.place()[0] == other.place()[0]) {
        let (x, start) = (column[0].place()[0], columns.last().map_or(0, |last| last.1.end));
        let own = start..start + column.len();
        own.clone()
            .skip(1)
            .filter(|&at| row(at) - row(at - 1) <= down)
            .for_each(|at| join(at - 1, at));
        nearest += columns[nearest..].iter().take_while(|earlier| x - earlier.0 > across).count();
        for (_, earlier) in &columns[nearest..] {
            let (mut first, mut end) = (earlier.start, earlier.start);
            for index in own.clone() {
                first += (first..earlier.end).take_while(|&at| row(at) < row(index) - down).count();
                end += (end..earlier.end).take_while(|&at| row(at) <= row(index) + down).count();
                // Any between these two is within the gap of one of them.
                if first < end {
                    join(first, index);
                    join(end - 1, index);
                }
            }
        }
        columns.push((x, own));
    }
}

/// Cells in *clumps*, which are more than some gap apart.
#[derive(Default)]
pub(crate) struct Clumps {
    /// The sorted cells of one clump, then those of the next.
    cells: Vec<Cell>,
    ends: Vec<usize>,
}

impl Clumps {
    pub(crate) fn clear(&mut self) {
        self.cells.clear();
        self.ends.clear();
    }

    pub(crate) fn push(&mut self, clump: &[Cell]) {
        self.cells.extend_from_slice(clump);
        self.ends.push(self.cells.len());
    }

    /// Adds the clumps of some sorted cells.
    pub(crate) fn part(&mut self, cells: &[Cell], gap: [i64; 2]) {
        let mut sets = Sets::new(cells.len());
        link(cells, gap, |one, other| sets.join(one, other));
        let (count, labels) = sets.into_labels();
        self.add_labelled(count, cells.iter().copied().zip(labels.iter().copied()));
    }

    /// Adds so many clumps. Each cell comes with the number of its own.
    #[inline]
    pub(crate) fn add_labelled(
        &mut self,
        count: usize,
        cells: impl Iterator<Item = (Cell, u32)> + Clone,
    ) {
        let earlier = self.ends.len();
        self.ends.resize(earlier + count, 0);
        let (ends, mut total) = (&mut self.ends[earlier..], self.cells.len());
        cells.clone().for_each(|(_, label)| ends[label as usize] += 1);
        ends.iter_mut().for_each(|end| (*end, total) = (total, total + *end));
        self.cells.resize(total, Cell(0));
        for (cell, label) in cells {
            self.cells[ends[label as usize]] = cell;
            ends[label as usize] += 1;
        }
    }

    /// Sorts the cells of each clump, and drops the clumps that have none.
    pub(crate) fn tidy(&mut self) {
        self.ends.dedup();
        self.ends.retain(|&end| end > 0);
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).for_each(|(&start, &end)| self.cells[start..end].sort_unstable());
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Cell]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.cells[start..end])
    }

    /// All the cells.
    pub(crate) fn sorted(&self) -> Vec<Cell> {
        let mut cells = self.cells.clone();
        cells.sort_unstable();
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linking_connects_what_all_pairs_connect() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let gap = [random.i64(1..5), random.i64(1..5)];
            let mut cells: Vec<_> =
                (0..40).map(|_| Cell::new([random.i64(-15..15), random.i64(-15..15)], 1)).collect();
            cells.sort();
            let (mut quick, mut plain) = (Sets::new(40), Sets::new(40));
            link(&cells, gap, |one, other| quick.join(one, other));
            for (one, other) in (0..40).flat_map(|one| (0..one).map(move |other| (one, other))) {
                let [here, there] = [one, other].map(|index| cells[index].place());
                if (0..2).all(|axis| (here[axis] - there[axis]).abs() <= gap[axis]) {
                    plain.join(one, other);
                }
            }
            assert_eq!(quick.into_labels(), plain.into_labels());
        }
    }
}
