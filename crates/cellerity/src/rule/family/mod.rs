//! What each family of rules is, as data. [`Meaning`] says in plain code what it does to a cell.
//!
//! | Family | Holds | Notations |
//! |---|---|---|
//! | `Local` | a bit for each 3 x 3 block, and the number of states | Life-like, isotropic, MAP, elementary, Generations |
//! | `Totalistic` | a weighted neighbourhood, and the totals for birth and survival | Larger than Life, HROT, triangular, MCell's weighted rules |
//! | `Margolus` | what each block of 2 x 2 becomes | Margolus |
//! | `Marked` | a two-state rule, and a kind of marks | History, Super, Investigator |
//! | `Alternating` | two rules | `A\|B` |
//! | `Cyclic` | a neighbourhood, a threshold, and each colour's predators | cyclic, Greenberg-Hastings, who beats whom |
//! | `Lookup` | the next state for the totals of some sums | functions, diagrams of one dimension, MCell's Rules table and Neumann binary |
//! | `Machine` | which of three | `JvN29`, `Nobili32`, `Hutton32` |
//! | `File` | a table or a tree | `.rule` files |
//!
//! A rule's [`Stencil`] says how it differs from place to place and from step to step. Under `B0` the stored
//! background is still 0, so a rule whose background flashes has two *phases*, as block rules and alternating
//! rules do. An engine passes on the parity of the generation. Passes of tiles, full steps of HashLife and the
//! periods of cycles are all even, so little else has to know of it.

pub(crate) mod cyclic;
pub(super) mod describe;
mod domain;
pub(super) mod hensel;
mod line;
pub(crate) mod local;
mod lookup;
pub(crate) mod machine;
mod margolus;
pub(crate) mod marks;
mod meaning;
pub(super) mod neighbourhood;
mod state_set;
mod stencil;
mod totalistic;
mod tree;

use std::any::Any;
use std::hash::{Hash, Hasher};

pub(crate) use cyclic::Cyclic;
pub use domain::NeighbourhoodKind;
pub(crate) use domain::{Domain, MOST_CASES};
pub(crate) use line::{Diagram, LineRule};
pub(crate) use local::{LifeLike, Local};
pub(crate) use lookup::{Lookup, WeightedSum};
pub(crate) use machine::Machine;
pub(crate) use margolus::Margolus;
pub(crate) use marks::{Marked, Marks};
pub(crate) use meaning::{Meaning, decay};
pub(crate) use neighbourhood::{Neighbour, Neighbourhood};
use once_cell::race::OnceBox;
pub(crate) use state_set::StateSet;
pub(crate) use stencil::{Period, Stencil};
pub(crate) use totalistic::{Totalistic, Totals};
pub(crate) use tree::{DecisionTree, NodeSet};

use self::local::HEXAGONAL;
use super::{FileText, RuleFile};

/// What a rule does.
#[derive(PartialEq, Eq)]
pub(crate) enum Family {
    Local(Local),
    Totalistic(Totalistic),
    Margolus(Margolus),
    Marked(Box<Marked>),
    /// The step from an even generation, and that from an odd one. They have the same states and grid, one
    /// phase each, and no `B0`.
    Alternating(Box<[Family; 2]>),
    Cyclic(Cyclic),
    Lookup(Lookup),
    Machine(Machine),
    File(RuleFile),
}

/// What the parser of a notation makes of a rule, apart from its topology.
pub(crate) struct Definition {
    /// The rule's canonical spelling.
    pub(crate) spelling: String,
    pub(crate) states: usize,
    /// The family, or why the rule cannot be run. Its patterns can still be read and written.
    pub(crate) family: Result<Family, String>,
    /// The rule of one dimension whose diagram the family draws, if it does.
    pub(crate) line: Option<LineRule>,
    /// The file that defines it, if one does.
    pub(crate) file: Option<FileText>,
    /// What a rule file gives to each state, if one does.
    pub(crate) colours: Vec<Option<[u8; 3]>>,
    /// What a higher layer has made of it.
    pub(crate) compiled: OnceBox<Box<dyn Any + Send + Sync>>,
}

impl Family {
    pub(crate) fn states(&self) -> usize {
        match self {
            Self::Local(rule) => rule.states,
            Self::Totalistic(rule) => rule.states,
            Self::Margolus(rule) => rule.states,
            Self::Marked(rule) => rule.marks.states(),
            Self::Alternating(rules) => rules[0].states(),
            Self::Cyclic(rule) => rule.colours(),
            Self::Lookup(rule) => rule.states(),
            Self::Machine(machine) => machine.states(),
            Self::File(file) => file.states,
        }
    }

    /// Whether it has states from 2 up that a cell goes through as it dies, as in Generations.
    pub(crate) fn has_dying_states(&self) -> bool {
        self.states() > 2 && matches!(self.in_phase(0), Self::Local(_) | Self::Totalistic(_))
    }

    /// Whether all cells go by which cells of their 3 x 3 block are alive. Dying ones count as dead.
    pub(crate) fn has_plain_blocks(&self) -> bool {
        let stencil = self.stencil();
        (self.states() == 2 || self.has_dying_states())
            && stencil.is_nearby()
            && stencil.period == Period::Cell
    }

    pub(crate) fn stencil(&self) -> Stencil {
        let phases = if self.background() == Background::Flashing { 2 } else { 1 };
        let nearby = Stencil { reach: [1, 1], phases, period: Period::Cell };
        match self {
            Self::Totalistic(Totalistic { neighbourhood, .. })
            | Self::Cyclic(Cyclic { neighbourhood, .. }) => {
                let is_triangular = neighbourhood.is_triangular();
                let period = if is_triangular { Period::Checkerboard } else { Period::Cell };
                Stencil { reach: neighbourhood.reach(), phases, period }
            }
            Self::Margolus(_) => Stencil { phases: 2, period: Period::Block, ..nearby },
            Self::Marked(rule) => rule.base.stencil(),
            Self::Alternating(rules) => {
                let [even, odd] = rules.each_ref().map(Self::stencil);
                let reach = [0, 1].map(|axis| even.reach[axis].max(odd.reach[axis]));
                Stencil { reach, phases: 2, ..even }
            }
            Self::Lookup(rule) => Stencil { reach: rule.reach(), ..nearby },
            Self::Local(_) | Self::Machine(_) | Self::File(_) => nearby,
        }
    }

    /// The rule that takes the step from a generation of this parity. It does not alternate.
    pub(crate) fn in_phase(&self, phase: usize) -> &Family {
        if let Self::Alternating(rules) = self { &rules[phase % 2] } else { self }
    }

    /// The marks, if it has any.
    pub(crate) fn marks(&self) -> Option<Marks> {
        if let Self::Marked(rule) = self.in_phase(0) { Some(rule.marks) } else { None }
    }

    pub(crate) fn background(&self) -> Background {
        match self {
            Self::Local(rule) => rule.background(),
            Self::Totalistic(rule) => rule.background(),
            Self::Margolus(rule) => rule.background(),
            Self::Marked(rule) => rule.base.background(),
            Self::Alternating(_)
            | Self::Cyclic(_)
            | Self::Lookup(_)
            | Self::Machine(_)
            | Self::File(_) => Background::Dead,
        }
    }

    /// Whether a turned or mirrored pattern is known to do the same, turned or mirrored.
    pub(crate) fn is_isotropic(&self) -> bool {
        match self {
            Self::Local(rule) => rule.is_isotropic(),
            Self::Totalistic(rule) => rule.neighbourhood.is_isotropic(),
            Self::Marked(rule) => rule.base.is_isotropic(),
            Self::Alternating(rules) => rules.iter().all(Self::is_isotropic),
            Self::Cyclic(rule) => rule.neighbourhood.is_isotropic(),
            Self::Margolus(_) | Self::Lookup(_) | Self::Machine(_) | Self::File(_) => false,
        }
    }

    pub(crate) fn is_hexagonal(&self) -> bool {
        match self {
            Self::Local(rule) => rule.neighbours == HEXAGONAL,
            Self::Totalistic(rule) => rule.neighbourhood.is_on_hexagons(),
            Self::Marked(rule) => rule.base.is_hexagonal(),
            Self::Alternating(rules) => rules[0].is_hexagonal(),
            Self::Cyclic(rule) => rule.neighbourhood.is_on_hexagons(),
            Self::File(file) => file.neighbours == HEXAGONAL,
            Self::Lookup(rule) => rule.is_hexagonal,
            Self::Margolus(_) | Self::Machine(_) => false,
        }
    }

    /// Whether every other cell has its neighbourhood upside down.
    pub(crate) fn is_triangular(&self) -> bool {
        self.stencil().period == Period::Checkerboard
    }

    /// Whether a file's cells have their parities from its top left, as in LifeViewer, and not from their place.
    pub(crate) fn counts_from_data(&self) -> bool {
        match self.in_phase(0) {
            Self::Marked(rule) => rule.base.counts_from_data(),
            Self::Totalistic(rule) => rule.neighbourhood.triangle.is_some(),
            other => other.stencil().period == Period::Block,
        }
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
        Definition { family: Ok(family), ..Self::opaque(spelling, states, String::new()) }
    }

    pub(crate) fn of_line(spelling: String, line: LineRule) -> Self {
        let family = line.on_the_plane();
        Definition { line: Some(line), ..Self::new(spelling, family) }
    }

    pub(crate) fn opaque(spelling: String, states: usize, why: String) -> Self {
        let (line, file, colours, compiled) = Default::default();
        Definition { spelling, states, family: Err(why), line, file, colours, compiled }
    }

    /// Golly widens a board that is narrower than a Larger than Life neighbourhood.
    pub(crate) fn least_side(&self) -> u64 {
        fn least_side(family: &Family) -> usize {
            match family {
                Family::Totalistic(rule) if rule.neighbourhood.triangle.is_some() => 0,
                Family::Totalistic(rule) => 2 * rule.neighbourhood.reach()[0],
                Family::Marked(rule) => least_side(&rule.base),
                Family::Alternating(rules) => least_side(&rules[0]).max(least_side(&rules[1])),
                Family::Local(_)
                | Family::Margolus(_)
                | Family::Cyclic(_)
                | Family::Lookup(_)
                | Family::Machine(_)
                | Family::File(_) => 0,
            }
        }
        self.family.as_ref().map_or(0, least_side) as u64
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
