//! Running the many small patterns that one question leads to.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::canonical::{self, Turn};
use crate::error::{Error, Result};
use crate::format::Metadata;
use crate::geometry::Topology;
use crate::options::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::rule::{Family, Rule};
use crate::universe::Universe;

/// It is told the generation that the main pattern has reached, and may cancel.
type Watch<'a> = &'a dyn Fn(u64) -> ControlFlow<()>;

/// A rule, the options for running it, and the caller who is waiting.
pub(crate) struct Lab<'a> {
    pub(crate) rule: &'a Rule,
    pub(crate) family: &'a Family,
    /// The ways to turn or mirror a pattern that the rule cannot tell apart.
    pub(super) turns: Vec<Turn>,
    options: Options,
    /// Whether the engine was left to `auto`.
    may_choose: bool,
    watch: Option<Watch<'a>>,
    reached: Cell<u64>,
}

impl<'a> Lab<'a> {
    pub(crate) fn new(rule: &'a Rule, options: &Options, watch: Option<Watch<'a>>) -> Result<Self> {
        let family = rule.family()?;
        // Steps are short, and ash is sparse: there is nothing for `auto` to weigh up.
        let engine = match options.engine {
            EngineKind::Auto if rule.topology() == Topology::UNBOUNDED => EngineKind::Tiles,
            engine => engine,
        };
        Ok(Lab {
            rule,
            family,
            turns: canonical::turns(family),
            options: options.on_this_rank().with_engine(engine).with_cycle_detection(false),
            may_choose: options.engine == EngineKind::Auto,
            watch,
            reached: Cell::new(0),
        })
    }

    pub(crate) fn universe(&self, pattern: &Pattern, generation: u64) -> Result<Universe> {
        let make = |options: &Options| Universe::from_pattern(pattern, self.rule, options);
        let universe = make(&self.options).or_else(|error| match error {
            // Only HashLife holds a pattern of any width.
            Error::Invalid(_) if self.may_choose => {
                make(&self.options.clone().with_engine(EngineKind::HashLife)).map_err(|_| error)
            }
            error => Err(error),
        })?;
        Ok(universe.with_history(generation.into(), Metadata::default()))
    }

    /// A copy for looking far ahead. `None` if HashLife cannot run the rule.
    pub(crate) fn far_seeing(&self, universe: &Universe) -> Result<Option<Universe>> {
        if !crate::kernel::is_nearby(self.family) {
            return Ok(None);
        }
        let options = self.options.clone().with_engine(EngineKind::HashLife);
        let copy = Universe::from_pattern(&universe.pattern()?, self.rule, &options)?;
        Ok(Some(copy.with_history(universe.generation().clone(), Metadata::default())))
    }

    pub(crate) fn advance(&self, universe: &mut Universe, generations: u64) -> Result<()> {
        universe.advance_with(generations, |_| self.tell())?;
        self.check_in()
    }

    /// Sets what the caller is told.
    pub(crate) fn report(&self, generation: u64) {
        self.reached.set(generation);
    }

    /// Fails if the caller wants no more.
    pub(crate) fn check_in(&self) -> Result<()> {
        if self.tell().is_break() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn tell(&self) -> ControlFlow<()> {
        self.watch.map_or(ControlFlow::Continue(()), |watch| watch(self.reached.get()))
    }

    /// The most columns, and the most rows, between a cell and a neighbour.
    pub(crate) fn reach(&self) -> [i64; 2] {
        self.family.reach().map(|reach| reach as i64)
    }

    /// Of two cells within [`Lab::reach`], whether they touch. On the hexagonal grid two corners of
    /// that box do not, and which two depends on how a pattern is turned.
    pub(crate) fn touch(&self, [x, y]: [i64; 2], [other_x, other_y]: [i64; 2]) -> bool {
        const HEXAGONS_TURNS: usize = 12;
        self.turns.len() != HEXAGONS_TURNS
            || ((x - y) - (other_x - other_y)).abs() <= self.reach()[0]
    }

    /// Cells that are further apart than this have no neighbour in common.
    pub(crate) fn gap(&self) -> [i64; 2] {
        self.reach().map(|reach| 2 * reach)
    }

    /// Every period is a multiple of this: 2 where the background flashes.
    pub(crate) fn beat(&self) -> u64 {
        self.family.background().phases() as u64
    }

    /// Whether a pattern that is moved so does the same, moved. A triangle must keep its way up.
    pub(crate) fn allows(&self, [right, down]: [i64; 2]) -> bool {
        !self.family.is_triangular() || (right + down) % 2 == 0
    }

    /// The shift that takes `corner` to (0, 0), or as near as is allowed.
    pub(crate) fn homeward(&self, [x, y]: [i64; 2]) -> [i64; 2] {
        [i64::from(!self.allows([x, y])) - x, -y]
    }

    /// The same for a pattern anywhere on the infinite plane. One on a board stays where it is.
    pub(crate) fn near_origin(&self, pattern: &Pattern) -> Pattern {
        let topology = self.rule.topology();
        match pattern.bounding_box().filter(|_| topology == Topology::UNBOUNDED) {
            None => pattern.clone(),
            Some(area) => {
                let nudge = self.family.is_triangular() && topology.is_odd(&area.corner());
                pattern.translated(-&area.x, -&area.y).translated(i64::from(nudge), 0)
            }
        }
    }
}
