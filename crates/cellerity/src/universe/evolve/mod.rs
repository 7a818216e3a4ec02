//! Grids in, grids out: the short way to step bounded boards.

mod background;

use std::ops::ControlFlow;

use super::Universe;
use super::line::draw_downwards;
use crate::base::{Count, Edges, Error, Result, Topology, Watch, check_cancelled, never_cancel};
use crate::cells::Grid;
use crate::engine::select;
use crate::jobs::Options;
use crate::rule::{Background, Diagram, Rule};

/// Advances each grid, as a board of its own, by `generations`.
///
/// If the rule names no topology, each grid is a bounded plane, with nothing beyond its edges. If
/// it names one, every grid must be of that size. Consecutive grids of one size are stepped as a
/// batch, side by side, which is much faster than one at a time when they are small.
///
/// Each grid starts in generation 0. Under a two-state rule with `B0` it holds the cells that are really alive, and
/// not how they differ from the background as a [`Universe`] does. Under a rule of one dimension, each generation
/// adds a row of true cells below the top one.
///
/// Sizes and states are checked before any grid is changed. After [`Error::OutOfMemory`], some
/// grids may have been advanced and the others not.
///
/// ```
/// use cellerity::{Grid, Options, Rule, evolve};
///
/// let blinker = Grid::from_rows([[0, 0, 0], [1, 1, 1], [0, 0, 0]])?;
/// let mut boards = vec![blinker; 1000];
/// evolve(&mut boards, &Rule::life(), 101, &Options::default())?;
/// assert_eq!(boards[999], Grid::from_rows([[0, 1, 0], [0, 1, 0], [0, 1, 0]])?);
/// # Ok::<(), cellerity::Error>(())
/// ```
pub fn evolve(
    grids: &mut [Grid],
    rule: &Rule,
    generations: impl Into<Count>,
    options: &Options,
) -> Result<()> {
    evolve_with(grids, rule, generations, options, |_| never_cancel(()))
}

/// [`evolve`], with progress and cancellation.
///
/// `watch` is often called on this thread, with the generations that the grids have taken on
/// average. If it breaks, the call can end with [`Error::Cancelled`], and the grids are then of
/// no use.
pub fn evolve_with(
    grids: &mut [Grid],
    rule: &Rule,
    generations: impl Into<Count>,
    options: &Options,
    watch: impl FnMut(&Count) -> ControlFlow<()>,
) -> Result<()> {
    evolve_from(grids, rule, &Count::default(), generations, options, watch)
}

/// [`evolve_with`] for grids that are in generation `first`, and not in 0. That matters to a rule that
/// [has phases](Rule::has_phases).
pub fn evolve_from(
    grids: &mut [Grid],
    rule: &Rule,
    first: &Count,
    generations: impl Into<Count>,
    options: &Options,
    mut watch: impl FnMut(&Count) -> ControlFlow<()>,
) -> Result<()> {
    let phase = usize::from(first.0.bit(0));
    let background = rule.family()?.background();
    let (generations, count) = (generations.into(), grids.len());
    let size = |grid: &Grid| (grid.width(), grid.height());
    for (index, grid) in grids.iter().enumerate() {
        topology_for(grid, rule).and_then(|_| grid.check_states(rule.colours())).map_err(
            |error| match grids.len() {
                1 => error,
                _ => Error::Invalid(format!("grid {index}: {error}")),
            },
        )?;
    }
    let mut finished = 0;
    for batch in grids.chunk_by_mut(|one, other| size(one) == size(other)) {
        let before = &generations.0 * finished;
        finished += batch.len();
        let watch = &mut |taken: Count| watch(&Count((&before + taken.0) / count));
        match topology_for(&batch[0], rule)? {
            Topology::UNBOUNDED => {}
            topology => {
                let rule = rule.clone().on_exactly(topology);
                if rule.line().is_some_and(|line| line.diagram != Diagram::Plain) {
                    for (index, grid) in batch.iter_mut().enumerate() {
                        let watch = |taken| watch(&generations * index as u64 + taken);
                        draw_downwards(grid, &rule, first, &generations, options, watch)?;
                    }
                } else if background == Background::Dead || rule.states() > 2 {
                    advance_stored(batch, &rule, phase, &generations, options, watch)?;
                } else {
                    background::advance_true(batch, &rule, phase, &generations, options, watch)?;
                }
            }
        }
    }
    Ok(())
}

/// Advances grids that are each the rule's board, as a universe at generation `phase` would. `watch` is told
/// how many generations they have taken in all.
fn advance_stored(
    batch: &mut [Grid],
    rule: &Rule,
    phase: usize,
    generations: &Count,
    options: &Options,
    watch: Watch<Count>,
) -> Result<()> {
    if let Some(steps) = generations.to_u64()
        && select::try_batch(batch, rule, phase, steps, options, &mut |taken| watch(taken.into()))?
    {
        return Ok(());
    }
    let area = rule.topology().area().expect("a grid is a bounded board");
    for (index, grid) in batch.iter_mut().enumerate() {
        // A universe does not hear a wish to cancel that comes with its last step.
        let before = Count(&generations.0 * index);
        check_cancelled(watch(before.clone()))?;
        let mut universe = Universe::from_grid(grid, rule, options)?
            .with_history((phase as u64).into(), Default::default());
        universe
            .advance_with(generations, |reached| watch(Count(&before.0 + &reached.0 - phase)))?;
        universe.copy_cells(&area, grid)?;
    }
    Ok(())
}

/// The board that a grid is. A grid without cells has no bounds, and there is nothing to do.
fn topology_for(grid: &Grid, rule: &Rule) -> Result<Topology> {
    let (width, height) = (grid.width(), grid.height());
    match rule.topology() {
        Topology::UNBOUNDED if width == 0 || height == 0 => Ok(Topology::UNBOUNDED),
        Topology::UNBOUNDED => Topology::bounded(width as u64, height as u64, Edges::Closed),
        board if board.area().is_some_and(|area| area.size() == (width, height)) => Ok(board),
        _ => {
            Err(Error::Invalid(format!("a grid of {width} x {height} is not the board of {rule}")))
        }
    }
}
