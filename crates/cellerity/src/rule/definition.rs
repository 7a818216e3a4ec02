//! What a notation's parser makes of a rule, apart from its topology.

use std::fmt;

use super::LifeLike;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    Runnable(Family),
    /// A rule that no engine runs, with as much as reading and writing its files needs.
    Described {
        kind: Kind,
        spelling: String,
        states: usize,
    },
}

/// The rules that the engines run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    LifeLike(LifeLike),
    RockPaperScissors,
}

/// What sets a rule apart from those.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    BirthOnZero,
    OtherNeighbourhood,
    NonTotalistic,
    Generations,
    Map,
    Elementary,
    LargerThanLife {
        range: u64,
    },
    Cyclic,
    Annotated,
    /// Defined in a `.rule` file, or built into another program.
    Named,
}

impl Definition {
    pub(super) fn states(&self) -> usize {
        match self {
            Self::Runnable(Family::LifeLike(_)) => 2,
            Self::Runnable(Family::RockPaperScissors) => 3,
            Self::Described { states, .. } => *states,
        }
    }

    /// Golly widens a board that is narrower than a Larger than Life neighbourhood.
    pub(super) fn least_side(&self) -> u64 {
        match self.kind() {
            Some(Kind::LargerThanLife { range }) => 2 * range,
            _ => 0,
        }
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Runnable(_) => None,
            Self::Described { kind, .. } => Some(*kind),
        }
    }
}

impl Kind {
    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::BirthOnZero => "rules with B0",
            Self::OtherNeighbourhood => "hexagonal and von Neumann neighbourhoods",
            Self::NonTotalistic => "non-totalistic rules",
            Self::Generations => "Generations rules",
            Self::Map => "MAP rules",
            Self::Elementary => "Wolfram's elementary rules",
            Self::LargerThanLife { .. } => "Larger than Life and HROT rules",
            Self::Cyclic => "cyclic rules other than Rock-Paper-Scissors",
            Self::Annotated => "History, Super and Investigator rules",
            Self::Named => "rule files",
        }
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Runnable(Family::LifeLike(rule)) => rule.fmt(formatter),
            Self::Runnable(Family::RockPaperScissors) => formatter.write_str("R1/T1/C3/NN"),
            Self::Described { spelling, .. } => formatter.write_str(spelling),
        }
    }
}
