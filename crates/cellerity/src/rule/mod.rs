//! What a rule is. Each notation has its own parser, and each rule one canonical spelling.

mod cursor;
mod cyclic;
mod life_like;
mod topology;

use std::fmt;
use std::str::FromStr;

use cursor::Cursor;
pub(crate) use life_like::LifeLike;

use crate::error::{Error, Result};
use crate::geometry::Topology;

/// How cells change, and the [`Topology`] on which they do it.
///
/// A rule parses from the usual notations and prints in a canonical form that parses back to it.
///
/// | Rule | Spellings |
/// |---|---|
/// | Life-like, without `B0` | `B36/S23`, `b36s23`, `S23/B36`, `23/36` (survival first); `Life` |
/// | Rock-Paper-Scissors | `R1/T1/C3/NN`, `RPS` |
///
/// `:P30,20` after the rule makes a bounded plane, and `:T30,20` a torus.
///
/// ```
/// use cellerity::Rule;
///
/// let high_life: Rule = "23/36:t64".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23:T64,64");
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    family: Family,
    topology: Topology,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    LifeLike(LifeLike),
    RockPaperScissors,
}

impl Rule {
    /// Conway's Life, `B3/S23`, on the infinite plane.
    pub fn life() -> Self {
        Rule { family: Family::LifeLike(LifeLike::CONWAY), topology: Topology::UNBOUNDED }
    }

    /// Rock-Paper-Scissors, `R1/T1/C3/NN`. States 0, 1 and 2 are rock, paper and scissors, and a
    /// cell is taken by any of its four neighbours that beats it. It needs a bounded topology.
    pub fn rock_paper_scissors() -> Self {
        Rule { family: Family::RockPaperScissors, topology: Topology::UNBOUNDED }
    }

    /// The same rule on another topology.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Self {
        Rule { topology, ..self }
    }

    /// The shape of the universe.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The number of states that a cell can be in, counting state 0.
    pub fn states(&self) -> usize {
        match self.family {
            Family::LifeLike(_) => 2,
            Family::RockPaperScissors => 3,
        }
    }

    /// Whether state 0 is a colour like any other, and not empty space.
    pub fn is_cyclic(&self) -> bool {
        self.family == Family::RockPaperScissors
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    /// The bits needed for a state.
    pub(crate) fn planes(&self) -> usize {
        self.states().next_power_of_two().ilog2() as usize
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut cursor = Cursor::new(text);
        let family = if cursor.take_name("life") {
            Family::LifeLike(LifeLike::CONWAY)
        } else if cursor.take_name("rps") {
            Family::RockPaperScissors
        } else if let Some(family) = cyclic::parse(&mut cursor)? {
            family
        } else if let Some(rule) = life_like::parse(&mut cursor)? {
            Family::LifeLike(rule)
        } else {
            return Err(cursor.error(
                "unknown rule; the rules supported are Life-like ones, such as B3/S23, and \
                 Rock-Paper-Scissors, R1/T1/C3/NN",
            ));
        };
        Ok(Rule { family, topology: topology::parse(&mut cursor)? })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.family {
            Family::LifeLike(rule) => write!(formatter, "{rule}{}", self.topology),
            Family::RockPaperScissors => write!(formatter, "R1/T1/C3/NN{}", self.topology),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}
