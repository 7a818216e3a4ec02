//! Running the many small patterns that one question leads to.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::MAX_CELLS;
use super::turn::{self, Turn};
use crate::base::{
    Bounds, Count, Edges, EngineKind, Error, Requirement, Result, Topology, check_cancelled,
};
use crate::cells::{Metadata, Pattern, list};
use crate::engine::select;
use crate::jobs::Options;
use crate::platform::memory::{self, Claim, Claimed, Ledger};
use crate::rule::{Family, Period, Rule, Stencil};
use crate::universe::Universe;

/// A universe that is run for the question's sake, with its memory counted.
pub(crate) type Trial = Claimed<Universe>;

/// A sorted list of cells, with its memory counted.
pub(crate) type List = Claimed<Vec<list::Cell>>;

/// What all the small runs for one question share: the rule, the options, the memory cap and the watch.
pub(crate) struct RunContext<'a> {
    pub(crate) rule: &'a Rule,
    pub(crate) family: &'a Family,
    stencil: Stencil,
    /// The ways to turn or mirror a pattern that the rule cannot tell apart.
    pub(super) turns: Vec<Turn>,
    options: Options,
    /// Whether the engine was left to `auto`.
    may_choose: bool,
    ledger: Rc<Ledger>,
    /// It is told the generation that the main pattern has reached, and may cancel.
    watch: Option<&'a dyn Fn(u64) -> ControlFlow<()>>,
    reached: Cell<u64>,
}

impl<'a> RunContext<'a> {
    pub(crate) fn new(
        rule: &'a Rule,
        options: &Options,
        watch: Option<&'a dyn Fn(u64) -> ControlFlow<()>>,
    ) -> Result<Self> {
        let family = rule.family()?;
        let engine = select::for_short_runs(rule, options);
        let mut small = options.on_this_rank().with_engine(engine).with_cycle_detection(false);
        if engine == EngineKind::Gpu {
            // Each run would repeat the warnings of the first.
            small = small.silenced();
        }
        Ok(RunContext {
            rule,
            family,
            stencil: family.stencil(),
            turns: turn::turns(family),
            options: small,
            ledger: Ledger::new(options.memory),
            may_choose: options.engine == EngineKind::Auto,
            watch,
            reached: Cell::new(0),
        })
    }

    /// Counts `bytes` against the cap, before they are taken.
    pub(crate) fn claim(&self, bytes: u128) -> Result<Claim> {
        self.ledger.claim(bytes)
    }

    /// Counts the universe that a question is about.
    pub(crate) fn claim_for(&self, universe: &Universe) -> Result<Claim> {
        let (Some(cap), engine) = (self.options.memory, &universe.selector) else {
            // What is available leaves it out already.
            return self.claim(0);
        };
        if engine.bytes() > u128::from(cap) / 4 {
            engine.free_cache();
        }
        self.claim(engine.bytes())
    }

    /// What is left of the cap, if there is one.
    pub(crate) fn room(&self) -> Option<u64> {
        self.ledger.room()
    }

    /// Calls `work` with what is left of the cap.
    pub(crate) fn with_room<T>(&self, work: impl FnOnce(Option<u64>) -> Result<T>) -> Result<T> {
        let room = self.ledger.room();
        work(room).map_err(|error| memory::against_whole(error, room, self.options.memory))
    }

    pub(crate) fn universe(&self, pattern: &Pattern, generation: u64) -> Result<Trial> {
        let make = |engine| self.trial(pattern, engine, 4, generation.into());
        let has_hashlife = || select::check(EngineKind::HashLife, self.rule, &self.options).is_ok();
        if self.may_choose && is_vast(pattern) && has_hashlife() {
            return make(EngineKind::HashLife);
        }
        make(self.options.engine).or_else(|error| match error {
            // Only HashLife holds a pattern of any width.
            Error::Unsupported { requirement: Requirement::SmallExtent, .. } if self.may_choose => {
                make(EngineKind::HashLife).map_err(|_| error)
            }
            error => Err(error),
        })
    }

    /// A copy of `universe` on HashLife, for looking far ahead. `None` if HashLife cannot run the rule, or it
    /// has a range over 1 or a period. Stored searches of such rules were counted without looking ahead, and must stay comparable.
    pub(crate) fn hashlife_copy(&self, universe: &Universe) -> Result<Option<Trial>> {
        if !self.looks_ahead() {
            return Ok(None);
        }
        self.on_hashlife(&self.pattern(universe)?.value, universe.generation().at_most(u64::MAX))
    }

    /// The same for a pattern of this generation.
    pub(crate) fn on_hashlife(&self, pattern: &Pattern, generation: u64) -> Result<Option<Trial>> {
        let make = || self.trial(pattern, EngineKind::HashLife, 14, generation.into());
        self.looks_ahead().then(make).transpose()
    }

    fn looks_ahead(&self) -> bool {
        self.stencil.is_nearby()
            && self.stencil.period == Period::Cell
            && select::check(EngineKind::HashLife, self.rule, &self.options).is_ok()
    }

    /// HashLife fills all that it is given, so it gets only so many `sixteenths` of the room.
    fn trial(
        &self,
        pattern: &Pattern,
        engine: EngineKind,
        sixteenths: u64,
        generation: Count,
    ) -> Result<Trial> {
        let mut options = self.options.clone().with_engine(engine);
        let is_a_cache = matches!(engine, EngineKind::HashLife | EngineKind::StreamLife);
        options.memory =
            self.ledger.room().map(|room| if is_a_cache { room / 16 * sixteenths } else { room });
        let universe = Universe::from_pattern(pattern, self.rule, &options)
            .map_err(|error| memory::against_whole(error, options.memory, self.options.memory))?
            .with_history(generation, Metadata::default());
        Ok(self.claim(universe.selector.bytes())?.on(universe))
    }

    pub(crate) fn advance(&self, trial: &mut Trial, generations: u64) -> Result<()> {
        trial.advance_with(generations, |_| self.call_watch()).map_err(|error| {
            memory::against_whole(error, trial.options().memory, self.options.memory)
        })?;
        trial.claim.resize(trial.value.selector.bytes())?;
        self.poll()
    }

    /// Under a rule with two phases, advances `trial` to an even generation.
    pub(crate) fn make_even(&self, trial: &mut Trial) -> Result<()> {
        match self.period_unit() == 2 && trial.generation().0.bit(0) {
            true => self.advance(trial, 1),
            false => Ok(()),
        }
    }

    pub(crate) fn pattern(&self, universe: &Universe) -> Result<Claimed<Pattern>> {
        self.keep(self.with_room(|room| universe.source().pattern(room))?)
    }

    /// What `pattern`, which is of this `generation`, has become after `time` more generations.
    pub(crate) fn after(
        &self,
        pattern: &Pattern,
        generation: u64,
        time: u64,
    ) -> Result<Claimed<Pattern>> {
        let mut universe = self.universe(pattern, generation)?;
        self.advance(&mut universe, time)?;
        self.pattern(&universe)
    }

    pub(crate) fn keep(&self, pattern: Pattern) -> Result<Claimed<Pattern>> {
        Ok(self.claim(pattern.tree().stored_bytes())?.on(pattern))
    }

    /// Compares two patterns, with room claimed for making both of their trees again.
    pub(crate) fn are_equal(&self, one: &Pattern, other: &Pattern) -> Result<bool> {
        let _claim = self.claim(one.tree().stored_bytes() + 2 * other.tree().bytes())?;
        Ok(one == other)
    }

    /// The universe's cells as a sorted list. `None` if any cell is too far from (0, 0).
    pub(crate) fn list(&self, universe: &Universe) -> Result<Option<List>> {
        // Counting takes as long as a step, and without a cap the lists are short enough.
        let expected = self.options.memory.map_or(0, |_| universe.population().at_most(1 << 60));
        let mut claim = self.claim(list::bytes_for(expected as usize))?;
        let listed = match universe.source().quick_list() {
            None => list::of(&self.pattern(universe)?.value),
            listed => listed,
        };
        let Some(cells) = listed else { return Ok(None) };
        claim.resize(list::bytes_for(cells.len()))?;
        Ok(Some(claim.on(cells)))
    }

    /// Runs `trial` for so many generations, and gives `visit` the time and the cells of each. It stops before
    /// it would have listed more than `most_cells` in all. Returns how many generations it has given.
    pub(crate) fn list_each(
        &self,
        trial: &mut Trial,
        generations: u64,
        most_cells: u64,
        mut visit: impl FnMut(u64, List) -> Result<()>,
    ) -> Result<u64> {
        let mut listed = 0;
        for time in 0..generations {
            listed += trial.population().at_most(most_cells + 1).max(1);
            let cells = if listed <= most_cells { self.list(trial)? } else { None };
            let Some(cells) = cells else { return Ok(time) };
            visit(time, cells)?;
            self.advance(trial, 1)?;
        }
        Ok(generations)
    }

    /// The pattern of a list of cells.
    pub(crate) fn pattern_of(&self, cells: &[list::Cell]) -> Result<Claimed<Pattern>> {
        let places = cells.iter().map(|cell| (cell.place(), cell.state()));
        self.keep(self.with_room(|room| Pattern::from_places(places, room))?)
    }

    /// The board, if it is a torus on which a pattern does the same wherever it is.
    pub(crate) fn torus(&self) -> Option<Bounds> {
        let bounds = self.rule.topology().bounds()?;
        (bounds.edges == Edges::Wrapped && self.stencil.period == Period::Cell).then_some(bounds)
    }

    /// Sets the generation that the watch is told.
    pub(crate) fn report(&self, generation: u64) {
        self.reached.set(generation);
    }

    /// Calls the watch, and fails if it cancels.
    pub(crate) fn poll(&self) -> Result<()> {
        check_cancelled(self.call_watch())
    }

    pub(crate) fn call_watch(&self) -> ControlFlow<()> {
        self.watch.map_or(ControlFlow::Continue(()), |watch| watch(self.reached.get()))
    }

    /// The most columns, and the most rows, between a cell and a neighbour.
    pub(crate) fn reach(&self) -> [i64; 2] {
        self.stencil.reach.map(|reach| reach as i64)
    }

    /// The longer of those, and at least 1.
    pub(crate) fn range(&self) -> i64 {
        self.stencil.range().max(1) as i64
    }

    /// Whether two cells within [`RunContext::reach`] touch. On the hexagonal grid two corners of that box do
    /// not, and which two depends on how a pattern is turned.
    pub(crate) fn touch(&self, [x, y]: [i64; 2], [other_x, other_y]: [i64; 2]) -> bool {
        !self.has_hexagons() || ((x - y) - (other_x - other_y)).abs() <= self.reach()[0]
    }

    /// Cells that are further apart than this have no neighbour in common.
    pub(crate) fn gap(&self) -> [i64; 2] {
        self.reach().map(|reach| 2 * reach)
    }

    /// Every period is a multiple of this: 2 where odd and even generations take different steps.
    pub(crate) fn period_unit(&self) -> u64 {
        self.stencil.phases as u64
    }

    /// Whether cells that are back after `period`, moved by `shift`, will go on doing so.
    pub(crate) fn repeats(&self, period: u64, shift: [i64; 2]) -> bool {
        period.is_multiple_of(self.period_unit()) && self.allows(shift)
    }

    /// Whether a pattern that is moved so does the same, moved.
    pub(crate) fn allows(&self, shift: [i64; 2]) -> bool {
        self.stencil.period.allows(shift)
    }

    /// The shift that takes `corner` to (0, 0), or as near as is allowed.
    pub(crate) fn shift_to_origin(&self, corner @ [x, y]: [i64; 2]) -> [i64; 2] {
        let [right, down] = self.stencil.period.nearest_to_origin(corner);
        [right - x, down - y]
    }

    /// Moves a pattern on the infinite plane to (0, 0), or as near as is allowed. One on a board stays put.
    pub(crate) fn near_origin(&self, pattern: &Pattern) -> Pattern {
        let topology = self.rule.topology();
        match pattern.bounding_box().filter(|_| topology == Topology::UNBOUNDED) {
            None => pattern.clone(),
            Some(area) => {
                let parities = topology.parities(&area.corner()).map(i64::from);
                let [right, down] = self.stencil.period.nearest_to_origin(parities);
                let corner = area.corner().moved(-right, -down);
                pattern.translated(-corner.x, -corner.y)
            }
        }
    }
}

/// Whether a pattern has too many cells to list, but few different squares.
pub(crate) fn is_vast(pattern: &Pattern) -> bool {
    let population = || pattern.population().at_most(u64::MAX);
    // A smaller tree has no room for so many, and counting takes time.
    pattern.tree().level() >= 12
        && population() > MAX_CELLS
        && u128::from(population()) > 16 * pattern.tree().bytes()
}
