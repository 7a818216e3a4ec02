//! Layer 4: what a rule is. It may use `cells` and the layers below that.
//!
//! `notation` parses and prints rule strings, `file` parses Golly's `.rule` files, and `family` says
//! what they mean. A rule that parses need not run: a [`Rule`] always knows its spelling, states and
//! board, which is all that a pattern file needs, and [`Rule::family`] is the one gate to the engines.

pub(crate) mod family;
mod file;
mod find;
pub(crate) mod fit;
mod function;
mod isotropic;
mod line;
mod names;
mod notation;
mod range;
mod source;

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

pub use family::NeighbourhoodKind;
pub(crate) use family::{Background, Cyclic, Family, LifeLike, Local, Marks, Meaning};
pub(crate) use family::{DecisionTree, Diagram, LineRule, Lookup, WeightedSum};
use family::{Definition, describe};
pub(crate) use family::{Neighbour, Neighbourhood, Period, StateSet, Stencil, Totalistic};
pub(crate) use file::{
    FileKind, FileText, LARGEST_FILE, RuleFile, TREE_PLACES, Table, Transitions,
};
pub(crate) use find::file_in;
pub(crate) use isotropic::Isotropic;
pub(crate) use notation::mcell::Game;
use notation::{compound, cursor::Cursor, topology};
use once_cell::race::OnceBox;
pub(crate) use range::BlockSet;
pub(crate) use source::{RuleArchive, is_only_a_suffix, is_only_a_topology};

use crate::base::{
    Coordinate, EngineKind, Error, Point, Requirement, Result, Surface, Topology, excerpt,
    serde_as_text,
};

/// The longest rule string, as in Golly 5.
const MAX_LENGTH: usize = 2000;

/// How cells change, and the [`Topology`] on which they do it.
///
/// A rule parses from the usual notations and prints in a canonical form that parses back to it.
///
/// | Family | Examples |
/// |---|---|
/// | Life-like | `B36/S23`, `23/36` (survival first), `B03/S23`, `B2/S34H`, `B1/S1V` |
/// | isotropic, MAP | `B2-a/S12`, `B2o/S2m34H`, `MAP` and base 64 |
/// | one-dimensional | `W30`, `WT777/K3` (totalistic), `WO37/R2` (outer totalistic), `W90R` (second-order) |
/// | triangular | `B456/S34L`, `B23/S12LE` |
/// | Generations | `345/2/4`, `B2/S345/C4`, `g4b2s345` |
/// | Larger than Life, HROT | `R5,C0,M1,S34..58,B34..45,NM`, `R2,C2,S6-9,B7-8,NC` |
/// | Margolus | `M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15` |
/// | alternating | `B3/S1237\|B2/S` |
/// | with marks | `LifeHistory`, `B36/S23Super`, `LifeInvestigator` |
/// | MCell's | Weighted Life, Weighted Generations, Rules table, General binary, Neumann binary |
/// | cyclic | `R1/T3/C3/NM`, `R2/T4/C5/NM/GH`, `R1/T1/C5/NN/W2+3,0+4,1+3,1+4,0+2` |
/// | by name | `HighLife`, `Brian's Brain`, `WireWorld`, `JvN29`, `RPS` and the other [`names`](Rule::names) |
///
/// [`from_function`](Rule::from_function) makes a rule of a closure. Any other name is looked for as a `.rule` file of an installed Golly;
/// [`parse_in`](Rule::parse_in) takes more folders. Golly's suffixes give a topology: `:P30,20` is
/// a bounded plane, `:T30,20` a torus, `:K30*,20` a Klein bottle, and so on.
///
/// A pattern file whose rule cannot be found or run can still be read and written, but a
/// [`Universe`](crate::Universe) refuses it.
///
/// ```
/// use cellerity::Rule;
///
/// let high_life: Rule = "23/36:t64".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23:T64,64");
/// assert_eq!("Star Wars".parse::<Rule>()?.to_string(), "345/2/4");
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    definition: Arc<Definition>,
    topology: Topology,
    /// Whether the topology was asked for, as the plane is by `:T0,0`. See [`Rule::in_place_of`].
    names_topology: bool,
}

impl Rule {
    /// Conway's Life, `B3/S23`, on the infinite plane.
    pub fn life() -> Self {
        static LIFE: OnceBox<Rule> = OnceBox::new();
        LIFE.get_or_init(|| Box::new(notation::LIFE.parse().expect("it is valid"))).clone()
    }

    /// Rock-Paper-Scissors, `R1/T1/C3/NN`. States 0, 1 and 2 are rock, paper and scissors, and a
    /// cell is taken by any of its four neighbours that beats it. It needs a bounded topology.
    pub fn rock_paper_scissors() -> Self {
        static RPS: OnceBox<Rule> = OnceBox::new();
        RPS.get_or_init(|| Box::new("R1/T1/C3/NN".parse().expect("it is valid"))).clone()
    }

    /// Parses a rule, and looks for a name as `Name.rule` in `folders` before anywhere else.
    /// A name with its `.rule` means that file, even if it is built in or reads as a notation.
    pub fn parse_in(text: &str, folders: &[PathBuf]) -> Result<Self> {
        let start = Cursor::new(text);
        check_length(text, &start)?;
        let mut cursor = start;
        let typo = match notation::parse(&mut cursor) {
            Ok(Some(definition)) => return Self::finish(definition, cursor),
            outcome => outcome.err(),
        };
        cursor = start;
        let name = cursor.take_to_topology();
        if let Some(definition) = named(name, start, folders)? {
            return Self::finish(definition, cursor);
        }
        let mut cause = String::from("unknown rule");
        if find::is_a_file_name(name) {
            let stem = excerpt(name.trim_end_matches(".rule"));
            cause += &format!(": no rule file named {stem}.rule was found");
        }
        let suggestion =
            (!name.contains(['/', '|', ','])).then(|| find::suggestion(name, folders)).flatten();
        Err(match (suggestion, typo) {
            (Some(known), _) => start.error(format!("{cause}; did you mean {known:?}?")),
            (None, Some(typo)) => typo,
            _ => start.error(cause + "; rules look like B3/S23, 345/2/4, R1/T3/C3/NM or HighLife"),
        })
    }

    /// The rule that the text of one of Golly's `.rule` files defines, on the infinite plane. It
    /// prints as its name, with `.rule` if that would be read as a notation.
    ///
    /// ```
    /// let text = "@RULE Spread\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
    ///             010001\n@COLORS\n1 255 0 0\n";
    /// let rule = cellerity::Rule::from_rule_file(text)?;
    /// assert_eq!((rule.to_string(), rule.color(1)), ("Spread".into(), Some([255, 0, 0])));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn from_rule_file(text: &str) -> Result<Self> {
        Self::from_rule_file_in(text, &[])
    }

    /// The built-in names, the commonest first, each with its rule's canonical form. In a name,
    /// letter case, spaces and punctuation count only where two names differ in nothing else. A rarer
    /// name is left out if an installed Golly has a rule file of that name, which it then means.
    pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        find::built_in_names()
    }

    /// The first few dozen of the [`names`](Self::names).
    pub fn common_names() -> impl Iterator<Item = (&'static str, &'static str)> {
        names::USUAL.iter().copied()
    }

    /// This rule on another topology. As in Golly, a Larger than Life board is widened to twice the range.
    #[must_use]
    pub fn with_topology(self, mut topology: Topology) -> Self {
        if topology != Topology::UNBOUNDED {
            topology.sides = topology.sides.map(|side| side.max(self.definition.least_side()));
        }
        self.on_exactly(topology)
    }

    /// This rule on exactly this topology, even on a board that Golly would widen.
    pub(crate) fn on_exactly(self, topology: Topology) -> Self {
        Rule { topology, names_topology: true, ..self }
    }

    /// The shape of the universe.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The number of states that a cell can be in, counting state 0. It is 256 for a rule of which
    /// only the name is known.
    pub fn states(&self) -> usize {
        self.definition.states
    }

    /// Whether state 0 is a colour like any other, and not empty space.
    pub fn is_cyclic(&self) -> bool {
        matches!(self.definition.family, Ok(Family::Cyclic(_)))
    }

    /// Whether no state is empty space, so that it runs only on a board with two finite sides. That is so for a
    /// cyclic rule, and for one [from a function](Self::from_function) in which state 0 does not stay 0.
    pub fn needs_board(&self) -> bool {
        self.is_cyclic() || self.needs_padding()
    }

    /// Whether engines that skip empty space have to be given [`Lookup::padded`] instead.
    pub(crate) fn needs_padding(&self) -> bool {
        self.lookup().is_some_and(|rule| !rule.is_still())
    }

    /// Whether its cells are hexagons. They are stored as squares, as in Golly: a cell's north-east and
    /// south-west are not its neighbours.
    pub fn is_hexagonal(&self) -> bool {
        self.definition.family.as_ref().is_ok_and(Family::is_hexagonal)
    }

    /// Whether its cells are triangles. One points down where x + y is even, counted from the
    /// top left of a bounded board, or else from (0, 0).
    pub fn is_triangular(&self) -> bool {
        self.definition.family.as_ref().is_ok_and(Family::is_triangular)
    }

    /// Whether cells that are moved so far do the same as before, moved. A triangle must keep its way up, and a
    /// cell under a Margolus rule its corner of the block.
    pub fn allows_shift(&self, right: &Coordinate, down: &Coordinate) -> bool {
        let shift = [right, down].map(|way| way.0.bit(0).into());
        self.definition.family.iter().all(|family| family.stencil().period.allows(shift))
    }

    /// Whether what becomes of a pattern depends on whether its generation is odd: under a Margolus rule, two
    /// rules that alternate, or a background that flashes, as under `B03/S23`.
    pub fn has_phases(&self) -> bool {
        self.definition.family.as_ref().is_ok_and(|family| family.stencil().phases == 2)
    }

    /// The red, green and blue that a rule file's `@COLORS` gives to a state.
    pub fn color(&self, state: u8) -> Option<[u8; 3]> {
        *self.definition.colours.get(usize::from(state))?
    }

    /// What the rule does, in words: the name of its family, and then a paragraph a line. The
    /// wording may change. It can quote a rule file, so escape it for a terminal or a page.
    pub fn describe(&self) -> String {
        let (name, mut text) = describe::rule(&self.definition);
        text = vec![name.into(), text.join(" ")];
        text.push(describe::topology(self.topology, self.is_cyclic(), self.needs_board()));
        text.join("\n")
    }

    /// What comes before the topology in `text`, if that is in no notation.
    pub(crate) fn name_in(text: &str) -> Option<&str> {
        let is_a_name = !matches!(notation::parse(&mut Cursor::new(text)), Ok(Some(_)));
        is_a_name.then(|| Cursor::new(text).take_to_topology())
    }

    /// Parses a pattern file's rule. A name that leads to no rule is kept, as one that cannot be
    /// run, and then comes with the reason.
    pub(crate) fn parse_or_name(text: &str, folders: &[PathBuf]) -> Result<(Self, Option<String>)> {
        let error = match Self::parse_in(text, folders) {
            Ok(rule) => return Ok((rule, None)),
            Err(error) => error,
        };
        let mut cursor = Cursor::new(text);
        let name = cursor.take_to_topology();
        let why = match error {
            _ if !find::is_a_file_name(name) => return Err(error),
            Error::Rule { position: 1, cause, .. } => cause,
            Error::Rule { position, cause, .. } if position <= name.chars().count() + 1 => {
                let name = excerpt(name);
                format!("unknown rule ({cause}): no rule file named {name}.rule was found")
            }
            Error::RuleFile { .. } => error.to_string(),
            _ => return Err(error),
        };
        Ok((Self::finish(Definition::opaque(name.into(), 256, why.clone()), cursor)?, Some(why)))
    }

    /// Reads the topology, which is all that is left.
    fn finish(definition: Definition, mut cursor: Cursor) -> Result<Self> {
        let names_topology = cursor.peek() == Some(':');
        let topology = topology::parse(&mut cursor, definition.least_side())?;
        let rule = Rule { definition: Arc::new(definition), topology, names_topology };
        check_length(&rule.to_string(), &cursor).map(|()| rule)
    }

    /// What the engines need, or why they cannot run this rule.
    pub(crate) fn family(&self) -> Result<&Family> {
        let refusal = |cause: &str| Requirement::RunnableRule.unmet(EngineKind::Auto, cause);
        let family = self.definition.family.as_ref().map_err(|why| refusal(why))?;
        let has_corners = matches!(self.topology.surface, Surface::Cross | Surface::Sphere);
        let stencil = family.stencil();
        let why = if has_corners && !stencil.is_nearby() {
            "has a range over 1, which has no meaning at the corners of a sphere or a cross-surface"
        } else if stencil.period == Period::Block && !stencil.period.fits(self.topology) {
            "has blocks of 2 x 2, so its board must be a plane, or a plain torus with even sides"
        } else {
            return Ok(family);
        };
        Err(refusal(&format!("{} {why}", excerpt(&self.to_string()))))
    }

    /// All that an engine knows of the rule's kind.
    pub(crate) fn stencil(&self) -> Result<Stencil> {
        self.family().map(Family::stencil)
    }

    /// The period to which the top left of a file's cells is aligned.
    pub(crate) fn period_in_files(&self) -> Period {
        let family = self.definition.family.as_ref().ok().filter(|one| one.counts_from_data());
        family.map_or(Period::Cell, |family| family.stencil().period)
    }

    /// How far cells that come from the board `old` must move to have the same parities on this rule's.
    pub(crate) fn realignment_from(&self, old: Topology) -> [i64; 2] {
        let [was, is] = [old, self.topology].map(|board| board.parities(&Point::default()));
        let change = [0, 1].map(|axis| i64::from(was[axis] != is[axis]));
        self.period_in_files().remainder(change).map(|cells| -cells)
    }

    /// The top left of cells of this size that are centred on (0, 0), aligned as a file's is.
    pub(crate) fn centring(&self, width: u64, height: u64) -> Point {
        self.period_in_files().aligned(&Point::centring(width, height), self.topology)
    }

    /// Whether it can be [run backwards](crate::Universe::run_backwards): whether it is a Margolus rule in which
    /// no two blocks become the same, and its board has no dead edge at which cells could be lost.
    pub fn is_reversible(&self) -> bool {
        self.inverse().is_ok()
    }

    /// The rule whose step from either parity undoes this one's step from that parity.
    pub(crate) fn inverse(&self) -> Result<Self> {
        let is_closed =
            self.topology != Topology::UNBOUNDED && self.topology.surface == Surface::Plane;
        let why = match self.family()? {
            Family::Margolus(rule) => match rule.inverse() {
                None => "two of its blocks become the same",
                Some(_) if is_closed => "cells are lost at the edges of a bounded plane",
                Some(inverse) => {
                    let definition = Arc::new(notation::define_margolus(inverse));
                    return Ok(Rule { definition, ..*self });
                }
            },
            _ => "only a reversible Margolus rule can, such as Critters",
        };
        Err(Error::Invalid(format!("{} cannot run backwards: {why}", excerpt(&self.to_string()))))
    }

    pub(crate) fn marks(&self) -> Option<Marks> {
        self.definition.family.as_ref().ok()?.marks()
    }

    /// The rule in `text`, if it has marks. Nothing is read unless it has their suffix.
    pub(crate) fn marked_in(text: &str) -> Option<Self> {
        compound::take_marks(&mut Cursor::new(text))?;
        text.parse().ok().filter(|rule: &Self| rule.marks().is_some())
    }

    /// This rule with these marks, in place of any that it has.
    pub(crate) fn with_marks(&self, marks: Marks) -> Result<Self> {
        let definition = Arc::new(compound::with_marks(&self.definition, marks)?);
        Ok(Rule { definition, ..*self })
    }

    /// The two-state rule, if this one has marks.
    pub(crate) fn without_marks(&self) -> Option<Self> {
        let definition = Arc::new(compound::unmarked(&self.definition)?);
        Some(Rule { definition, ..*self })
    }

    /// What each state becomes when cells go from this rule to one with fewer marks. `None` if `other` is no such rule.
    pub(crate) fn reduction_to(&self, other: &Rule) -> Option<Vec<u8>> {
        let is_comparable = other.states() == 2 || other.marks().is_some();
        self.marks().filter(|_| is_comparable)?.reduction(other.marks())
    }

    pub(crate) fn is_from_a_file(&self) -> bool {
        self.file().is_some()
    }

    /// Keeps what `compile` makes, for this rule on every topology. There is room for one type.
    pub(crate) fn compiled<T: Any + Send + Sync>(&self, compile: impl FnOnce() -> T) -> &T {
        let compiled = self.definition.compiled.get_or_init(|| Box::new(Box::new(compile())));
        compiled.downcast_ref().expect("only the kernels keep anything here")
    }

    /// A rule of 256 states, under which any pattern can be written and read.
    pub(crate) fn with_all_states() -> Self {
        "B/S/C256".parse().expect("it is valid")
    }

    /// The number of states in a soup. Marks, and the walls of a block rule, are not cells.
    pub(crate) fn soup_states(&self) -> Result<usize> {
        let family = self.family()?;
        let has_others = family.marks().is_some() || matches!(family, Family::Margolus(_));
        Ok(if has_others { 2 } else { self.colours() })
    }

    /// The bits needed for a state.
    pub(crate) fn planes(&self) -> usize {
        self.states().next_power_of_two().ilog2() as usize
    }
}

/// The rule of this name, which may be another name with the suffix of some marks. `None` if there is none.
fn named(name: &str, start: Cursor, folders: &[PathBuf]) -> Result<Option<Definition>> {
    let plain = |name| find::find(name, folders);
    if let Some(definition) = plain(name)? {
        return Ok(Some(definition));
    }
    let Some((mut stem, marks)) = compound::take_marks(&mut { start }) else { return Ok(None) };
    // As in LifeViewer, a suffix alone is Life's.
    let stem = Some(stem.take_to_topology()).filter(|stem| !stem.is_empty()).unwrap_or("Life");
    plain(stem)?.map(|base| compound::marked(base, marks, start)).transpose()
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_in(text, &[])
    }
}

serde_as_text!(Rule, Rule::source, Rule::from_source);

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (&self.definition, self.topology) == (&other.definition, other.topology)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.definition, self.topology).hash(hasher);
    }
}

fn check_length(text: &str, cursor: &Cursor) -> Result<()> {
    if text.len() > MAX_LENGTH {
        return Err(cursor.error(format!("a rule can have at most {MAX_LENGTH} characters")));
    }
    Ok(())
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.definition.spelling, self.topology)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}
