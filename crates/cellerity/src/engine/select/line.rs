//! The engine of a row. Besides its own dense engine, any engine of the plane can run it, as a pattern one cell high.
//! Under `auto`, HashLife gets a small share of a long run on the infinite line, and takes over if it gets ahead.

use std::ops::{ControlFlow, Range};

use super::Selector;
use crate::base::{
    Coordinate, Count, Edges, EngineKind, Error, Point, Rect, Requirement, Result, Topology,
};
use crate::base::{Watch, check_cancelled};
use crate::cells::{Grid, Pattern};
use crate::engine::line::{Beyond, DenseRow, Recurrence, RowStepper};
use crate::engine::{Run, Slice};
use crate::jobs::Options;
use crate::rule::{Family, Lookup, Rule};

/// The first slice of a race and the longest, in seconds.
const SLICES: [f64; 2] = [0.004, 0.25];

/// HashLife's time for each second of the dense engine's.
const RIVALS_SHARE: f64 = 1.0 / 16.0;

/// A regular row needs far less, and a chaotic one would take whatever it was given.
const RIVALS_MEMORY: u64 = 64 << 20;

pub(crate) struct LineSelector {
    /// It changes a row in place.
    rule: Rule,
    pub(crate) options: Options,
    stepper: RowStepper,
    holder: Holder,
}

enum Holder {
    Dense(DenseRow),
    /// Only the infinite line stays there.
    Plane(Box<OnPlane>),
}

/// A row in an engine of the plane. The background's state and 0 have changed places.
struct OnPlane {
    selector: Selector,
    /// The background in even generations, and in odd ones.
    backgrounds: [u8; 2],
}

impl LineSelector {
    pub(crate) fn new(row: DenseRow, rule: &Rule, options: &Options) -> Result<Self> {
        let (stepper, rule) = (RowStepper::new(rule, options)?, rule.in_place()?.clone());
        let selector = LineSelector {
            rule,
            options: options.on_this_rank(),
            stepper,
            holder: Holder::Dense(row),
        };
        if let (Holder::Dense(row), false) = (&selector.holder, selector.is_dense()) {
            let (_, backgrounds) = selector.backgrounds(row, options.engine)?;
            let rule = selector.plane_rule(row, backgrounds)?;
            super::check(options.engine, &rule, &selector.options).map_err(of_a_row)?;
        }
        if options.engine == EngineKind::Auto {
            options.log(format_args!("dense to start with: it runs any row"));
        }
        Ok(selector)
    }

    fn is_dense(&self) -> bool {
        matches!(self.options.engine, EngineKind::Auto | EngineKind::Dense)
    }

    fn lookup(&self) -> &Lookup {
        self.rule.lookup().expect("a row's rule is looked up")
    }

    pub(crate) fn kind(&self) -> EngineKind {
        match &self.holder {
            Holder::Plane(plane) => plane.selector.kind(),
            Holder::Dense(_) if self.is_dense() => EngineKind::Dense,
            Holder::Dense(_) => self.options.engine,
        }
    }

    /// The cells, unless they are in an engine of the plane, as only those of an infinite line can be.
    fn dense(&self) -> Option<&DenseRow> {
        if let Holder::Dense(row) = &self.holder { Some(row) } else { None }
    }

    /// The cells from `left` on, in this generation.
    pub(crate) fn window(
        &self,
        generation: &Count,
        left: &Coordinate,
        width: usize,
    ) -> Result<Grid> {
        match &self.holder {
            Holder::Dense(row) => row.window(left, width),
            Holder::Plane(plane) => plane.window(generation, left, width),
        }
    }

    /// All the cells, in row 0. `None` unless all beyond them is in state 0, and stays so.
    pub(crate) fn pattern(&self) -> Result<Option<Pattern>> {
        match &self.holder {
            Holder::Plane(plane) if plane.backgrounds != [0; 2] => Ok(None),
            Holder::Plane(plane) => plane.selector.cells().pattern(None).map(Some),
            Holder::Dense(DenseRow { beyond: Beyond::Background(ring), .. })
                if ring.cells.extent().is_some() || !self.lookup().is_still() =>
            {
                Ok(None)
            }
            Holder::Dense(row) => {
                Ok(Some(Pattern::from_grid(&row.cells)?.translated(&row.left, 0)))
            }
        }
    }

    /// The cycle of a finite row, which is sought for `limit` generations. `None` for an infinite one.
    pub(crate) fn recurrence(&self, limit: u64, watch: Watch<u64>) -> Option<Result<Recurrence>> {
        let row = self.dense().filter(|row| !matches!(row.beyond, Beyond::Background(_)))?;
        Some(row.recurrence(&self.stepper, limit, watch))
    }

    /// Shows `visit` the lowest `planes` bits of the cells from `left` on, in up to `most` coming generations, and
    /// returns in how many. Only the window is stepped, with what can reach it in that time, so that the whole row
    /// can then follow at its full speed.
    pub(crate) fn look_ahead(
        &self,
        (generation, most): (&Count, &Count),
        left: &Coordinate,
        planes: usize,
        states: &mut [u8],
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<u64> {
        let width = states.len() as i64;
        let leg =
            self.stepper.leg(self.dense().map_or(0, |row| row.cells.width()).max(states.len()));
        let steps = most.at_most(leg as u64);
        let margin = (steps as usize * self.lookup().reach()[0]).next_multiple_of(64) as i64;
        let [start, end] = self.within_ends(left, [-margin, width + margin]);
        let [first, beyond] = [start, end].map(|at| at.clamp(0, width) as usize);
        let skipped = (first as i64 - start).clamp(0, end - start) as usize;
        let strip = self.window(generation, &(left + start), (end - start) as usize)?;
        self.stepper.step(&strip, steps as usize, |cells| {
            cells.read(planes, skipped, &mut states[first..beyond]);
            check_cancelled(visit(states))
        })?;
        Ok(steps)
    }

    /// Two distances from `left`, moved to lie between the dead ends if there are any.
    fn within_ends(&self, left: &Coordinate, [start, end]: [i64; 2]) -> [i64; 2] {
        let Some(row @ DenseRow { beyond: Beyond::Dead, .. }) = self.dense() else {
            return [start, end];
        };
        let ends = [0, row.cells.width() as i64].map(|at| &row.left + at - left);
        ends.map(|at| at.clamp(start.into(), end.into()).to_i64().expect("it lies between two"))
    }

    /// How many cells differ from the background in their lowest `planes` bits, and their box in row 0.
    pub(crate) fn differences(
        &self,
        generation: &Count,
        planes: usize,
    ) -> Result<(Count, Option<Rect>)> {
        match &self.holder {
            Holder::Dense(row) => {
                let (population, columns) = row.differences(planes)?;
                let area = |at: Range<usize>| {
                    Rect::at(Point { x: &row.left + at.start as i64, y: 0.into() }, at.len(), 1)
                };
                Ok((population.into(), columns.map(area)))
            }
            Holder::Plane(plane) => {
                let states = &plane.true_states(generation)[..self.rule.states()];
                let differs =
                    |&state: &u8| u8::from(usize::from(state ^ states[0]) % (1 << planes) != 0);
                let cells = plane.selector.cells().pattern(None)?;
                let cells = cells.with_states(&Vec::from_iter(states.iter().map(differs)));
                Ok((cells.population(), cells.bounding_box()))
            }
        }
    }

    /// Steps until `run` is finished. After an error too, the cells are those of the generation reached.
    pub(crate) fn advance(&mut self, run: &mut Run) -> Result<()> {
        let is_dense = self.is_dense();
        match &mut self.holder {
            Holder::Plane(plane) => plane.selector.advance(run),
            Holder::Dense(_) if !is_dense => self.advance_on_plane(run),
            Holder::Dense(DenseRow { beyond: Beyond::Background(_), .. })
                if self.options.engine == EngineKind::Auto && !self.options.ignores_cycles =>
            {
                self.race(run)
            }
            Holder::Dense(row) => row.advance(&self.stepper, run),
        }
    }

    fn row(&self) -> &DenseRow {
        self.dense().expect("the cells have not left the dense engine")
    }

    fn advance_dense(&mut self, run: &mut Run) -> Result<()> {
        let Holder::Dense(row) = &mut self.holder else { unreachable!("the cells have not left") };
        row.advance(&self.stepper, run)
    }

    fn advance_on_plane(&mut self, run: &mut Run) -> Result<()> {
        let (lead_in, _) = self.backgrounds(self.row(), self.options.engine)?;
        for _ in 0..run.remaining().at_most(lead_in) {
            self.holder = Holder::Dense(self.row().after(&self.stepper, 1)?);
            run.record(1)?;
        }
        let Some(mut plane) = self.on_plane(run.generation(), &self.options)? else {
            return Ok(());
        };
        // A finite row gets a new engine each time, which would repeat the warnings.
        self.options = self.options.clone().silenced();
        let outcome = plane.selector.advance(run);
        match self.row() {
            DenseRow { beyond: Beyond::Background(_), .. } => {
                self.holder = Holder::Plane(Box::new(plane))
            }
            row => {
                let cells = plane.window(run.generation(), &row.left, row.cells.width())?;
                self.holder = Holder::Dense(DenseRow { cells, ..row.clone() });
            }
        }
        outcome
    }

    fn race(&mut self, run: &mut Run) -> Result<()> {
        let hashlife = self.options.clone().with_engine(EngineKind::HashLife);
        let (mut seconds, mut rival) = (SLICES[0], None);
        loop {
            run.for_slice(Slice::of(seconds), |run| self.advance_dense(run))?;
            if *run.remaining() == 0 {
                return Ok(());
            }
            match self.rivals_turn(&mut rival, &hashlife, seconds * RIVALS_SHARE, run) {
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => {
                    self.options.log(format_args!("hashlife leaves the race: {error}"));
                    drop(rival);
                    return self.advance_dense(run);
                }
                Ok(()) => seconds = (2.0 * seconds).min(SLICES[1]),
            }
            if let Some((plane, reached)) = rival.take_if(|rival| rival.1 > *run.generation()) {
                self.options.log(format_args!(
                    "hashlife from generation {}: it is ahead",
                    reached.abridged()
                ));
                let OnPlane { selector, backgrounds } = plane;
                let selector = Selector::from_pattern(
                    &selector.cells().pattern(None)?,
                    &selector.rule,
                    &hashlife,
                )?;
                self.holder = Holder::Plane(Box::new(OnPlane { selector, backgrounds }));
                run.record(reached - run.generation())?;
                return self.advance(run);
            }
        }
    }

    /// The rival has cells of its own, and their generation.
    fn rivals_turn(
        &self,
        rival: &mut Option<(OnPlane, Count)>,
        options: &Options,
        seconds: f64,
        run: &mut Run,
    ) -> Result<()> {
        if rival.is_none() {
            let memory = options.memory.map_or(RIVALS_MEMORY, |cap| RIVALS_MEMORY.min(cap / 2));
            let options = options.clone().silenced().with_memory(memory).with_threads(1);
            *rival = self
                .on_plane(run.generation(), &options)?
                .map(|plane| (plane, run.generation().clone()));
        }
        let Some((plane, reached)) = rival else { return Ok(()) };
        let steps = run.generation() + run.remaining() - &*reached;
        let watch = &mut |_: &Count| run.watch();
        Run::new(reached, steps, watch)
            .for_slice(Slice::of(seconds), |run| plane.selector.advance(run))
    }

    /// The generations until the background is in a cycle of two, and its states in turn from then on.
    fn backgrounds(&self, row: &DenseRow, engine: EngineKind) -> Result<(u64, [u8; 2])> {
        let Beyond::Background(ring) = &row.beyond else { return Ok((0, [0; 2])) };
        let (first, next) = (ring.cells.get(0, 0), |state| self.lookup().next_state(|_, _| state));
        let is_uniform = (0..ring.cells.width()).all(|x| ring.cells.get(x, 0) == first);
        let mut orbit =
            (0..256).zip(std::iter::successors(Some(first), |&state| Some(next(state))));
        let found = orbit.find(|&(_, state)| is_uniform && next(next(state)) == state);
        found.map(|(lead_in, state)| (lead_in, [state, next(state)])).ok_or_else(|| {
            let cause = format!(
                "{engine} runs the infinite line only on a background of one state that comes to a period of 1 or 2; \
                 dense runs any"
            );
            Requirement::UniformBackground.unmet(engine, cause)
        })
    }

    fn plane_rule(&self, row: &DenseRow, [even, odd]: [u8; 2]) -> Result<Rule> {
        let step = |from, to| {
            let shown = &exchanged(from)[..self.rule.states()];
            Family::Lookup(
                self.lookup()
                    .within(shown, 0, Vec::new(), |next, _| exchanged(to)[usize::from(next)]),
            )
        };
        let rule = match (even, odd) {
            (0, 0) => self.rule.clone(),
            _ if even == odd => self.rule.stand_in(step(even, odd)),
            _ => self
                .rule
                .stand_in(Family::Alternating(Box::new([step(even, odd), step(odd, even)]))),
        };
        let board = |edges| Topology::bounded(row.cells.width() as u64, 1, edges);
        Ok(rule.on_exactly(match row.beyond {
            Beyond::Dead => board(Edges::Closed)?,
            Beyond::Ring => board(Edges::Wrapped)?,
            Beyond::Background(_) => Topology::UNBOUNDED,
        }))
    }

    /// `None` while the background is not yet in its cycle.
    fn on_plane(&self, generation: &Count, options: &Options) -> Result<Option<OnPlane>> {
        let row = self.row();
        let (0, mut backgrounds) = self.backgrounds(row, options.engine)? else { return Ok(None) };
        let cells = Pattern::from_grid(&row.cells.with_states(&exchanged(backgrounds[0])))?;
        backgrounds.rotate_left(generation.0.bit(0).into());
        let rule = self.plane_rule(row, backgrounds)?;
        let selector = Selector::from_pattern(&cells.translated(&row.left, 0), &rule, options)?;
        Ok(Some(OnPlane { selector, backgrounds }))
    }
}

impl OnPlane {
    /// What each stored state stands for.
    fn true_states(&self, generation: &Count) -> [u8; 256] {
        exchanged(self.backgrounds[usize::from(generation.0.bit(0))])
    }

    fn window(&self, generation: &Count, left: &Coordinate, width: usize) -> Result<Grid> {
        let mut window = Grid::with_planes(width, 1, self.selector.rule.planes())?;
        let corner = Point { x: left.clone(), y: 0.into() };
        self.selector.cells().read(&corner, &mut window)?;
        Ok(window.with_states(&self.true_states(generation)))
    }
}

/// A refusal in the words of one dimension.
fn of_a_row(error: Error) -> Error {
    let Error::Unsupported { engine, requirement, .. } = error else { return error };
    let rows = match requirement {
        Requirement::PowerOfTwoTorus => {
            "the infinite line, and a ring whose width is a power of two"
        }
        Requirement::BoundedBoard => "a finite row",
        Requirement::InfinitePlane | Requirement::Life => "Life",
        _ => return error,
    };
    requirement.unmet(engine, format!("{engine} runs only {rows}; dense runs any row"))
}

/// The states in order, but for this one and 0.
fn exchanged(state: u8) -> [u8; 256] {
    let mut states = std::array::from_fn(|state| state as u8);
    states.swap(0, state.into());
    states
}
