//! John von Neumann's 29-state automaton, and its extensions by Renato Nobili (1994) and Tim Hutton (2008).
//!
//! | States, numbered as in Golly | Meaning |
//! |---|---|
//! | 0 | the ground |
//! | 1 to 8 | sensitized: a cell that is being built, by the bits that it has been sent |
//! | 9 to 12, 13 to 16 | ordinary arrows that point east, north, west and south: quiescent, then excited |
//! | 17 to 20, 21 to 24 | special arrows, likewise |
//! | 25 to 28 | confluent: quiescent, excited next, excited now, and both |
//! | 29 to 31 | confluent crossings, excited along the row, along the column, and both |
//!
//! Like the rules with marks, these are written as questions about the neighbours.

use std::array;

use super::StateSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Machine {
    VonNeumann,
    Nobili,
    Hutton,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    /// Whether the neighbour on any side is in one of that side's states.
    Any([StateSet; 4]),
    /// The same, but for the side that the cell's arrow points to. Asking so lets the four directions share gates.
    AnyButFront([StateSet; 4]),
    /// Whether the cell's arrow points at one of these states.
    Front(StateSet),
}

/// The side that an arrow points to, as an index into [`SIDES`]. Only the state's lowest two bits matter.
pub(crate) fn direction(arrow: u8) -> u8 {
    arrow.wrapping_sub(ORDINARY) % 4
}

/// East, north, west and south, which is also the order of the arrows.
pub(crate) const SIDES: [[i32; 2]; 4] = [[1, 0], [0, -1], [-1, 0], [0, 1]];

/// Sets of sides, a bit each.
const ALL: u8 = 0b1111;
const ROW: u8 = 0b0101;
const COLUMN: u8 = 0b1010;

/// The first state of each four arrows.
const ORDINARY: u8 = 9;
const ORDINARY_EXCITED: u8 = 13;
const SPECIAL: u8 = 17;
const SPECIAL_EXCITED: u8 = 21;
const ARROWS: &[u8] = &[ORDINARY, ORDINARY_EXCITED, SPECIAL, SPECIAL_EXCITED];
const EXCITED: &[u8] = &[ORDINARY_EXCITED, SPECIAL_EXCITED];

const CONFLUENT: u8 = 25;

impl Machine {
    /// Each name, with the one that older files have.
    pub(crate) const ALL: [(Machine, &str, &str); 3] = [
        (Machine::VonNeumann, "JvN29", "JvN-29"),
        (Machine::Nobili, "Nobili32", "JvN-32"),
        (Machine::Hutton, "Hutton32", "modJvN-32"),
    ];

    pub(crate) fn states(self) -> usize {
        if self == Machine::VonNeumann { 29 } else { 32 }
    }

    pub(crate) fn next_state(self, own: u8, ask: &mut dyn FnMut(Question) -> bool) -> u8 {
        let cell = &mut Cell { own, ask };
        match (own, self) {
            (..ORDINARY, Machine::Hutton) => cell.built_by_an_arm(),
            (..ORDINARY, _) => cell.built(),
            (..SPECIAL, Machine::Hutton) => cell.ordinary_in_an_arm(),
            (..CONFLUENT, Machine::Hutton) => cell.special_in_an_arm(),
            (..CONFLUENT, _) => cell.transmitted(),
            _ => cell.confluent(self),
        }
    }
}

struct Cell<'a> {
    own: u8,
    ask: &'a mut dyn FnMut(Question) -> bool,
}

/// Von Neumann's rules, with Nobili's crossings and memory.
impl Cell<'_> {
    fn has(&mut self, sides: u8, states: impl Fn(u8) -> StateSet) -> bool {
        let of_side = |side: usize| (sides >> side & 1 == 1).then(|| states(side as u8));
        (self.ask)(Question::Any(array::from_fn(|side| of_side(side).unwrap_or_default())))
    }

    /// Whether an arrow of one of these kinds points at the cell from one of `sides`.
    fn has_input(&mut self, sides: u8, kinds: &[u8]) -> bool {
        self.has(sides, |side| arrows(kinds, |direction| direction == side ^ 2))
    }

    /// Whether there is an arrow on one of `sides` that does not point at the cell.
    fn has_output(&mut self, sides: u8) -> bool {
        self.has(sides, |side| arrows(ARROWS, |direction| direction != side ^ 2))
    }

    /// Of an arrow.
    fn direction(&self) -> u8 {
        direction(self.own)
    }

    fn is_excited(&self) -> bool {
        EXCITED.contains(&(self.own - self.direction()))
    }

    /// Whether an arrow is sent a pulse, by an arrow of this kind or a confluent cell. Its front takes none.
    fn is_sent(&mut self, kind: u8) -> bool {
        self.is_sent_by_an_arrow(kind)
            || (self.ask)(Question::AnyButFront(
                [29, 30, 29, 30].map(|crossing| StateSet::of(&[27, 28, crossing, 31])),
            ))
    }

    fn is_sent_by_an_arrow(&mut self, kind: u8) -> bool {
        (self.ask)(Question::AnyButFront(
            [2, 3, 0, 1].map(|inwards| StateSet::of(&[kind + inwards])),
        ))
    }

    fn built(&mut self) -> u8 {
        const NEXT: [[u8; 2]; 9] =
            [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, CONFLUENT], [9, 10]];
        NEXT[usize::from(self.own)][usize::from(self.has_input(ALL, EXCITED))]
    }

    /// Each kind of arrow destroys the other.
    fn transmitted(&mut self) -> u8 {
        let [excited, enemy] = match self.own {
            ..SPECIAL => [ORDINARY_EXCITED, SPECIAL_EXCITED],
            _ => [SPECIAL_EXCITED, ORDINARY_EXCITED],
        };
        if self.has_input(ALL, &[enemy]) {
            return 0;
        }
        self.direction() + if self.is_sent(excited) { excited } else { excited - 4 }
    }

    fn confluent(&mut self, machine: Machine) -> u8 {
        if self.has_input(ALL, &[SPECIAL_EXCITED]) {
            return 0;
        } else if self.is_a_crossing(machine) {
            let [row, column] =
                [ROW, COLUMN].map(|sides| self.has_input(sides, &[ORDINARY_EXCITED]));
            return [CONFLUENT, 29, 30, 31][usize::from(row) + 2 * usize::from(column)];
        }
        let own = if self.own > 28 { CONFLUENT } else { self.own };
        let is_fed = self.has_input(ALL, &[ORDINARY_EXCITED]) && !self.has_input(ALL, &[ORDINARY]);
        // With no way out, Nobili's cell keeps what it has.
        if !is_fed && machine == Machine::Nobili && !self.has_output(ALL) {
            return own;
        }
        CONFLUENT + u8::from(is_fed) + 2 * ((own - CONFLUENT) % 2)
    }

    fn is_a_crossing(&mut self, machine: Machine) -> bool {
        match (machine, self.own) {
            (Machine::Nobili, _) => [ROW, COLUMN].into_iter().all(|sides| {
                self.has_input(sides, &[ORDINARY, ORDINARY_EXCITED]) && self.has_output(sides)
            }),
            (Machine::Hutton, CONFLUENT) => {
                let sides = [1, 2, 4, 8];
                sides.into_iter().all(|side| self.has(side, |_| arrows(ARROWS, |_| true)))
                    && sides.into_iter().filter(|&side| self.has_input(side, ARROWS)).count() == 2
            }
            (Machine::Hutton | Machine::VonNeumann, own) => own > 28,
        }
    }
}

/// Hutton's changes. The tip of an ordinary arm writes a cell and then retracts, and what it writes is
/// turned as the arm is. While it writes, an excited special arrow stands for a tip that sends a 0.
impl Cell<'_> {
    fn points_at(&mut self, states: &[u8]) -> bool {
        (self.ask)(Question::Front(StateSet::of(states)))
    }

    fn built_by_an_arm(&mut self) -> u8 {
        let bit = self.has_input(ALL, &[ORDINARY_EXCITED]);
        // The kind of arrow, its left turns from the arm, and what Golly makes of a cell with no arm.
        let (kind, turns, without_arm) = match (self.own, bit) {
            (0, true) => return 1,
            (1..=3, _) => return 2 * self.own + u8::from(bit),
            (4, false) => return 8,
            (7, true) => return CONFLUENT,
            (0, false) => (ORDINARY, 0, 0),
            (4, true) => (ORDINARY, 2, 0),
            (5, false) => (ORDINARY, 3, 7),
            (5, true) => (SPECIAL, 0, 0),
            (6, _) => (SPECIAL, 1 + u8::from(bit), 17),
            (7, false) => (SPECIAL, 3, 15),
            (_, _) => (ORDINARY, u8::from(bit), 8),
        };
        // Of several arms, one that points east counts first, and so on.
        let Some(arm) = (0..4).find(|arm| self.has_input(1 << (arm ^ 2), EXCITED)) else {
            return without_arm;
        };
        match (self.own, bit) {
            (5, true) if self.has_input(1 << (arm ^ 2), &[SPECIAL_EXCITED]) => CONFLUENT + arm,
            _ => kind + (arm + turns) % 4,
        }
    }

    fn ordinary_in_an_arm(&mut self) -> u8 {
        let (direction, is_excited) = (self.direction(), self.is_excited());
        if self.has_input(ALL, &[SPECIAL_EXCITED]) {
            return 0;
        }
        let finishes_a_confluent = is_excited && self.points_at(&[7]);
        if self.is_sent(ORDINARY_EXCITED) {
            let unfinished_arrow = if is_excited { 4 } else { 5 };
            let retracts = self.points_at(&[8, unfinished_arrow, 17, 18, 19, 20]);
            match (retracts, finishes_a_confluent) {
                (true, _) => 0,
                (false, true) => 1,
                (false, false) => ORDINARY_EXCITED + direction,
            }
        } else if finishes_a_confluent {
            0
        } else if is_excited && self.points_at(&[0, 1, 2, 3]) {
            SPECIAL_EXCITED + direction
        } else {
            ORDINARY + direction
        }
    }

    fn special_in_an_arm(&mut self) -> u8 {
        let (direction, is_excited) = (self.direction(), self.is_excited());
        let is_a_tip = is_excited
            && self.points_at(&[1, 2, 3, 4, 5, 6, 7, 8])
            && self.has_input(ALL, &[ORDINARY, ORDINARY_EXCITED]);
        let stays_excited = if is_a_tip {
            return match (self.points_at(&[1, 2, 3, 4]), self.has_input(ALL, &[ORDINARY_EXCITED])) {
                (true, true) => ORDINARY_EXCITED + direction,
                (true, false) => self.own,
                (false, true) => 0,
                (false, false) => ORDINARY + direction,
            };
        } else if is_excited && self.points_at(&[0]) {
            self.is_sent_by_an_arrow(SPECIAL_EXCITED)
        } else if self.has_input(ALL, &[ORDINARY_EXCITED]) {
            return 0;
        } else {
            self.is_sent(SPECIAL_EXCITED)
        };
        direction + if stays_excited { SPECIAL_EXCITED } else { SPECIAL }
    }
}

/// The arrows of these kinds whose directions pass a test.
fn arrows(kinds: &[u8], is_wanted: impl Fn(u8) -> bool) -> StateSet {
    let directions = (0..4).filter(|&direction| is_wanted(direction));
    let states = directions.flat_map(|direction| kinds.iter().map(move |kind| kind + direction));
    states.fold(StateSet::default(), |all, state| all | StateSet::of(&[state]))
}
