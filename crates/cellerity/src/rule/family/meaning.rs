//! What each family does to one cell, written to be checked by eye. The reference engine runs this.

use super::local::Block;
use super::machine::{self, SIDES};
use super::marks::Question;
use super::{Background, Margolus, StateSet};
use crate::rule::{Cyclic, Family, Local, Neighbour, Totalistic};

/// A step from a generation of one parity.
pub(crate) struct Meaning<'a> {
    family: &'a Family,
    background: Background,
    phase: usize,
    neighbours: Vec<Neighbour>,
    /// Under marks, the two-state rule and then its spread.
    parts: Vec<Meaning<'a>>,
}

impl<'a> Meaning<'a> {
    pub(crate) fn new(family: &'a Family, phase: usize) -> Self {
        let (family, mut neighbours, mut parts) = (family.in_phase(phase), Vec::new(), Vec::new());
        if let Family::Totalistic(Totalistic { neighbourhood, .. })
        | Family::Cyclic(Cyclic { neighbourhood, .. }) = family
        {
            neighbours.extend(neighbourhood.cells());
        } else if let Family::Marked(rule) = family {
            parts.extend([&rule.base, &rule.spread].map(|part| Meaning::new(part, phase)));
        }
        Meaning { family, background: family.background(), phase, neighbours, parts }
    }

    /// `at` gives the state of the cell so far right and down, or `None` beyond a closed edge.
    /// `parities` is whether the cell's column is odd, and whether its row is.
    pub(crate) fn next_state(
        &self,
        at: impl Fn(i32, i32) -> Option<u8>,
        parities: [bool; 2],
    ) -> u8 {
        let (own, state) = (at(0, 0).unwrap_or(0), |right, down| at(right, down).unwrap_or(0));
        let block = || {
            let mut block = [0; 9];
            for (down, right) in
                [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)]
            {
                block[(3 * down + right + 4) as usize] = state(right, down);
            }
            block
        };
        match self.family {
            Family::Local(rule) => decay(own, rule.states, self.lives(rule, &block())),
            Family::Totalistic(rule) => {
                let is_turned = parities[0] != parities[1] && rule.neighbourhood.is_triangular();
                self.totalistic(rule, own, |x, y| state(x, if is_turned { -y } else { y }))
            }
            Family::Margolus(rule) => self.margolus(rule, state, parities),
            Family::Marked(rule) => rule.marks.next_state(own, &mut |question| {
                let (part, alive) = match question {
                    Question::Lives(alive) => (&self.parts[0], alive),
                    Question::Sees(seen) => (&self.parts[1], seen),
                };
                part.lives_among(alive, &state, parities)
            }),
            Family::Alternating(_) => unreachable!("a step is of one of the two"),
            Family::Cyclic(rule) => self.cyclic(rule, own, &at),
            Family::Lookup(rule) => rule.next_state(state),
            Family::Machine(rule) => rule.next_state(own, &mut |question| {
                let (cells, front) =
                    (SIDES.map(|[x, y]| state(x, y)), usize::from(machine::direction(own)));
                let is_among =
                    |states: [StateSet; 4], side: usize| states[side].contains(cells[side].into());
                match question {
                    machine::Question::Any(states) => (0..4).any(|side| is_among(states, side)),
                    machine::Question::AnyButFront(states) => {
                        (0..4).any(|side| side != front && is_among(states, side))
                    }
                    machine::Question::Front(states) => states.contains(cells[front].into()),
                }
            }),
            Family::File(file) => file.next_state(block()),
        }
    }

    /// What a two-state rule does, where these states are the live ones.
    fn lives_among(
        &self,
        alive: StateSet,
        at: &dyn Fn(i32, i32) -> u8,
        parities: [bool; 2],
    ) -> bool {
        self.next_state(|right, down| Some(alive.contains(at(right, down).into()).into()), parities)
            == 1
    }

    fn lives(&self, rule: &Local, cells: &[u8; 9]) -> bool {
        let [before, after] = self.background.inverts(self.phase);
        let mut block = 0;
        for (place, &state) in cells.iter().enumerate() {
            block |= Block::from((state == 1) != before) << place;
        }
        rule.lives(block) != after
    }

    fn margolus(&self, rule: &Margolus, at: impl Fn(i32, i32) -> u8, parities: [bool; 2]) -> u8 {
        // The cell's column and row in its block.
        let [x, y] = parities.map(|is_odd| i32::from(is_odd != (self.phase % 2 == 1)));
        let cells = [0, 1, 2, 3].map(|place| at(place % 2 - x, place / 2 - y));
        if cells.iter().any(|&state| state > 1) {
            return at(0, 0);
        }
        let block = cells.iter().rfold(0, |block, state| block << 1 | state);
        rule.stored_next(block, self.phase) >> (x + 2 * y) & 1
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

pub(crate) fn decay(own: u8, states: usize, lives: bool) -> u8 {
    match own {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((usize::from(own) + 1) % states) as u8,
    }
}
