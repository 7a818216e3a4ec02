//! The rules applied one cell at a time, with no tricks. Every other engine is tested against this.

use std::collections::{HashMap, HashSet};

use super::{Engine, Run, Windowed, rows};
use crate::bits;
use crate::error::Result;
use crate::geometry::{Bounds, Edges, Point, Rect};
use crate::grid::Grid;
use crate::memory;
use crate::number::Count;
use crate::options::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::rule::{Family, Rule};

const EIGHT_NEIGHBOURS: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const FOUR_NEIGHBOURS: [(i64, i64); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

pub(super) struct Reference {
    rule: Rule,
    /// The position of the cell that `cells` calls (0, 0).
    origin: Point,
    cells: Cells,
    memory: Option<u64>,
}

enum Cells {
    /// Every state, row by row.
    Bounded(Bounds, Vec<u8>),
    /// The states that are not 0.
    Unbounded(HashMap<(i64, i64), u8>),
}

impl Cells {
    /// `None` beyond a closed edge.
    fn get(&self, x: i64, y: i64) -> Option<u8> {
        match self {
            Cells::Unbounded(states) => Some(states.get(&(x, y)).copied().unwrap_or(0)),
            Cells::Bounded(bounds, states) => {
                let (width, height) = (bounds.width as i64, bounds.height as i64);
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    Some(states[(y * width + x) as usize])
                } else if bounds.edges == Edges::Wrapped {
                    Some(states[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize])
                } else {
                    None
                }
            }
        }
    }

    fn next_state(&self, rule: Family, x: i64, y: i64) -> u8 {
        let state = self.get(x, y).unwrap_or(0);
        let count = |neighbours: &[(i64, i64)], wanted: u8| {
            neighbours.iter().filter(|(dx, dy)| self.get(x + dx, y + dy) == Some(wanted)).count()
        };
        match rule {
            Family::LifeLike(rule) => rule.lives(state == 1, count(&EIGHT_NEIGHBOURS, 1)).into(),
            Family::RockPaperScissors => {
                let predator = (state + 1) % 3;
                if count(&FOUR_NEIGHBOURS, predator) > 0 { predator } else { state }
            }
        }
    }

    fn next_generation(&self, rule: Family) -> Cells {
        match self {
            Cells::Bounded(bounds, _) => {
                let next = positions(bounds).map(|(x, y)| self.next_state(rule, x, y));
                Cells::Bounded(*bounds, next.collect())
            }
            Cells::Unbounded(states) => {
                // Without B0, only the occupied cells and their neighbours can be occupied next.
                let mut candidates: HashSet<_> = states.keys().copied().collect();
                for (x, y) in states.keys() {
                    candidates.extend(EIGHT_NEIGHBOURS.map(|(dx, dy)| (x + dx, y + dy)));
                }
                let next =
                    candidates.into_iter().map(|(x, y)| ((x, y), self.next_state(rule, x, y)));
                Cells::Unbounded(next.filter(|&(_, state)| state != 0).collect())
            }
        }
    }

    /// The cells that are not in state 0.
    fn occupied(&self) -> Box<dyn Iterator<Item = ((i64, i64), u8)> + '_> {
        match self {
            Cells::Bounded(bounds, states) => {
                Box::new(positions(bounds).zip(states.iter().copied()).filter(|cell| cell.1 != 0))
            }
            Cells::Unbounded(states) => Box::new(states.iter().map(|(&at, &state)| (at, state))),
        }
    }
}

fn positions(bounds: &Bounds) -> impl Iterator<Item = (i64, i64)> {
    (0..bounds.height as i64).flat_map(|y| (0..bounds.width as i64).map(move |x| (x, y)))
}

/// Roughly what the hash tables of one step take for each occupied cell.
const UNBOUNDED_BYTES_A_CELL: u128 = 200;

impl Reference {
    pub(super) fn new(rule: &Rule, area: &Rect, options: &Options) -> Result<Self> {
        let (origin, cells) = match rule.topology().bounds() {
            Some(bounds) => {
                memory::check(2 * bounds.width as u128 * bounds.height as u128, options.memory)?;
                (bounds.corner(), Cells::Bounded(bounds, vec![0; bounds.width * bounds.height]))
            }
            None => (area.corner(), Cells::Unbounded(HashMap::new())),
        };
        Ok(Reference { rule: rule.clone(), origin, cells, memory: options.memory })
    }

    fn check_memory(&self, new_cells: u128) -> Result<()> {
        let Cells::Unbounded(states) = &self.cells else { return Ok(()) };
        memory::check((states.len() as u128 + new_cells) * UNBOUNDED_BYTES_A_CELL, self.memory)
    }
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn advance(&mut self, run: &mut Run) -> Result<()> {
        while run.next_steps(1).is_some() {
            self.check_memory(0)?;
            self.cells = self.cells.next_generation(self.rule.family()?);
            run.record(1)?;
        }
        Ok(())
    }

    fn state_counts(&self) -> Vec<Count> {
        let count =
            |state| self.cells.occupied().filter(|cell| usize::from(cell.1) == state).count();
        (1..self.rule.states()).map(|state| (count(state) as u64).into()).collect()
    }

    fn bounding_box(&self) -> Option<Rect> {
        let xs = || self.cells.occupied().map(|((x, _), _)| x);
        let ys = || self.cells.occupied().map(|((_, y), _)| y);
        let (left, top, right, bottom) = (xs().min()?, ys().min()?, xs().max()?, ys().max()?);
        let (width, height) = (right - left + 1, bottom - top + 1);
        Some(Rect::at(self.origin.moved(left, top), width as usize, height as usize))
    }

    fn pattern(&self) -> Result<Pattern> {
        rows::to_pattern(self)
    }

    fn windowed(&self) -> Option<&dyn Windowed> {
        Some(self)
    }
}

impl Windowed for Reference {
    fn read(&self, corner: &Point, window: &mut Grid) {
        let (left, top) = corner.offset_from(&self.origin);
        for ((x, y), state) in self.cells.occupied() {
            let (x, y) = (x - left, y - top);
            if (0..window.width() as i64).contains(&x) && (0..window.height() as i64).contains(&y) {
                window.set(x as usize, y as usize, state);
            }
        }
    }

    fn write(&mut self, corner: &Point, window: &Grid) -> Result<()> {
        self.check_memory(
            window.occupied_words().map(|(_, _, cells)| u128::from(cells.count_ones())).sum(),
        )?;
        let (left, top) = corner.offset_from(&self.origin);
        for (first_column, row, cells) in window.occupied_words() {
            for column in bits::ones(cells).map(|bit| first_column + bit) {
                let (x, y, state) =
                    (left + column as i64, top + row as i64, window.get(column, row));
                match &mut self.cells {
                    Cells::Bounded(bounds, states) => {
                        states[y as usize * bounds.width + x as usize] = state;
                    }
                    Cells::Unbounded(states) => _ = states.insert((x, y), state),
                }
            }
        }
        Ok(())
    }
}
