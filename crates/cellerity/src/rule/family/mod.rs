//! What each family of rules is, as data. [`Meaning`] says in plain code what it does to a cell.
//!
//! | Family | Holds | Notations |
//! |---|---|---|
//! | `Local` | a bit for each 3 x 3 block, and the number of states | Life-like, isotropic, MAP, elementary, Generations |
//! | `History` | a `Local` | History |
//! | `Totalistic` | a weighted neighbourhood, and the totals for birth and survival | Larger than Life, HROT |
//! | `Cyclic` | a neighbourhood, a threshold, and each colour's predators | cyclic, Greenberg-Hastings, who beats whom |
//! | `File` | a table or a tree | `.rule` files |
//!
//! Under `B0` the stored background is still 0. A rule whose background flashes has two *phases*, and an
//! engine passes on the parity of the generation. Passes of tiles, full steps of HashLife and the periods
//! of cycles are all even, so little else has to know of it.
//!
//! A new family, such as Golly's `Super` rules, is one more variant with a meaning and a circuit.

pub(crate) mod cyclic;
pub(super) mod describe;
pub(super) mod hensel;
pub(crate) mod local;
mod meaning;
pub(super) mod neighbourhood;
mod totalistic;

use std::any::Any;
use std::hash::{Hash, Hasher};

pub(crate) use cyclic::Cyclic;
pub(crate) use local::{LifeLike, Local};
pub(crate) use meaning::Meaning;
pub(crate) use neighbourhood::{Neighbour, Neighbourhood};
use once_cell::race::OnceBox;
pub(crate) use totalistic::{Totalistic, Totals};

use self::local::HEXAGONAL;
use super::RuleFile;

/// What a rule does.
#[derive(PartialEq, Eq)]
pub(crate) enum Family {
    Local(Local),
    /// A two-state rule, with five more states that mark cells.
    History(Local),
    Totalistic(Totalistic),
    Cyclic(Cyclic),
    File(RuleFile),
}

/// What the parser of a notation makes of a rule, apart from its topology.
pub(crate) struct Definition {
    /// The rule's canonical spelling.
    pub(crate) spelling: String,
    pub(crate) states: usize,
    /// The family, or why the rule cannot be run. Its patterns can still be read and written.
    pub(crate) family: Result<Family, String>,
    /// What a rule file gives to each state, if one does.
    pub(crate) colours: Vec<Option<[u8; 3]>>,
    /// What a higher layer has made of it.
    pub(crate) compiled: OnceBox<Box<dyn Any + Send + Sync>>,
}

impl Family {
    pub(crate) fn states(&self) -> usize {
        match self {
            Self::Local(rule) => rule.states,
            Self::History(_) => 7,
            Self::Totalistic(rule) => rule.states,
            Self::Cyclic(rule) => rule.colours(),
            Self::File(file) => file.states,
        }
    }

    /// The most columns, and the most rows, between a cell and a neighbour.
    pub(crate) fn reach(&self) -> [usize; 2] {
        match self {
            Self::Totalistic(rule) => rule.neighbourhood.reach(),
            Self::Cyclic(rule) => rule.neighbourhood.reach(),
            Self::Local(_) | Self::History(_) | Self::File(_) => [1, 1],
        }
    }

    pub(crate) fn background(&self) -> Background {
        match self {
            Self::Local(rule) | Self::History(rule) => rule.background(),
            Self::Totalistic(rule) => rule.background(),
            Self::Cyclic(_) | Self::File(_) => Background::Dead,
        }
    }

    /// Whether a turned or mirrored pattern is known to do the same, turned or mirrored.
    pub(crate) fn is_isotropic(&self) -> bool {
        match self {
            Self::Local(rule) | Self::History(rule) => rule.is_isotropic(),
            Self::Totalistic(rule) => rule.neighbourhood.is_isotropic(),
            Self::Cyclic(rule) => rule.neighbourhood.is_isotropic(),
            Self::File(_) => false,
        }
    }

    pub(crate) fn is_hexagonal(&self) -> bool {
        match self {
            Self::Local(rule) | Self::History(rule) => rule.neighbours == HEXAGONAL,
            Self::Totalistic(rule) => rule.neighbourhood.is_on_hexagons(),
            Self::Cyclic(rule) => rule.neighbourhood.is_on_hexagons(),
            Self::File(file) => file.neighbours == HEXAGONAL,
        }
    }

    /// Whether every other cell has its neighbourhood upside down.
    pub(crate) fn is_triangular(&self) -> bool {
        matches!(self, Self::Totalistic(rule) if rule.neighbourhood.is_triangular())
    }
}

/// What becomes of empty space. As in Golly, what is stored is how the cells differ from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Background {
    Dead,
    /// It would be born and then survive, so it is alive from the start.
    Alive,
    /// It is alive in the odd generations.
    Flashing,
}

impl Background {
    pub(crate) fn of(is_born: bool, survives: bool) -> Self {
        match (is_born, survives) {
            (false, _) => Self::Dead,
            (true, true) => Self::Alive,
            (true, false) => Self::Flashing,
        }
    }

    /// How many different steps the stored cells take in turn.
    pub(crate) fn phases(self) -> usize {
        if self == Self::Flashing { 2 } else { 1 }
    }

    /// Whether the stored cells are the opposite of the true ones, before and after a step from a
    /// generation of this parity.
    pub(crate) fn inverts(self, phase: usize) -> [bool; 2] {
        match self {
            Self::Dead => [false; 2],
            Self::Alive => [true; 2],
            Self::Flashing => [phase % 2 == 1, phase.is_multiple_of(2)],
        }
    }
}

impl Definition {
    pub(crate) fn new(spelling: String, family: Family) -> Self {
        let states = family.states();
        Definition {
            spelling,
            states,
            family: Ok(family),
            colours: Vec::new(),
            compiled: OnceBox::new(),
        }
    }

    pub(crate) fn opaque(spelling: String, states: usize, why: String) -> Self {
        Definition {
            spelling,
            states,
            family: Err(why),
            colours: Vec::new(),
            compiled: OnceBox::new(),
        }
    }

    /// Golly widens a board that is narrower than a Larger than Life neighbourhood.
    pub(crate) fn least_side(&self) -> u64 {
        match &self.family {
            Ok(Family::Totalistic(rule)) => 2 * rule.neighbourhood.reach()[0] as u64,
            Ok(Family::Local(_) | Family::History(_) | Family::Cyclic(_) | Family::File(_))
            | Err(_) => 0,
        }
    }
}

/// Two rule files can have one name.
impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling && self.family.as_ref().ok() == other.family.as_ref().ok()
    }
}

impl Eq for Definition {}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.spelling.hash(hasher);
    }
}
