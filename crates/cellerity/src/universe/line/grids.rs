//! Grids under a rule of one dimension: as many rows, or as one diagram.

use std::ops::ControlFlow;

use super::{Line, check_ends, paired};
use crate::base::{Count, Edges, Result, Surface, Topology};
use crate::base::{check_cancelled, ensure, never_cancel};
use crate::cells::Grid;
use crate::engine::select;
use crate::jobs::Options;
use crate::rule::Rule;
use crate::universe::evolve_with;

/// A wider row fills the vectors by itself, and in a longer run it gains more from having its own cycle found.
const MOST_TOGETHER: (usize, u64) = (1 << 15, 1 << 18);

/// Advances each row of a grid by itself, under a [rule of one dimension](Rule::is_one_dimensional). Many short rows
/// are far faster so than as a [`Line`] each.
///
/// The rows have dead ends, unless the rule has a [ring](Topology::ring) of their width. Under a second-order rule,
/// `previous` has the rows before these, and is advanced too; the default is all state 0.
///
/// ```
/// use cellerity::{Grid, Options, evolve_rows};
///
/// let mut rows = Grid::from_rows([[0, 1, 0, 0], [1, 1, 0, 0]])?;
/// evolve_rows(&mut rows, None, &"W30:T4,0".parse()?, 1, &Options::default())?;
/// assert_eq!(rows, Grid::from_rows([[1, 1, 1, 0], [1, 0, 1, 1]])?);
/// # Ok::<(), cellerity::Error>(())
/// ```
pub fn evolve_rows(
    rows: &mut Grid,
    previous: Option<&mut Grid>,
    rule: &Rule,
    generations: impl Into<Count>,
    options: &Options,
) -> Result<()> {
    evolve_rows_with(rows, previous, rule, generations, options, |_| never_cancel(()))
}

/// [`evolve_rows`], with progress and cancellation as for [`evolve_with`]. If it fails, the rows are as they were.
pub fn evolve_rows_with(
    rows: &mut Grid,
    previous: Option<&mut Grid>,
    rule: &Rule,
    generations: impl Into<Count>,
    options: &Options,
    watch: impl FnMut(&Count) -> ControlFlow<()>,
) -> Result<()> {
    let (line, topology, generations) = (rule.require_line()?, rule.topology(), generations.into());
    let (width, height) = (rows.width(), rows.height());
    check_ends(topology)?;
    ensure!(
        [0, width as u64].contains(&topology.sides[0]),
        "the rows are {width} wide, unlike the board of {rule}"
    );
    rows.check_states(line.states())?;
    if let Some(previous) = &previous {
        line.check_has_previous_row()?;
        ensure!(
            (previous.width(), previous.height()) == (width, height),
            "the previous rows are of another size"
        );
        previous.check_states(line.states())?;
    }
    if width == 0 || height == 0 {
        return Ok(());
    }
    let mut pairs = [paired(rows.clone(), previous.as_deref(), line)];
    let edges = if topology.surface == Surface::Torus && topology.sides[0] > 0 {
        Edges::Wrapped
    } else {
        Edges::Closed
    };
    // The rule looks only along the rows, so to an engine of the plane they are one board.
    let board =
        rule.in_place()?.clone().on_exactly(Topology::bounded(width as u64, height as u64, edges)?);
    let suits = height > 1 && width <= MOST_TOGETHER.0 && generations <= MOST_TOGETHER.1;
    if suits && select::check(options.engine, &board, options).is_ok() {
        evolve_with(&mut pairs, &board, generations, options, watch)?;
    } else {
        let rule =
            rule.clone().on_exactly(Topology { sides: [width as u64, 0], ..board.topology() });
        pairs[0] = one_by_one(&pairs[0], &rule, &generations, options, watch)?;
    }
    for (grid, half) in [Some(rows), previous].into_iter().zip(line.halves()) {
        if let Some(grid) = grid {
            *grid = pairs[0].with_states(&half);
            grid.truncate_planes(line.planes());
        }
    }
    Ok(())
}

fn one_by_one(
    pairs: &Grid,
    rule: &Rule,
    generations: &Count,
    options: &Options,
    mut watch: impl FnMut(&Count) -> ControlFlow<()>,
) -> Result<Grid> {
    let (width, height, left) = (pairs.width(), pairs.height() as u64, rule.topology().corner().x);
    let (mut later, halves) = (Grid::blank(width, pairs.height()), rule.require_line()?.halves());
    for y in 0..height {
        let mut watch = |reached: &Count| watch(&((generations * y + reached) / height));
        check_cancelled(watch(&Count::default()))?;
        let row = row_of(pairs, y as i64);
        let [present, previous] = halves.each_ref().map(|half| row.with_states(half));
        let mut line = Line::of_grids(present, Some(previous), None, rule, options)?;
        line.advance_with(generations, watch)?;
        later.add((0, y as i64), &line.window(&left, width)?);
    }
    Ok(later)
}

/// It is empty if the grid has no such row.
fn row_of(grid: &Grid, y: i64) -> Grid {
    let mut row = Grid::blank(grid.width(), 1);
    row.add((0, -y), grid);
    row
}

/// Writes the rows of a grid that follow row `first`, which is the last of a diagram so far. The grid is the rule's
/// board.
pub(in crate::universe) fn draw_downwards(
    grid: &mut Grid,
    rule: &Rule,
    first: &Count,
    generations: &Count,
    options: &Options,
    mut watch: impl FnMut(Count) -> ControlFlow<()>,
) -> Result<()> {
    let (width, last) = (grid.width(), grid.height() as u64 - 1);
    let first = first.at_most(last);
    let row = |up: i64| row_of(grid, first as i64 - up);
    let mut line =
        Line::of_grids(row(0), rule.is_second_order().then(|| row(1)), None, rule, options)?;
    let left = rule.topology().corner().x;
    let mut y = first;
    line.for_each_row(left, width, generations.at_most(last - first), |states| {
        y += 1;
        grid.write_row(y as usize, states);
        watch((y - first).into())
    })
}
