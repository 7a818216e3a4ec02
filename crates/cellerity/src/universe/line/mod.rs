//! A row of cells under a rule of one dimension.

mod diagram;

pub(super) use diagram::draw_downwards;

use std::fmt;
use std::ops::ControlFlow;

use crate::base::{Coordinate, Count, EngineKind, Rect, Result, Surface};
use crate::base::{check_cancelled, ensure, never_cancel};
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
            ensure!(
                line.is_second_order,
                "only a second-order rule, such as W90R, has a previous row"
            );
            ensure!(width == other, "the row has {width} cells, and the previous row has {other}");
        }
        let background = grid(&row.background, "background")?.unwrap_or(Grid::blank(1, 1));
        let left = Coordinate::from(-(present.width() as i64 / 2));
        Self::of_grids(
            [present, previous.unwrap_or(Grid::blank(0, 1))],
            background,
            left,
            rule,
            options,
        )
    }

    /// `rows` are the present one and the previous one, which can be empty. They are in the rule's states.
    pub(super) fn of_grids(
        rows: [Grid; 2],
        background: Grid,
        left: Coordinate,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        let (line, topology, width) = (rule.require_line()?, rule.topology(), rows[0].width());
        let background =
            DenseRow::repeating(paired([background, Grid::blank(0, 1)], line), left.clone())?;
        let mut row = DenseRow {
            cells: paired(rows, line),
            left,
            beyond: Beyond::Background(Box::new(background)),
        };
        if let [Some(side), _] = topology.sides() {
            let is_plain = matches!(topology.surface, Surface::Plane | Surface::Torus);
            ensure!(
                is_plain,
                "a row runs on a ring, between dead ends or on the infinite line, and not on {topology}"
            );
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
        Ok(Line { rule: rule.clone(), generation: Count::default(), selector })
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
    /// cells can reach.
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
        let (Rect { x, width, .. }, reach) =
            (cells.unwrap_or(Rect::new(0, 0, 1, 1)), &steps * self.line_rule().range() as u64);
        Ok(Rect { x: x - &reach, y, width: width + reach * 2, height: steps + 1 })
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
        ensure!(
            self.rule.is_second_order(),
            "only a second-order rule, such as W90R, has a previous row"
        );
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
        let (planes, range) = (self.line_rule().planes(), self.line_rule().range());
        let mut states = self.cells(&left, width)?;
        while self.generation < last {
            let leg = self
                .selector
                .stepper
                .leg(self.selector.dense().map_or(0, |row| row.cells.width()).max(width));
            let steps = (&last - &self.generation).at_most(leg as u64) as usize;
            // The window is stepped by itself, with what can reach it in that time. The whole row is then faster.
            let margin = (steps * range).next_multiple_of(64) as i64;
            let [start, end] = self.within_ends(&left, [-margin, width as i64 + margin]);
            let [first, beyond] = [start, end].map(|at| at.clamp(0, width as i64) as usize);
            let strip = self.window(&(&left + start), (end - start) as usize)?;
            self.selector.stepper.step(&strip, steps, |cells| {
                cells.read(
                    planes,
                    (first as i64 - start).clamp(0, end - start) as usize,
                    &mut states[first..beyond],
                );
                check_cancelled(visit(&states))
            })?;
            self.advance(steps as u64)?;
        }
        Ok(())
    }

    /// Two distances from `left`, moved to lie between the dead ends if there are any.
    fn within_ends(&self, left: &Coordinate, [start, end]: [i64; 2]) -> [i64; 2] {
        let Some(row @ DenseRow { beyond: Beyond::Dead, .. }) = self.selector.dense() else {
            return [start, end];
        };
        let ends = [0, row.cells.width() as i64].map(|at| &row.left + at - left);
        ends.map(|at| at.clamp(start.into(), end.into()).to_i64().expect("it lies between two"))
    }
}

/// The present row, with the bits of the previous one above its own if the rule needs them.
fn paired([mut present, previous]: [Grid; 2], rule: &LineRule) -> Grid {
    present.truncate_planes(rule.planes());
    present.ensure_planes(rule.planes() << usize::from(rule.is_second_order));
    for (plane, cells) in (rule.planes()..2 * rule.planes()).zip(previous.planes()) {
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
