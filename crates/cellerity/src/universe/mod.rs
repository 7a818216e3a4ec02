//! Layer 9: the public ways to run cells. It may use `engine` and the layers below that.
//!
//! A [`Universe`] is a rule, a generation and the cells. A [`Line`] is the same in one dimension.
//! [`evolve`] steps bounded grids, and
//! [`step_life_in_place`] a matrix of the caller's. The layers above give `Universe` more methods.

mod backwards;
mod edit;
mod evolve;
mod line;
mod matrix;
mod snapshot;

use std::fmt;
use std::ops::ControlFlow;

pub use evolve::{evolve, evolve_from, evolve_with};
pub use line::{Line, evolve_rows, evolve_rows_with};
pub use matrix::step_life_in_place;
use once_cell::race::OnceBox;
pub use snapshot::Snapshot;

use crate::base::{
    Coordinate, Count, EngineKind, Point, Rect, Result, Topology, ensure, never_cancel,
};
use crate::cells::{CellSource, Grid, Metadata, Pattern, Soup, Storage};
use crate::engine::{Intake, Run, Selector};
use crate::jobs::Options;
use crate::platform::memory;
use crate::rule::{Rule, fit};

/// Cells that evolve under a [`Rule`], on that rule's [`Topology`].
///
/// ```
/// use cellerity::{Options, Rect, Universe};
///
/// let glider = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
/// let mut universe = Universe::read(glider.as_bytes(), None, &Options::default())?;
/// universe.advance(400)?;
/// assert_eq!(universe.population(), 5);
/// assert_eq!(universe.bounding_box(), Some(Rect::new(100, 100, 3, 3)));
/// # Ok::<(), cellerity::Error>(())
/// ```
pub struct Universe {
    pub(crate) selector: Selector,
    generation: Count,
    metadata: Metadata,
    /// Only in a snapshot, whose cells never change. A board is scanned for it, and each frame asks.
    kept_box: Option<OnceBox<Option<Rect>>>,
    /// Seeking a diagram's cursor reads all the cells, so it is done only for new ones, or after an edit of it.
    may_lack_cursor: bool,
}

impl Universe {
    /// A universe at generation 0 with `grid` centred on (0, 0).
    pub fn from_grid(grid: &Grid, rule: &Rule, options: &Options) -> Result<Self> {
        grid.check_states(rule.states())?;
        let area = centred("grid", grid.width(), grid.height(), rule)?;
        let mut intake = Intake::new(area.clone(), rule, options)?;
        intake.write(&area.corner(), grid)?;
        intake.finish().map(Self::new)
    }

    /// A universe at generation 0 with the cells of `pattern`, where they are.
    pub fn from_pattern(pattern: &Pattern, rule: &Rule, options: &Options) -> Result<Self> {
        fit::check_fit(pattern, rule)?;
        Selector::from_pattern(pattern, rule, options).map(Self::new)
    }

    /// A universe at generation 0 with `soup` centred on (0, 0). A rule that [needs a board](Rule::needs_board)
    /// and names none gets a torus of the soup's size.
    pub fn from_soup(soup: &Soup, rule: &Rule, options: &Options) -> Result<Self> {
        let mut rule = rule.clone();
        if rule.needs_board() && rule.topology() == Topology::UNBOUNDED {
            rule = rule.with_topology(Topology::torus(soup.width as u64, soup.height as u64)?);
        }
        let area = centred("soup", soup.width, soup.height, &rule)?;
        Selector::from_soup(soup, &area, &rule, options).map(Self::new)
    }

    pub(crate) fn new(selector: Selector) -> Self {
        Universe {
            selector,
            generation: Count::default(),
            metadata: Metadata::default(),
            kept_box: None,
            may_lack_cursor: true,
        }
    }

    pub(crate) fn with_history(self, generation: Count, metadata: Metadata) -> Self {
        Universe { generation, metadata, ..self }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.selector.options
    }

    pub(crate) fn source(&self) -> &dyn CellSource {
        self.selector.cells()
    }

    /// Takes exactly this many steps. Once the cells repeat, the whole periods that remain take
    /// no time.
    ///
    /// If it fails, as when a pattern outgrows the memory, the universe is left whole at the last
    /// generation reached. If a GPU is lost, that is the last one of which there was a copy.
    pub fn advance(&mut self, generations: impl Into<Count>) -> Result<()> {
        self.advance_with(generations, |_| never_cancel(()))
    }

    /// [`advance`](Self::advance), with progress and cancellation.
    ///
    /// `watch` is called on this thread with the generation reached: some tens of times a second,
    /// and far more often for a small board, so keep it cheap. During one of HashLife's long
    /// steps it is given the same generation again. If it breaks, the run ends at that generation
    /// with [`Error::Cancelled`](crate::Error::Cancelled).
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use cellerity::{Error, Options, Rule, Soup, Universe};
    ///
    /// let soup = Soup::new(64, 64)?;
    /// let mut universe = Universe::from_soup(&soup, &Rule::life(), &Options::default())?;
    /// let outcome = universe.advance_with(1_000_000, |generation| {
    ///     if *generation < 100 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert!(matches!(outcome, Err(Error::Cancelled)));
    /// assert!(*universe.generation() >= 100);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn advance_with(
        &mut self,
        generations: impl Into<Count>,
        mut watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<()> {
        let generations = generations.into();
        if self.may_lack_cursor && generations > 0 {
            self.place_cursor()?;
            self.may_lack_cursor = false;
        }
        let run = &mut Run::new(&mut self.generation, generations, &mut watch);
        self.selector.advance(run)
    }

    /// The rule, with its topology.
    pub fn rule(&self) -> &Rule {
        &self.selector.rule
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> &Count {
        &self.generation
    }

    /// About how much memory its engine holds.
    pub fn memory_bytes(&self) -> u64 {
        self.selector.bytes().try_into().unwrap_or(u64::MAX)
    }

    /// The name, author and comments that were read and will be written.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The name, author and comments, for changing them.
    pub fn metadata_mut(&mut self) -> &mut Metadata {
        &mut self.metadata
    }

    /// The engine in use, which can change as it runs; never [`EngineKind::Auto`].
    pub fn engine_kind(&self) -> EngineKind {
        self.selector.kind()
    }

    /// The number of cells that are not in state 0, without a [diagram's](Line::diagram) mark of its next row.
    pub fn population(&self) -> Count {
        self.rule().population_of(&self.source().state_counts())
    }

    /// The number of cells in each state, from state 0 up. `None` on the infinite plane, where
    /// state 0 has no count.
    pub fn state_counts(&self) -> Option<Vec<Count>> {
        let board = self.rule().topology().area()?;
        let mut counts = self.source().state_counts();
        counts.resize(self.rule().states() - 1, Count::default());
        counts.insert(0, Count(board.width.0 * board.height.0 - Count::total(&counts).0));
        Some(counts)
    }

    /// The smallest rectangle round the cells that are not in state 0, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        match &self.kept_box {
            Some(kept) => kept.get_or_init(|| Box::new(self.source().bounding_box())).clone(),
            None => self.source().bounding_box(),
        }
    }

    /// A copy of all the cells. It fails only for lack of memory.
    pub fn pattern(&self) -> Result<Pattern> {
        self.source().pattern(None)
    }

    /// The state of one cell. Beyond a bounded board it is 0. To read many, take the
    /// [`cells`](Self::cells) of an area, which is much quicker.
    pub fn cell(&self, x: impl Into<Coordinate>, y: impl Into<Coordinate>) -> u8 {
        let at = Point { x: x.into(), y: y.into() };
        self.source().cell(&at, self.rule().planes()).expect("one cell can always be read")
    }

    /// A copy of the cells in `area`. Those beyond a bounded board read as state 0.
    pub fn cells(&self, area: &Rect) -> Result<Grid> {
        let (width, height) = area.size();
        memory::check(Grid::bytes_needed(width, height, self.rule().planes()), None)?;
        let mut grid = Grid::blank(width, height);
        self.copy_cells(area, &mut grid).map(|()| grid)
    }

    /// Copies the cells in `area` into a grid of its size, whose memory is used again if it can be.
    pub(crate) fn copy_cells(&self, area: &Rect, grid: &mut Grid) -> Result<()> {
        if self.source().storage() != Storage::Board {
            return self.pattern_in(area)?.to_grid(area).map(|cells| *grid = cells);
        }
        grid.reset(grid.height());
        self.source().read(&area.corner(), grid)
    }
}

/// A rectangle centred on (0, 0), which must fit on the rule's board.
fn centred(what: &str, width: usize, height: usize, rule: &Rule) -> Result<Rect> {
    let area = Rect::at(rule.centring(width as u64, height as u64), width, height);
    ensure!(
        rule.topology().holds(&area),
        "a {what} of {width} x {height} does not fit on the board of {rule}"
    );
    Ok(area)
}

impl fmt::Debug for Universe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Universe")
            .field("rule", self.rule())
            .field("generation", &self.generation)
            .field("engine", &self.engine_kind())
            .finish_non_exhaustive()
    }
}
