//! The rules applied one cell at a time, with no tricks. Every other engine is tested against this.

use hashbrown::{HashMap, HashSet};

use super::{Engine, Fillable, Run};
use crate::base::{Count, Point, Rect, Result, bits};
use crate::cells::{CellSource, Grid, Storage};
use crate::jobs::Options;
use crate::platform::memory;
use crate::rule::{Meaning, Rule};

pub(super) struct Reference {
    rule: Rule,
    /// The position of the cell that `cells` calls (0, 0). It is a bounded side's first.
    origin: Point,
    cells: Cells,
    memory: Option<u64>,
}

enum Cells {
    /// The width, and every state, row by row.
    Finite(i64, Vec<u8>),
    /// The states that are not 0.
    Infinite(HashMap<[i64; 2], u8>),
}

impl Cells {
    fn get(&self, [x, y]: [i64; 2]) -> u8 {
        match self {
            Cells::Finite(width, states) => states[(y * width + x) as usize],
            Cells::Infinite(states) => states.get(&[x, y]).copied().unwrap_or(0),
        }
    }

    /// The cells that are not in state 0.
    fn occupied(&self) -> Box<dyn Iterator<Item = ([i64; 2], u8)> + '_> {
        match self {
            Cells::Finite(width, states) => {
                Box::new(positions(*width).zip(states.iter().copied()).filter(|cell| cell.1 != 0))
            }
            Cells::Infinite(states) => Box::new(states.iter().map(|(&at, &state)| (at, state))),
        }
    }
}

fn positions(width: i64) -> impl Iterator<Item = [i64; 2]> {
    (0..).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// Roughly what the hash tables of one step take for each occupied cell.
const INFINITE_BYTES_A_CELL: u128 = 200;

impl Reference {
    pub(super) fn new(rule: &Rule, area: &Rect, options: &Options) -> Result<Self> {
        let cells = match rule.topology().area().as_ref().map(Rect::size) {
            Some((width, height)) => {
                memory::check(2 * width as u128 * height as u128, options.memory)?;
                Cells::Finite(width as i64, vec![0; width * height])
            }
            None => Cells::Infinite(HashMap::new()),
        };
        let origin = rule.topology().corner_or(area.corner());
        Ok(Reference { rule: rule.clone(), origin, cells, memory: options.memory })
    }

    fn check_memory(&self, new_cells: u128) -> Result<()> {
        let Cells::Infinite(states) = &self.cells else { return Ok(()) };
        memory::check((states.len() as u128 + new_cells) * INFINITE_BYTES_A_CELL, self.memory)
    }

    fn next_generation(&self, run: &mut Run) -> Result<Cells> {
        let (family, topology) = (self.rule.family()?, self.rule.topology());
        let (meaning, [odd_x, odd_y]) =
            (Meaning::new(family, run.phase()), topology.parities(&self.origin));
        let [across, up] = family.stencil().reach.map(|reach| reach as i64);
        // A large neighbourhood makes even one generation long.
        let (mut visits, a_report) = (0, (1 << 22) / ((2 * across + 1) * (2 * up + 1)));
        let mut check_in = || {
            visits += 1;
            if visits % a_report == 0 { run.check_in() } else { Ok(()) }
        };
        let next = |[x, y]: [i64; 2]| {
            let neighbour = |right: i32, down: i32| {
                let cell = topology.resolve([x + i64::from(right), y + i64::from(down)])?;
                Some(self.cells.get(cell))
            };
            meaning.next_state(neighbour, [odd_x != (x % 2 != 0), odd_y != (y % 2 != 0)])
        };
        match &self.cells {
            Cells::Finite(width, states) => {
                let cells = positions(*width).take(states.len());
                Ok(Cells::Finite(
                    *width,
                    cells.map(|cell| check_in().map(|()| next(cell))).collect::<Result<_>>()?,
                ))
            }
            Cells::Infinite(states) => {
                // Only the cells in range of an occupied one can be occupied next.
                let mut candidates = HashSet::new();
                for &[x, y] in states.keys() {
                    check_in()?;
                    let near = (y - up..=y + up)
                        .flat_map(|y| (x - across..=x + across).map(move |x| [x, y]));
                    candidates.extend(near.filter_map(|cell| topology.resolve(cell)));
                }
                let mut states = HashMap::new();
                for cell in candidates {
                    check_in()?;
                    states.extend(Some((cell, next(cell))).filter(|&(_, state)| state != 0));
                }
                Ok(Cells::Infinite(states))
            }
        }
    }
}

impl CellSource for Reference {
    fn storage(&self) -> Storage {
        Storage::Board
    }

    fn state_counts(&self) -> Vec<Count> {
        let mut counts = vec![0u64; self.rule.states() - 1];
        self.cells.occupied().for_each(|(_, state)| counts[usize::from(state) - 1] += 1);
        counts.into_iter().map(Count::from).collect()
    }

    fn bounding_box(&self) -> Option<Rect> {
        let xs = || self.cells.occupied().map(|([x, _], _)| x);
        let ys = || self.cells.occupied().map(|([_, y], _)| y);
        Rect::between(&self.origin, [xs().min()?, ys().min()?], [xs().max()?, ys().max()?])
    }

    fn read(&self, corner: &Point, window: &mut Grid) -> Result<()> {
        let (left, top) = corner.offset_from(&self.origin);
        for ([x, y], state) in self.cells.occupied() {
            let (x, y) = (x - left, y - top);
            if (0..window.width() as i64).contains(&x) && (0..window.height() as i64).contains(&y) {
                window.set(x as usize, y as usize, state);
            }
        }
        Ok(())
    }
}

impl Engine for Reference {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        while run.next_steps(1).is_some() {
            self.check_memory(0)?;
            self.cells = self.next_generation(run)?;
            run.record(1)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u128 {
        match &self.cells {
            Cells::Finite(_, states) => states.len() as u128,
            Cells::Infinite(states) => (states.capacity() * size_of::<([i64; 2], u8)>()) as u128,
        }
    }
}

impl Fillable for Reference {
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
                    Cells::Finite(width, states) => states[(y * *width + x) as usize] = state,
                    Cells::Infinite(states) => _ = states.insert([x, y], state),
                }
            }
        }
        Ok(())
    }
}
