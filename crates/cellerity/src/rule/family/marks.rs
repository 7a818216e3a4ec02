//! A two-state rule with more states that mark cells: Golly's History, Super and Investigator rules.
//!
//! Each is written once, as [`Question`]s about the neighbours. The reference engine answers them from the
//! cells, and `compile` follows every answer to make a circuit.

use super::{Family, Local, StateSet};

#[derive(PartialEq, Eq)]
pub(crate) struct Marked {
    pub(crate) marks: Marks,
    /// Two states, and neither marked nor alternating.
    pub(crate) base: Family,
    /// The rule in which a cell lives if any of its neighbours in `base` does.
    pub(crate) spread: Family,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    History,
    Super,
    Investigator,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// Whether the cell lives on under the two-state rule, where these states are the live ones.
    Lives(StateSet),
    /// Whether a neighbour is in one of these states. It must not matter whether the cell itself is counted.
    Sees(StateSet),
}

/// The state that no cell can be born in, and that kills its live neighbours.
const WALL: u8 = 6;

impl Marked {
    /// `None` unless `base` is a two-state rule that can be marked.
    pub(crate) fn new(marks: Marks, base: Family) -> Option<Self> {
        let spread = match &base {
            _ if base.states() != 2 => return None,
            Family::Local(rule) => {
                Family::Local(Local::new(rule.neighbours, 2, |block| block != 0))
            }
            Family::Totalistic(rule) => Family::Totalistic(rule.spread()),
            Family::Margolus(_) => Family::Margolus(super::Margolus::SPREAD),
            Family::Marked(_)
            | Family::Alternating(_)
            | Family::Cyclic(_)
            | Family::Lookup(_)
            | Family::Machine(_)
            | Family::File(_) => return None,
        };
        Some(Marked { marks, base, spread })
    }

    /// The two-state rule that answers a question, and the states that are alive to it.
    pub(crate) fn answerer(&self, question: Question) -> (&Family, StateSet) {
        match question {
            Question::Lives(alive) => (&self.base, alive),
            Question::Sees(seen) => (&self.spread, seen),
        }
    }
}

impl Marks {
    pub(crate) const ALL: [Marks; 3] = [Marks::History, Marks::Super, Marks::Investigator];

    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Marks::History => "History",
            Marks::Super => "Super",
            Marks::Investigator => "Investigator",
        }
    }

    pub(crate) fn states(self) -> usize {
        match self {
            Marks::History => 7,
            Marks::Super => 26,
            Marks::Investigator => 21,
        }
    }

    /// Whether a cell in this state makes the live cells differ from those of the two-state rule.
    pub(crate) fn interferes(self, state: u8) -> bool {
        if self == Marks::Investigator { state > 1 } else { state == WALL }
    }

    /// What each state becomes under fewer marks, or none. As in Golly, live cells stay alive, and the marks that
    /// are lost become trails or go. `None` if there is no such way down.
    pub(crate) fn reduction(self, to: Option<Marks>) -> Option<Vec<u8>> {
        let reduced: fn(u8) -> u8 = match (self, to) {
            (Marks::History | Marks::Super, None) => |state| state % 2,
            (Marks::Super, Some(Marks::History)) => |state| match state {
                ..=WALL => state,
                7 | 8 => state - 4,
                10 | 12 => 2,
                _ => state % 2,
            },
            _ => return None,
        };
        Some((0..self.states() as u8).map(reduced).collect())
    }

    pub(crate) fn next_state(self, own: u8, ask: &mut dyn FnMut(Question) -> bool) -> u8 {
        match self {
            Marks::History => history(own, ask, |_| 1),
            Marks::Super => with_colours(own, ask),
            Marks::Investigator => investigator(own, ask),
        }
    }
}

type Ask<'a> = &'a mut dyn FnMut(Question) -> bool;

fn sees(ask: Ask, states: &[u8]) -> bool {
    ask(Question::Sees(StateSet::of(states)))
}

/// The states up to 12. `newborn` is the state of a cell that is born where there is no mark.
fn history(own: u8, ask: Ask, newborn: fn(Ask) -> u8) -> u8 {
    let lives = |ask: Ask| ask(Question::Lives(StateSet::ODD));
    match own {
        WALL => WALL,
        _ if own.is_multiple_of(2) && !lives(ask) => own,
        4 | 8 => own - 1,
        _ if own.is_multiple_of(2) => newborn(ask),
        _ if lives(ask) && !sees(ask, &[WALL]) => own,
        5 => 4,
        _ => own + 1,
    }
}

/// Super: 7 and 8 are a second mark, 9 and 11 leave trails of their own, the odd states from 13 leave
/// none, and the even ones from 14 are labels.
fn with_colours(own: u8, ask: Ask) -> u8 {
    match own {
        7 | 8 | 13.. if sees(ask, &[WALL]) => 0,
        ..=12 => history(own, ask, inherited),
        _ if ask(Question::Lives(StateSet::ODD)) => {
            if own % 2 == 1 {
                own
            } else {
                inherited(ask)
            }
        }
        16 if ask(Question::Sees(StateSet::ODD)) || sees(ask, &[14]) => 14,
        18 if sees(ask, &[22]) => 22,
        20 if sees(ask, &[18]) => 18,
        22 if sees(ask, &[20]) => 20,
        24 if ask(Question::Sees(StateSet::ODD)) || sees(ask, &[14]) || sees(ask, &[18]) => 18,
        16 | 18 | 20 | 22 | 24 => own,
        _ => 0,
    }
}

/// A cell that is born takes its parents' colour if they have just one.
fn inherited(ask: Ask) -> u8 {
    if sees(ask, &[1, 5]) {
        return 1;
    }
    // One state at a time makes the smallest circuit. A third colour would change nothing.
    let mut colours =
        [9, 11, 13, 15, 17, 19, 21, 23, 25].into_iter().filter(|&one| sees(ask, &[one]));
    let (first, is_mixed) = (colours.next(), colours.next().is_some());
    // The mark 3 gives way to a colour without a trail, and the mark 7 to one with a trail.
    match first {
        Some(colour @ (9 | 11)) if !is_mixed && !sees(ask, &[3]) => colour,
        Some(9 | 11) => 1,
        Some(colour) if !is_mixed && !sees(ask, &[7]) => colour,
        _ if (first.is_some() || sees(ask, &[7])) && !sees(ask, &[3]) => 13,
        _ => 1,
    }
}

/// The states from 2 up stay, or take turns in pairs. They act on the cells in states 0 and 1.
fn investigator(own: u8, ask: Ask) -> u8 {
    const ALIVE: StateSet = StateSet::of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
    const KILLERS: &[u8] = &[2, 3, 6, 7, 14, 16];
    const EGGS: &[u8] = &[8, 9, 12, 13, 14];
    const CATALYSTS: &[u8] = &[15, 16];
    match own {
        0 if sees(ask, EGGS) => 1,
        0 if sees(ask, CATALYSTS) && !sees(ask, &[1]) => 0,
        0 => ask(Question::Lives(ALIVE | StateSet::of(&[17, 19]))).into(),
        1 if sees(ask, KILLERS) => 0,
        1 => ask(Question::Lives(ALIVE | StateSet::of(&[18, 20]))).into(),
        6 | 10 | 12 | 19 => own + 1,
        7 | 11 | 13 | 20 => own - 1,
        _ => own,
    }
}
