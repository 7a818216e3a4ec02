//! The order of a pattern's rows, and how they lie on the plane.
//!
//! The strip runs down from the pattern's front. After one period, the pattern has moved `rise` rows up and `drift`
//! columns along the rows. Row `y` of phase `t` has the index `period * y + rise * t`, and where several phases share
//! that number, they follow it in order. A *path* is the rows from index 0 on, of which the first few are empty.

use num_integer::gcd;

use super::Row;
use crate::analysis::orbit::Turn;
use crate::cells::Transform;
use crate::cells::list::Cell;
use crate::find::query::Motion;
use crate::find::{Goal, Query, Symmetry, Wanted};

pub(super) struct Strip {
    pub(super) period: usize,
    /// It is negative at the speed of light, where the strip starts at the back. From the front, a row would have
    /// to be known before those that make it.
    rise: i64,
    drift: usize,
    /// The columns in which cells can be.
    pub(super) columns: usize,
    /// Those, and the columns into which the last phase drifts.
    pub(super) width: usize,
    /// The rows of a box.
    height: Option<i64>,
    /// What lies beyond column 0: `None`, or a kind of mirror.
    pub(super) symmetry: Symmetry,
    /// From the strip to the plane.
    pub(super) turn: Turn,
    /// How many different steps the rule takes in turn.
    pub(super) rule_phases: usize,
    /// Whether each pattern has a mirror image in the strip too.
    is_reversible: bool,
    /// The periods that a find must not have.
    shorter: Vec<usize>,
    lists_all: bool,
    /// The index of row 0 of each phase.
    tops: Vec<i64>,
    /// The phase of each index, modulo the period.
    phases: Vec<usize>,
    /// The index of the first row that can have cells.
    pub(super) first: usize,
    /// A path has begun its pattern by this index.
    pub(super) last_start: usize,
    /// So many rows decide all that can follow them.
    pub(super) history: usize,
}

/// The rows that restrict one row, apart from the two above it.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    /// The row above becomes the row with this index, moved by `drift`.
    pub(super) result: usize,
    pub(super) drift: u32,
    pub(super) rule_phase: usize,
    pub(super) is_inside: bool,
}

impl Strip {
    /// `turns` are the rule's symmetries.
    pub(super) fn new(query: &Query, turns: &[Turn]) -> Self {
        let stencil = query.rule.stencil().expect("the rule has been checked");
        let motion @ Motion { period, shift } = query.motion().expect("it comes back");
        let (turn, columns, height) = Self::orientation(query, period as i64, shift);
        let [drift, down] = turn.inverse().of(shift);
        let (rise, length) = (-down, period as i64);
        let shared = gcd(length, rise);
        let offsets: Vec<_> = (0..length).map(|t| rise * t + t * shared / length).collect();
        let first = 4 * period;
        let origin = first as i64 - offsets.iter().min().unwrap_or(&0);
        let tops: Vec<_> = offsets.iter().map(|offset| origin + offset).collect();
        let mut phases = vec![0; period];
        tops.iter().enumerate().for_each(|(phase, top)| phases[(top % length) as usize] = phase);
        let rule_phases = stencil.phases;
        // Any pattern can be moved up to the top of a box. With no box, its phase can be chosen too.
        let last_start = match (height, rule_phases) {
            (Some(_), _) => tops.iter().max().map_or(first, |&top| top as usize),
            (None, 1) if rise > 0 => first,
            (None, _) => first + gcd(length, 2 * rise) as usize - 1,
        };
        let mirror = turn.inverse().then(Transform::MirrorLeftRight.into()).then(turn);
        Strip {
            period,
            rise,
            drift: drift as usize,
            columns: columns as usize,
            width: (columns + drift) as usize,
            height,
            symmetry: query.mirror().map_or(Symmetry::None, |(_, kind)| kind),
            turn,
            rule_phases,
            is_reversible: drift == 0
                && query.symmetry == Symmetry::None
                && turns.contains(&mirror),
            shorter: motion.shorter(stencil).map(|motion| motion.period).collect(),
            lists_all: query.wanted == Wanted::All,
            tops,
            phases,
            first,
            last_start,
            history: if rise < 0 { 3 * period } else { 2 * period },
        }
    }

    /// The turn that gives the narrowest strip, with its columns and its height.
    fn orientation(query: &Query, period: i64, shift: [i64; 2]) -> (Turn, i64, Option<i64>) {
        let is_mirrored = query.mirror().is_some();
        let (axis, kind) = query.mirror().unwrap_or((Symmetry::axis_across(shift), Symmetry::None));
        let lying = |turn: Turn| {
            let [drift, down] = turn.inverse().of(shift);
            let is_across = turn.of([1, 0])[axis] != 0;
            let (columns, height) = match (&query.goal, query.size()) {
                (Goal::Ship { width, .. }, _) => is_across.then_some((i64::from(*width), None))?,
                (_, size) => {
                    let [across, along] = turn.inverse().of(size?).map(i64::abs);
                    let half = (across + i64::from(kind == Symmetry::Odd)) / 2;
                    (if is_mirrored { half } else { across }, Some(along))
                }
            };
            let fits = drift >= 0 && (down == period || (1 - period..=0).contains(&down));
            (fits && (is_across || !is_mirrored)).then_some((turn, columns, height))
        };
        let all = Transform::ALL.into_iter().filter_map(|transform| lying(transform.into()));
        let width = |(turn, columns, _): &(Turn, i64, _)| columns + turn.inverse().of(shift)[0];
        all.min_by_key(width).expect("it is no faster than light")
    }

    /// The row and the phase.
    fn place(&self, index: usize) -> (i64, usize) {
        let phase = self.phases[index % self.period];
        ((index as i64 - self.tops[phase]) / self.period as i64, phase)
    }

    /// Rows before the start of a path are as empty as its first.
    fn index(&self, y: i64, phase: usize) -> usize {
        (self.tops[phase] + y * self.period as i64).max(0) as usize
    }

    /// The index of the same row a generation earlier.
    pub(super) fn earlier(&self, index: usize) -> usize {
        match self.place(index) {
            (y, 0) => self.index(y - self.rise, self.period - 1),
            (y, phase) => self.index(y, phase - 1),
        }
    }

    pub(super) fn constraint(&self, index: usize) -> Constraint {
        let (y, phase) = self.place(index);
        let (result, drift) = match phase + 1 == self.period {
            true => (self.index(y - 1 + self.rise, 0), self.drift as u32),
            false => (self.index(y - 1, phase + 1), 0),
        };
        let is_inside = self.height.is_none_or(|height| (0..height).contains(&y));
        Constraint { result, drift, rule_phase: phase % self.rule_phases, is_inside }
    }

    pub(super) fn is_a_box(&self) -> bool {
        self.height.is_some()
    }

    /// The length of a path that has all the rows of the box, if there is one.
    pub(super) fn end_of_box(&self) -> Option<usize> {
        self.height.map(|height| self.last_start + (height as usize - 1) * self.period + 1)
    }

    /// Paths have the same future only if their lengths differ by a multiple of this.
    pub(super) fn cycle(&self) -> usize {
        let is_uniform = self.rise > 0 && gcd(self.period as i64, self.rise) == 1;
        if is_uniform && self.rule_phases == 1 && !self.is_a_box() { 1 } else { self.period }
    }

    /// Whether any pattern that starts so is found elsewhere: moved, mirrored or in another phase. The shorter
    /// paths must have passed.
    pub(super) fn is_redundant(&self, path: &[Row]) -> bool {
        let (&row, index) = (&path[path.len() - 1], path.len() - 1);
        let mirrored = |row: Row| row.reverse_bits() >> (Row::BITS as usize - self.columns);
        let is_top = |index: &usize| !self.is_a_box() || self.place(*index).0 == 0;
        if index == self.last_start && (self.first..=index).filter(is_top).all(|at| path[at] == 0) {
            return true;
        }
        if (self.rise, self.drift, self.rule_phases) == (0, 0, 1) {
            let highest = if self.is_reversible { row.max(mirrored(row)) } else { row };
            return index <= self.last_start
                && (highest > path[self.first] || path[self.first] == 0);
        }
        self.is_reversible
            && mirrored(row) < row
            && path[self.first..index].iter().all(|&row| mirrored(row) == row)
    }

    /// A bit for each of the shorter periods that the rows so far fit too.
    pub(super) fn shorter_periods(&self, path: &[Row]) -> u32 {
        let repeats = |period: usize| {
            let times = self.period / period;
            (self.period..path.len()).all(|index| {
                let (y, phase) = self.place(index);
                let earlier = phase.checked_sub(period);
                let earlier = earlier.map(|phase| self.index(y + self.rise / times as i64, phase));
                let row = earlier.and_then(|earlier| path.get(earlier));
                row.is_none_or(|row| row << (self.drift / times) == path[index])
            })
        };
        self.shorter.iter().rfold(0, |bits, &period| bits << 1 | u32::from(repeats(period)))
    }

    /// Whether it is worth looking for another object behind one that fits these shorter periods. Two objects can
    /// have the full period only together, and otherwise each is found alone.
    pub(super) fn may_go_on(&self, shorter_periods: u32) -> bool {
        let is_a_part = (1..self.shorter.len() as u32).contains(&shorter_periods.count_ones());
        self.is_a_box() && (self.lists_all || is_a_part)
    }

    pub(super) fn population(&self, row: Row) -> u32 {
        match self.symmetry {
            Symmetry::None => row.count_ones(),
            Symmetry::Odd => 2 * row.count_ones() - (row & 1),
            _ => 2 * row.count_ones(),
        }
    }

    /// The column whose cell is beyond column 0 by so many, if that can be alive.
    pub(super) fn reflected(&self, beyond: i64) -> Option<i64> {
        match self.symmetry {
            Symmetry::Odd => Some(beyond),
            Symmetry::Even => Some(beyond - 1),
            Symmetry::Gutter => (beyond > 1).then_some(beyond - 2),
            _ => None,
        }
    }

    /// The cells of phase 0 on the plane.
    pub(super) fn cells(&self, path: &[Row]) -> Vec<Cell> {
        let columns = self.columns as i64;
        let mut cells = Vec::new();
        for index in (self.tops[0] as usize % self.period..path.len()).step_by(self.period) {
            let source = |x: i64| if x < 0 { self.reflected(-x) } else { Some(x) };
            let is_live = |x: &i64| source(*x).is_some_and(|column| path[index] >> column & 1 == 1);
            let place = |x| self.turn.of([x, self.place(index).0]);
            cells.extend((-columns - 1..columns).filter(is_live).map(|x| Cell::new(place(x), 1)));
        }
        cells
    }
}
