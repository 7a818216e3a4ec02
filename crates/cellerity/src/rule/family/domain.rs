//! The cases that a cell can be in, listed in three ways: by its cells, by their counts, or by their weighted sum.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Lookup, Neighbour, Neighbourhood, WeightedSum};
use crate::base::{Error, Result, cold_sort, ensure, named_variants};

/// The most cases that are listed.
pub(crate) const MOST_CASES: u64 = 1 << 24;

/// The cells that a rule made by [`Rule::from_function`](crate::Rule::from_function) looks at. It parses from and
/// prints as `moore`, `von_neumann`, `hexagonal` or `line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NeighbourhoodKind {
    /// The whole square round the cell.
    Moore,
    /// The diamond in that square.
    VonNeumann,
    /// The square without its north-east and south-west corners, which is a hexagon when the rows are sheared.
    Hexagonal,
    /// The cells to the left and the right, in one dimension.
    Line,
}

named_variants! {
    NeighbourhoodKind, "a neighbourhood", Moore = "moore", VonNeumann = "von_neumann",
    Hexagonal = "hexagonal", Line = "line"
}

impl NeighbourhoodKind {
    pub(crate) fn most_range(self) -> usize {
        if self == Self::Line { 500 } else { 50 }
    }

    /// What follows the `N` of HROT. A line is the middle row of the square.
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Moore | Self::Line => 'M',
            Self::VonNeumann => 'N',
            Self::Hexagonal => 'H',
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Domain {
    pub(crate) states: usize,
    pub(crate) kind: NeighbourhoodKind,
    pub(crate) range: usize,
}

impl Domain {
    pub(crate) fn new(states: usize, kind: NeighbourhoodKind, range: usize) -> Result<Self> {
        let most = kind.most_range();
        ensure!((2..=256).contains(&states), "a rule has from 2 to 256 states, not {states}");
        ensure!((1..=most).contains(&range), "the range must be from 1 to {most}, not {range}");
        Ok(Domain { states, kind, range })
    }

    fn rows_up(self) -> usize {
        if self.kind == NeighbourhoodKind::Line { 0 } else { self.range }
    }

    /// The places in the square round a cell, or in its row.
    pub(crate) fn places(self) -> usize {
        (2 * self.range + 1) * (2 * self.rows_up() + 1)
    }

    /// A cell's place there, in reading order.
    pub(crate) fn place_of(self, right: i32, down: i32) -> usize {
        let side = 2 * self.range as i32 + 1;
        ((down + self.rows_up() as i32) * side + right + self.range as i32) as usize
    }

    /// In reading order, without the cell itself.
    pub(crate) fn neighbours(self) -> Vec<Neighbour> {
        let (range, rows) = (self.range as i32, self.rows_up() as i32);
        let shape = Neighbourhood::named(self.kind.letter(), self.range);
        let places = (-rows..=rows).flat_map(|y| (-range..=range).map(move |x| (x, y)));
        let cells =
            places.map(|(x, y)| Neighbour { right: x, down: y, weight: shape.weight(x, y) });
        cells.filter(|cell| cell.weight != 0).collect()
    }

    /// How many there are of a cell and its neighbours. It saturates.
    pub(crate) fn arrangements(self) -> u64 {
        (self.states as u64).saturating_pow(self.neighbours().len() as u32 + 1)
    }

    /// Lists every arrangement. `next_state` gets all the [`places`](Self::places), with 0 in those that do not count.
    pub(crate) fn by_cells(
        self,
        mut next_state: impl FnMut(&[u8]) -> Result<u8>,
    ) -> Result<Lookup> {
        // At range 1 this is the order of Golly's trees.
        let mut cells: Vec<_> =
            self.neighbours().iter().rev().map(|at| [at.right, at.down]).collect();
        cells.insert(0, [0; 2]);
        cold_sort::by_key(&mut cells, |[right, down]| right.abs() + down.abs());
        let (states, count) = (self.states, cells.len());
        check_cases(
            self.arrangements(),
            format!("{states}^{count} arrangements of {count} cells"),
        )?;

        let places: Vec<_> =
            cells.iter().map(|&[right, down]| self.place_of(right, down)).collect();
        let sums = cells.into_iter().map(|cell| WeightedSum::of_cell(cell, states)).collect();
        let mut block = vec![0; self.places()];
        self.on_its_grid(Lookup::tabulate(sums, &|_, _| true, |totals| {
            places.iter().zip(totals).for_each(|(&place, &state)| block[place] = state as u8);
            next_state(&block)
        }))
    }

    /// Lists every way to count the neighbours. `next_state` gets the cell's state, and the neighbours in each state.
    pub(crate) fn by_counts(
        self,
        next_state: impl FnMut(u8, &[usize]) -> Result<u8>,
    ) -> Result<Lookup> {
        self.by_merged_counts(&self.own_state().values, next_state)
    }

    /// `alike` has for each state the lowest that counts the same, and all of them are counted as that one.
    pub(crate) fn by_merged_counts(
        self,
        alike: &[u8],
        mut next_state: impl FnMut(u8, &[usize]) -> Result<u8>,
    ) -> Result<Lookup> {
        let (states, cells) = (self.states, self.neighbours());
        let counted: Vec<_> =
            (1..states).filter(|&state| usize::from(alike[state]) == state).collect();
        let neighbours = cells.len();
        let cases = (1..=counted.len() as u64)
            .fold(states as u64, |cases, at| (cases * (neighbours as u64 + at) / at).min(1 << 40));
        check_cases(cases, format!("the counts of {states} states among {neighbours} neighbours"))?;

        let count = |&state: &usize| WeightedSum {
            cells: cells.clone(),
            values: alike.iter().map(|&lowest| (usize::from(lowest) == state).into()).collect(),
        };
        let sums = [self.own_state()].into_iter().chain(counted.iter().map(count)).collect();
        let can_occur = |level: usize, totals: &[usize]| {
            level == 0 || totals[level..].iter().sum::<usize>() <= neighbours
        };
        let mut counts = vec![0; states];
        self.on_its_grid(Lookup::tabulate(sums, &can_occur, |totals| {
            counted.iter().zip(&totals[1..]).for_each(|(&state, &count)| counts[state] = count);
            counts[0] = neighbours - totals[1..].iter().sum::<usize>();
            next_state(totals[0] as u8, &counts)
        }))
    }

    /// Lists every total that can occur. `weights` has one for each of the [`places`](Self::places), or else is
    /// empty, for 1 at each neighbour. `next_state` gets the cell's state, and the sum of weights times states.
    pub(crate) fn by_sum(
        self,
        weights: &[i32],
        mut next_state: impl FnMut(u8, i64) -> Result<u8>,
    ) -> Result<Lookup> {
        let (own_weight, cells) = self.weighted(weights)?;
        let (states, highest) = (self.states, self.states as i64 - 1);
        let least: i64 = cells.iter().map(|cell| highest * i64::from(cell.weight.min(0))).sum();
        let sum = WeightedSum { cells, ..self.own_state() };
        let totals = sum.span() + 1;
        check_cases(states as u64 * totals, format!("{states} states times {totals} totals"))?;

        let reached = totals_of(&sum);
        let sums = [self.own_state()].into_iter().chain((totals > 1).then_some(sum)).collect();
        let can_occur = |level, totals: &[usize]| level == 0 || reached.bit(totals[1] as u64);
        self.on_its_grid(Lookup::tabulate(sums, &can_occur, |totals| {
            let (own, others) = (totals[0] as i64, totals.get(1).map_or(0, |&total| total as i64));
            next_state(own as u8, least + others + own * i64::from(own_weight))
        }))
    }

    /// The cell's own weight, and the neighbours that have one.
    fn weighted(self, weights: &[i32]) -> Result<(i32, Vec<Neighbour>)> {
        let (mut cells, places, given) = (self.neighbours(), self.places(), weights.len());
        if weights.is_empty() {
            return Ok((0, cells));
        }
        ensure!(given == places, "this neighbourhood needs {places} weights, not {given}");
        cells
            .iter_mut()
            .for_each(|cell| cell.weight = weights[self.place_of(cell.right, cell.down)]);
        cells.retain(|cell| cell.weight != 0);
        let own = weights[places / 2];
        ensure!(
            cells.len() + usize::from(own != 0) == weights.iter().filter(|&&it| it != 0).count(),
            "a cell outside the {} neighbourhood must have the weight 0",
            self.kind
        );
        Ok((own, cells))
    }

    fn own_state(self) -> WeightedSum {
        WeightedSum::of_cell([0; 2], self.states)
    }

    fn on_its_grid(self, rule: Result<Lookup>) -> Result<Lookup> {
        Ok(Lookup { is_hexagonal: self.kind == NeighbourhoodKind::Hexagonal, ..rule? })
    }
}

fn check_cases(cases: u64, what: String) -> Result<()> {
    match cases {
        ..=MOST_CASES => Ok(()),
        _ => Err(Error::TooLarge(format!("{what} are too many cases to list: the limit is 2^24"))),
    }
}

/// A bit for each total that a sum of states can have.
fn totals_of(sum: &WeightedSum) -> BigUint {
    let mut multiples = BTreeMap::<u64, u64>::new();
    for cell in &sum.cells {
        *multiples.entry(cell.weight.unsigned_abs().into()).or_default() +=
            u64::from(sum.highest_value());
    }
    let mut reached = BigUint::from(1u8);
    for (weight, most) in multiples {
        let mut covered = 0;
        while covered < most {
            let more = (covered + 1).min(most - covered);
            reached |= &reached << (more * weight);
            covered += more;
        }
    }
    reached
}
