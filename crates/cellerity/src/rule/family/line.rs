//! Rules of one dimension. A row runs under one directly. On the plane it draws its space-time diagram: each
//! generation adds a row below the last. That is an ordinary rule of two dimensions, so every engine runs it.

use once_cell::race::OnceBox;

use super::local::CENTRE;
use super::{Family, Local, Lookup, Neighbour, WeightedSum};
use crate::base::{Result, bits, ensure};
use crate::rule::Rule;

pub(crate) struct LineRule {
    /// It looks only along the row.
    pub(crate) lookup: Lookup,
    /// Whether the cell's previous state is subtracted from what is looked up.
    pub(crate) is_second_order: bool,
    pub(crate) diagram: Diagram,
    /// [`LineRule::in_place`] as a rule, which keeps what is compiled for it.
    pub(in crate::rule) stepper: OnceBox<Rule>,
}

/// How a diagram tells the row that is next from those above and below it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Diagram {
    /// It need not. State 0 stays 0, so each row above comes out as it is, and those below stay empty.
    Plain,
    /// As in LifeViewer, an odd elementary rule draws how each row differs from its background.
    Differences,
    /// The row that is next is the *cursor*, in a state of its own.
    Cursor,
}

impl LineRule {
    pub(crate) fn new(lookup: Lookup, is_second_order: bool) -> Result<Self> {
        let (states, is_plain) = (lookup.states(), lookup.is_still() && !is_second_order);
        ensure!(states <= 16 || !is_second_order, "a second-order rule has at most 16 states");
        lookup.check_states()?;
        let diagram = if is_plain { Diagram::Plain } else { Diagram::Cursor };
        Ok(LineRule { lookup, is_second_order, diagram, stepper: OnceBox::new() })
    }

    pub(crate) fn states(&self) -> usize {
        self.lookup.states()
    }

    pub(crate) fn range(&self) -> usize {
        self.lookup.reach()[0]
    }

    pub(crate) fn check_has_previous_row(&self) -> Result<()> {
        ensure!(self.is_second_order, "only a second-order rule, such as W90R, has a previous row");
        Ok(())
    }

    /// The bits of a state.
    pub(crate) fn planes(&self) -> usize {
        bits::bit_length((self.states() - 1) as u8)
    }

    /// Whether a stored row of this parity, counted from the first, holds the cells that are not alive.
    pub(crate) fn is_inverted(&self, row: usize) -> bool {
        self.diagram == Diagram::Differences
            && (self.lookup.next_state(|_, _| 1) == 1 || row % 2 == 1)
    }

    /// A first-order rule that changes a row where it is. Under a second-order rule, the bits of a cell's previous
    /// state lie above those of its present one.
    pub(crate) fn in_place(&self) -> Lookup {
        let (states, planes) = (self.states(), self.planes());
        if !self.is_second_order {
            return self.lookup.clone();
        }
        let present = |pair: usize| pair % (1 << planes) % states;
        let shown: Vec<_> = (0..states << planes).map(|pair| present(pair) as u8).collect();
        self.lookup.within(&shown, 0, Vec::new(), |next, own| {
            self.less(next, own[0] >> planes) | (present(own[0]) << planes) as u8
        })
    }

    /// For each state of [`in_place`](Self::in_place), the cell's present state, and its previous one.
    pub(crate) fn halves(&self) -> [Vec<u8>; 2] {
        let pairs = 0..self.states() << (self.planes() * usize::from(self.is_second_order));
        let half =
            |shift: usize| pairs.clone().map(move |pair| (pair >> shift) % (1 << self.planes()));
        [0, self.planes()].map(|shift| half(shift).map(|state| state as u8).collect())
    }

    fn less(&self, next: u8, previous: usize) -> u8 {
        ((usize::from(next) + self.states() - previous) % self.states()) as u8
    }

    /// The rule that draws the diagram.
    pub(crate) fn on_the_plane(&self) -> Family {
        let states: Vec<_> = (0..=u8::MAX).take(self.states()).collect();
        let is_elementary = (self.states(), self.range()) == (2, 1);
        match self.diagram {
            Diagram::Cursor => Family::Lookup(self.with_cursor()),
            Diagram::Differences if !self.is_inverted(0) => Family::Lookup(self.flashing()),
            _ if is_elementary => Family::Local(Local::new(0b111, 2, |block| {
                let flip = u8::from(self.is_inverted(0));
                let above = |right: i32, _| (block >> (right + 1) & 1) as u8 ^ flip;
                block & CENTRE != 0 || self.lookup.next_state(above) != flip
            })),
            _ => Family::Lookup(self.lookup.within(&states, 1, Vec::new(), |next, own| {
                if own[0] == 0 { next } else { own[0] as u8 }
            })),
        }
    }

    /// A row on a dead background has its live cells in state 1, and the next has its dead ones in state 2.
    fn flashing(&self) -> Lookup {
        let cells = [[0, 0], [-1, -1], [0, -1], [1, -1]];
        Lookup::new(cells.map(|cell| WeightedSum::of_cell(cell, 3)).into(), |cells| {
            let (own, above) = (cells[0] as u8, &cells[1..]);
            let is_lit = above.contains(&2);
            let is_alive = |right: i32, _| u8::from((above[(right + 1) as usize] != 0) != is_lit);
            match (own, self.lookup.next_state(is_alive)) {
                (1.., _) => own,
                (_, next) if is_lit => next,
                (_, next) => 2 * (1 - next),
            }
        })
    }

    fn with_cursor(&self) -> Lookup {
        let cursor = self.states();
        let shown: Vec<_> = (0..cursor as u8).chain([0]).collect();
        // Where state 0 is still, the line can be infinite, and the cursor widens as the cells can.
        let spread = if self.lookup.is_still() { self.range() as i32 } else { 0 };
        let mut others = vec![WeightedSum {
            cells: (-spread..=spread)
                .map(|right| Neighbour { right, down: -1, weight: 1 })
                .collect(),
            values: (0..=cursor).map(|state| (state == cursor).into()).collect(),
        }];
        let previous = WeightedSum { values: shown.clone(), ..WeightedSum::of_cell([0, -2], 0) };
        others.extend(self.is_second_order.then_some(previous));
        self.lookup.within(&shown, 1, others, |next, totals| match *totals {
            [own, _, previous] if own == cursor => self.less(next, previous),
            [own, _] if own == cursor => next,
            [own, 0, ..] => own as u8,
            _ => cursor as u8,
        })
    }
}
