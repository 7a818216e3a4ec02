//! Grids in, grids out: the short way to step bounded boards.

use crate::engine::{dense, patches};
use crate::error::{Error, Result};
use crate::geometry::{Edges, Topology};
use crate::grid::Grid;
use crate::number::Count;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;
use crate::universe::Universe;

/// Past this many generations, a board gains more from having its own cycle found than from
/// sharing vectors with other boards.
const LONGEST_BATCHED_RUN: u64 = 1 << 14;

/// Advances each grid, as a board of its own, by `generations`.
///
/// If the rule names no topology, each grid is a bounded plane, with nothing beyond its edges. If
/// it names one, every grid must be of that size. Consecutive grids of one size are stepped as a
/// batch, side by side, which is much faster than one at a time when they are small.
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
    rule.family()?;
    let generations = generations.into();
    let size = |grid: &Grid| (grid.width(), grid.height());
    for (index, grid) in grids.iter().enumerate() {
        topology_for(grid, rule).and_then(|_| grid.check_states(rule.states())).map_err(
            |error| match grids.len() {
                1 => error,
                _ => Error::Invalid(format!("grid {index}: {error}")),
            },
        )?;
    }
    for batch in grids.chunk_by_mut(|one, other| size(one) == size(other)) {
        let topology = topology_for(&batch[0], rule)?;
        let Some(area) = topology.area() else { continue };
        let rule = rule.clone().on_exactly(topology);
        let batched = generations.to_u64().filter(|&steps| {
            let looks_for_cycles = options.detect_cycles && steps > LONGEST_BATCHED_RUN;
            let may_be_dense = matches!(options.engine, EngineKind::Auto | EngineKind::Dense);
            batch.len() > 1 && may_be_dense && !looks_for_cycles
        });
        if let (Some(steps), Some(bounds), false) =
            (batched, topology.bounds(), patches::are_needed(&rule)?)
        {
            dense::evolve_batch(batch, &rule, bounds, steps, options)?;
            continue;
        }
        for grid in batch {
            let mut universe = Universe::from_grid(grid, &rule, options)?;
            universe.advance(&generations)?;
            universe.copy_cells(&area, grid)?;
        }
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
