//! What each family does to one cell, written to be checked by eye. The reference engine runs this.

use super::Background;
use super::local::Block;
use crate::rule::{Cyclic, Family, Local, Neighbour, Totalistic};

/// A step from a generation of one parity.
pub(crate) struct Meaning<'a> {
    family: &'a Family,
    background: Background,
    phase: usize,
    neighbours: Vec<Neighbour>,
}

impl<'a> Meaning<'a> {
    pub(crate) fn new(family: &'a Family, phase: usize) -> Self {
        let neighbours = match family {
            Family::Totalistic(rule) => rule.neighbourhood.cells().collect(),
            Family::Cyclic(rule) => rule.neighbourhood.cells().collect(),
            Family::Local(_) | Family::History(_) | Family::File(_) => Vec::new(),
        };
        Meaning { family, background: family.background(), phase, neighbours }
    }

    /// `at` gives the state of the cell so far right and down, or `None` beyond a closed edge.
    /// `is_odd` is whether the cell's column and row add up to an odd number.
    pub(crate) fn next_state(&self, at: impl Fn(i32, i32) -> Option<u8>, is_odd: bool) -> u8 {
        let own = at(0, 0).unwrap_or(0);
        let block = || {
            let mut block = [0; 9];
            for (down, right) in
                [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)]
            {
                block[(3 * down + right + 4) as usize] = at(right, down).unwrap_or(0);
            }
            block
        };
        match self.family {
            Family::Local(rule) => {
                decay(own, rule.states, self.lives(rule, &block(), |state| state == 1))
            }
            Family::History(rule) => self.history(rule, block()),
            Family::Totalistic(rule) => {
                let flip = if is_odd && rule.neighbourhood.is_triangular() { -1 } else { 1 };
                self.totalistic(rule, own, |right, down| at(right, down * flip).unwrap_or(0))
            }
            Family::Cyclic(rule) => self.cyclic(rule, own, at),
            Family::File(file) => file.next_state(block()),
        }
    }

    fn lives(&self, rule: &Local, cells: &[u8; 9], is_alive: impl Fn(u8) -> bool) -> bool {
        let [before, after] = self.background.inverts(self.phase);
        let mut block = 0;
        for (place, &state) in cells.iter().enumerate() {
            block |= Block::from(is_alive(state) != before) << place;
        }
        rule.lives(block) != after
    }

    fn history(&self, rule: &Local, block: [u8; 9]) -> u8 {
        let lives = self.lives(rule, &block, |state| state % 2 == 1);
        let is_by_a_wall =
            (0..9).any(|place| rule.neighbours >> place & 1 == 1 && block[place] == 6);
        match block[4] {
            own @ (1 | 3 | 5) if lives && !is_by_a_wall => own,
            1 => 2,
            3 | 5 => 4,
            0 | 2 if lives => 1,
            4 if lives => 3,
            own => own,
        }
    }

    fn totalistic(&self, rule: &Totalistic, own: u8, at: impl Fn(i32, i32) -> u8) -> u8 {
        let [before, after] = self.background.inverts(self.phase);
        let weight = |cell: &Neighbour| {
            let state = at(cell.right, cell.down) ^ u8::from(before);
            i64::from(cell.weight) * i64::from(rule.state_weight(state.into()))
        };
        let lives = rule.lives((own == 1) != before, self.neighbours.iter().map(weight).sum());
        decay(own, rule.states, lives != after)
    }

    fn cyclic(&self, rule: &Cyclic, own: u8, at: impl Fn(i32, i32) -> Option<u8>) -> u8 {
        let (mut next, mut to_beat) = (own, rule.threshold as usize - 1);
        for &predator in &rule.predators[usize::from(own)] {
            let is_predator = |cell: &&Neighbour| at(cell.right, cell.down) == Some(predator);
            let count = self.neighbours.iter().filter(is_predator).count();
            if count > to_beat || (rule.is_excitable && own != 0) {
                (next, to_beat) = (predator, count);
            }
        }
        next
    }
}

fn decay(own: u8, states: usize, lives: bool) -> u8 {
    match own {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((usize::from(own) + 1) % states) as u8,
    }
}
