//! What a rule is. Each notation has its own parser, and each rule one canonical spelling.

mod birth_survival;
mod cursor;
mod cyclic;
mod definition;
mod larger_than_life;
mod life_like;
mod lookup;
mod topology;

use std::fmt;
use std::str::FromStr;

use cursor::Cursor;
pub(crate) use definition::Family;
use definition::{Definition, Kind};
pub(crate) use life_like::LifeLike;

use crate::error::{Error, Result, excerpt};
use crate::geometry::Topology;

/// The longest rule string, as in Golly 5.
const MAX_LENGTH: usize = 2000;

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
/// Golly's other notations and topologies parse too, so that their patterns can be read and
/// written, but a [`Universe`](crate::Universe) refuses them. So it does a rule that a pattern file
/// gives only by name, such as `WireWorld`; such a name does not parse on its own.
///
/// ```
/// use cellerity::Rule;
///
/// let high_life: Rule = "23/36:t64".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23:T64,64");
/// assert_eq!("g4b2s345".parse::<Rule>()?.to_string(), "345/2/4");
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    definition: Definition,
    topology: Topology,
}

const CONWAY: Definition = Definition::Runnable(Family::LifeLike(LifeLike::CONWAY));
const ROCK_PAPER_SCISSORS: Definition = Definition::Runnable(Family::RockPaperScissors);

impl Rule {
    /// Conway's Life, `B3/S23`, on the infinite plane.
    pub fn life() -> Self {
        Rule { definition: CONWAY, topology: Topology::UNBOUNDED }
    }

    /// Rock-Paper-Scissors, `R1/T1/C3/NN`. States 0, 1 and 2 are rock, paper and scissors, and a
    /// cell is taken by any of its four neighbours that beats it. It needs a bounded topology.
    pub fn rock_paper_scissors() -> Self {
        Rule { definition: ROCK_PAPER_SCISSORS, topology: Topology::UNBOUNDED }
    }

    /// The same rule on another topology.
    #[must_use]
    pub fn with_topology(self, mut topology: Topology) -> Self {
        if topology != Topology::UNBOUNDED {
            topology.sides = topology.sides.map(|side| side.max(self.definition.least_side()));
        }
        Rule { topology, ..self }
    }

    /// The shape of the universe.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The number of states that a cell can be in, counting state 0. It is 256 for a rule of which
    /// only the name is known.
    pub fn states(&self) -> usize {
        self.definition.states()
    }

    /// Whether state 0 is a colour like any other, and not empty space.
    pub fn is_cyclic(&self) -> bool {
        self.definition == ROCK_PAPER_SCISSORS || self.definition.kind() == Some(Kind::Cyclic)
    }

    /// Parses a pattern file's rule, which may be the name of a rule file.
    pub(crate) fn parse_or_name(text: &str) -> Result<Self> {
        text.parse().or_else(|error| {
            let mut cursor = Cursor::new(text);
            let name = cursor.take_to_topology();
            let is_a_name = name.contains(|c: char| c.is_alphabetic() && !"bsBS".contains(c))
                && name.chars().all(|c| c.is_alphanumeric() || "-_+.".contains(c));
            if !is_a_name {
                return Err(error);
            }
            let definition =
                Definition::Described { kind: Kind::Named, spelling: name.into(), states: 256 };
            Self::finish(definition, cursor)
        })
    }

    /// Reads the topology, which is all that is left.
    fn finish(definition: Definition, mut cursor: Cursor) -> Result<Self> {
        let topology = topology::parse(&mut cursor, definition.least_side())?;
        let rule = Rule { definition, topology };
        check_length(&rule.to_string(), &cursor).map(|()| rule)
    }

    /// If only the rule's name is known, says so.
    pub(crate) fn why_unknown(&self) -> Option<String> {
        let Definition::Described { kind: Kind::Named, spelling, .. } = &self.definition else {
            return None;
        };
        let name = excerpt(spelling);
        let as_notation = match spelling.parse::<Rule>() {
            Err(Error::Rule { position: 2.., cause, .. }) => format!(" ({cause})"),
            _ => String::new(),
        };
        Some(format!("unknown rule {name:?}{as_notation}: no rule file named {name} is built in"))
    }

    /// What the engines need, or why they cannot run this rule.
    pub(crate) fn family(&self) -> Result<Family> {
        let unsupported = match (&self.definition, self.topology.unsupported()) {
            (Definition::Runnable(family), None) => return Ok(*family),
            (Definition::Described { kind, .. }, _) => kind.plural(),
            (_, Some(topologies)) => topologies,
        };
        let what = (self.why_unknown())
            .map_or_else(|| format!("rule {}:", excerpt(&self.to_string())), |why| why + ", and");
        Err(Error::Invalid(format!("{what} running {unsupported} is not supported")))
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
        check_length(text, &cursor)?;
        // In this order, because the digits of a MAP rule can spell a suffix.
        let start = cursor;
        let definition = parse_plain(&mut cursor).or_else(|error| {
            cursor = start;
            parse_annotated(&mut cursor)?.ok_or(error)
        })?;
        Self::finish(definition, cursor)
    }
}

fn check_length(text: &str, cursor: &Cursor) -> Result<()> {
    if text.len() > MAX_LENGTH {
        return Err(cursor.error(format!("a rule can have at most {MAX_LENGTH} characters")));
    }
    Ok(())
}

/// Reads up to the topology.
fn parse_plain(cursor: &mut Cursor) -> Result<Definition> {
    for (name, definition) in [("life", CONWAY), ("rps", ROCK_PAPER_SCISSORS)] {
        if cursor.take_name(name) {
            return Ok(definition);
        }
    }
    for parse in [
        cyclic::parse,
        larger_than_life::parse,
        lookup::parse_map,
        lookup::parse_elementary,
        birth_survival::parse,
    ] {
        match parse(cursor)? {
            Some(definition) if cursor.at_topology() => return Ok(definition),
            Some(_) => return Err(cursor.expected("the end of the rule")),
            None => {}
        }
    }
    Err(cursor.error("unknown rule; expected one such as B3/S23, 345/2/4 or R1/T1/C3/NN"))
}

/// A two-state rule with extra states that mark cells: `LifeHistory`, `B36/S23Super`.
fn parse_annotated(cursor: &mut Cursor) -> Result<Option<Definition>> {
    for (suffix, states) in [("History", 7), ("Super", 26), ("Investigator", 21)] {
        let Some(mut stem) = cursor.take_with_suffix(suffix) else { continue };
        let start = stem;
        let spelling = match parse_plain(&mut stem)? {
            base if base == CONWAY => format!("Life{suffix}"),
            base if base.states() == 2 => format!("{base}{suffix}"),
            _ => return Err(start.error(format!("{suffix} goes only with a two-state rule"))),
        };
        return Ok(Some(Definition::Described { kind: Kind::Annotated, spelling, states }));
    }
    Ok(None)
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.definition, self.topology)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}
