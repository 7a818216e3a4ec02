//! A row of cells under a rule of one dimension.

mod diagram;
mod grids;
mod picture;

pub(super) use grids::draw_downwards;
pub use grids::{evolve_rows, evolve_rows_with};

use std::fmt;
use std::ops::ControlFlow;

use crate::base::{Coordinate, Count, EngineKind, Rect, Result, Surface, Topology};
use crate::base::{Point, ensure, never_cancel};
use crate::cells::rows::MAX_PLANES;
use crate::cells::{Grid, Row};
use crate::engine::line::{Beyond, DenseRow};
use crate::engine::{LineSelector, Run};
use crate::jobs::Options;
use crate::platform::memory;
use crate::rule::{LineRule, Rule};

/// A row of cells that evolves under a [rule of one dimension](Rule::is_one_dimensional). It holds only the present
/// row, and its cells are the true ones whatever the background does.
///
/// The width of the rule's board says where it runs: on a [ring](crate::Topology::ring),
/// [between dead ends](crate::Topology::segment), or with none on the infinite line. A board is centred on 0.
///
/// ```
/// use cellerity::{Count, Line, Options, Row};
///
/// let mut line = Line::new(&Row::new(&[1])?, &"W90".parse()?, &Options::default())?;
/// line.advance(3)?;
/// assert_eq!(line.cells(-3, 7)?, [1, 0, 1, 0, 1, 0, 1]);
/// line.advance("1e18".parse::<Count>()? - 3)?;
/// assert_eq!(line.population()?, 1 << 24);
/// # Ok::<(), cellerity::Error>(())
/// ```
pub struct Line {
    rule: Rule,
    generation: Count,
    /// Where the first row was given, as part of row 0.
    given: Rect,
    pub(crate) selector: LineSelector,
}

impl Line {
    /// A line at generation 0, with `row` centred on 0.
    pub fn new(row: &Row, rule: &Rule, options: &Options) -> Result<Self> {
        let line = rule.require_line()?;
        let grid = |row: &Option<Box<Row>>, what| {
            row.as_ref().map(|row| row.to_grid(line.states(), what)).transpose()
        };
        let (present, previous) =
            (row.to_grid(line.states(), "row")?, grid(&row.previous, "previous row")?);
        if let Some(previous) = &previous {
            let [width, other] = [present.width(), previous.width()];
            line.check_has_previous_row()?;
            ensure!(width == other, "the row has {width} cells, and the previous row has {other}");
        }
        Self::of_grids(present, previous, grid(&row.background, "background")?, rule, options)
    }

    /// [`new`](Self::new) for cells that are known to be in the rule's states.
    fn of_grids(
        present: Grid,
        previous: Option<Grid>,
        background: Option<Grid>,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        let (line, topology, width) = (rule.require_line()?, rule.topology(), present.width());
        let left = Coordinate::from(-(width as i64 / 2));
        let given = Rect::at(Point { x: left.clone(), y: 0.into() }, width, 1);
        let background = DenseRow::repeating(
            paired(background.unwrap_or(Grid::blank(1, 1)), None, line),
            left.clone(),
        )?;
        let mut row = DenseRow {
            cells: paired(present, previous.as_ref(), line),
            left,
            beyond: Beyond::Background(Box::new(background)),
        };
        if let [Some(side), _] = topology.sides() {
            check_ends(topology)?;
            ensure!(
                width as u64 <= side,
                "a row of {width} cells does not fit on a board {side} wide"
            );
            memory::check(
                Grid::bytes_needed(side as usize, 1, row.cells.plane_count()),
                options.memory,
            )?;
            let (left, is_a_ring) = (topology.corner().x, topology.surface == Surface::Torus);
            let beyond = if is_a_ring { Beyond::Ring } else { Beyond::Dead };
            row = DenseRow { cells: row.window(&left, side as usize)?, left, beyond };
        }
        let selector = LineSelector::new(row, rule, options)?;
        Ok(Line { rule: rule.clone(), generation: Count::default(), given, selector })
    }

    /// The same cells, taken to be in this generation.
    #[must_use]
    pub fn with_generation(self, generation: impl Into<Count>) -> Self {
        Line { generation: generation.into(), ..self }
    }

    fn line_rule(&self) -> &LineRule {
        self.rule.line().expect("it has been checked")
    }

    /// The rule, with its board.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> &Count {
        &self.generation
    }

    /// The engine in use, which can change as it runs; never [`EngineKind::Auto`].
    pub fn engine_kind(&self) -> EngineKind {
        self.selector.kind()
    }

    /// Takes exactly this many steps. Once a finite row repeats, the whole periods that remain take no time, and
    /// HashLife takes a regular infinite one to any generation. If it fails, the line is whole at the last generation
    /// reached.
    pub fn advance(&mut self, generations: impl Into<Count>) -> Result<()> {
        self.advance_with(generations, |_| never_cancel(()))
    }

    /// [`advance`](Self::advance), with progress and cancellation as for a [`Universe`](crate::Universe::advance_with).
    pub fn advance_with(
        &mut self,
        generations: impl Into<Count>,
        mut watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<()> {
        self.selector.advance(&mut Run::new(&mut self.generation, generations.into(), &mut watch))
    }

    fn differences(&self) -> Result<(Count, Option<Rect>)> {
        self.selector.differences(&self.generation, self.line_rule().planes())
    }

    /// The number of cells that are not in state 0, or on the infinite line, that differ from the background. It
    /// fails only for lack of memory.
    pub fn population(&self) -> Result<Count> {
        Ok(self.differences()?.0)
    }

    /// Where those cells are in the space-time diagram, whose y is the generation.
    pub fn bounding_box(&self) -> Result<Option<Rect>> {
        Ok(self.differences()?.1.map(|area| Rect { y: (&self.generation).into(), ..area }))
    }

    /// The part of the diagram that has this row and so many more: the board, or on the infinite line all that the
    /// cells can reach, and at least the columns of the first row.
    pub fn light_cone(&self, generations: impl Into<Count>) -> Result<Rect> {
        let (steps, y) = (generations.into(), Coordinate::from(&self.generation));
        if let [Some(width), _] = self.rule.topology().sides() {
            return Ok(Rect {
                x: self.rule.topology().corner().x,
                y,
                width: width.into(),
                height: steps + 1,
            });
        }
        let (_, cells) = self.selector.differences(&self.generation, MAX_PLANES)?;
        let reach = &steps * self.line_rule().range() as u64;
        let cells = cells.unwrap_or(Rect::new(0, 0, 1, 1));
        let reached = Rect { x: &cells.x - &reach, width: &cells.width + reach * 2, ..cells };
        Ok(Rect { y, height: steps + 1, ..reached.union(&self.given) })
    }

    fn window(&self, left: &Coordinate, width: usize) -> Result<Grid> {
        self.selector.window(&self.generation, left, width)
    }

    /// The states of `width` cells from `left` on. A ring goes round, and beyond a dead end they are 0.
    pub fn cells(&self, left: impl Into<Coordinate>, width: usize) -> Result<Vec<u8>> {
        let planes = self.line_rule().planes();
        self.states(&left.into(), width, |pair| (usize::from(pair) % (1 << planes)) as u8)
    }

    /// [`cells`](Self::cells) of the generation before, which a second-order rule keeps. To run such a rule
    /// backwards, start from these, with the present cells as the previous ones.
    pub fn previous_cells(&self, left: impl Into<Coordinate>, width: usize) -> Result<Vec<u8>> {
        self.line_rule().check_has_previous_row()?;
        let planes = self.line_rule().planes();
        self.states(&left.into(), width, |pair| pair >> planes)
    }

    fn states(&self, left: &Coordinate, width: usize, part: impl Fn(u8) -> u8) -> Result<Vec<u8>> {
        memory::check(width as u128, self.selector.options.memory)?;
        let mut states = vec![0; width];
        self.window(left, width)?.read_states(&mut states);
        states.iter_mut().for_each(|state| *state = part(*state));
        Ok(states)
    }

    /// Takes this many steps, and shows `visit` the [`cells`](Self::cells) from `left` on after each. No row is kept.
    ///
    /// If `visit` breaks, the run ends with [`Error::Cancelled`](crate::Error::Cancelled), at a generation that it
    /// has been shown.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use cellerity::{Line, Options, Row};
    ///
    /// let mut line = Line::new(&Row::new(&[1])?, &"W30".parse()?, &Options::default())?;
    /// let mut centre = line.cells(0, 1)?;
    /// line.for_each_row(0, 1, 7, |cells| ControlFlow::Continue(centre.extend(cells)))?;
    /// assert_eq!(centre, [1, 1, 0, 1, 1, 1, 0, 0]);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn for_each_row(
        &mut self,
        left: impl Into<Coordinate>,
        width: usize,
        generations: impl Into<Count>,
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<()> {
        let (left, last) = (left.into(), &self.generation + generations.into());
        let (planes, mut states) = (self.line_rule().planes(), self.cells(&left, width)?);
        while self.generation < last {
            let times = (&self.generation, &(&last - &self.generation));
            let steps = self.selector.look_ahead(times, &left, planes, &mut states, &mut visit)?;
            self.advance(steps)?;
        }
        Ok(())
    }
}

fn check_ends(topology: Topology) -> Result<()> {
    ensure!(
        matches!(topology.surface, Surface::Plane | Surface::Torus),
        "a row runs on a ring, between dead ends or on the infinite line, and not on {topology}"
    );
    Ok(())
}

/// The present row, with the bits of the previous one above its own if the rule needs them.
fn paired(mut present: Grid, previous: Option<&Grid>, rule: &LineRule) -> Grid {
    present.truncate_planes(rule.planes());
    present.ensure_planes(rule.planes() << usize::from(rule.is_second_order));
    for (plane, cells) in
        (rule.planes()..present.plane_count()).zip(previous.into_iter().flat_map(Grid::planes))
    {
        present.plane_mut(plane).copy_from_slice(cells);
    }
    present
}

impl fmt::Debug for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Line")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("engine", &self.engine_kind())
            .finish_non_exhaustive()
    }
}
