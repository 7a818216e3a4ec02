//! Solving cases of one size together, which is several times faster than one at a time.

use std::io::{self, Write};

use anyhow::{Context, Result};
use cellerity::{Count, Grid, Options, Rule};

use super::board::Case;
use super::scanner::Scanner;

/// Enough to fill the vectors, and little enough to stay in the cache.
const BATCH_CELLS: usize = 1 << 19;
const BATCH_CASES: usize = 512;
const QUICK_STEPS: u64 = 1000;

/// Reads cases until there are none, and prints each one's board after its steps. If reading
/// fails, the cases before it are answered first.
pub(super) fn solve_all<W: Write>(
    scanner: &mut Scanner,
    output: &mut W,
    rule: Rule,
    options: &Options,
    mut read: impl FnMut(&mut Scanner) -> Result<Option<Case>>,
    mut print: impl FnMut(&mut W, &Grid, &Count) -> io::Result<()>,
) -> Result<()> {
    let mut solve = |Batch { mut grids, steps, place }| {
        // The earlier answers should not wait for a long case, or be lost if it is interrupted.
        if steps > QUICK_STEPS {
            output.flush()?;
        }
        cellerity::evolve(&mut grids, &rule, &steps, options).context(place)?;
        anyhow::Ok(grids.iter().try_for_each(|grid| print(output, grid, &steps))?)
    };
    let mut waiting: Option<Batch> = None;
    loop {
        let case = match read(scanner) {
            Ok(Some(case)) => case,
            end => return waiting.map_or(Ok(()), solve).and(end.map(drop)),
        };
        if let Some(unlike) = waiting.take_if(|batch| !batch.suits(&case)) {
            solve(unlike)?;
        }
        let Case { grid, steps, place } = case;
        waiting.get_or_insert(Batch { grids: Vec::new(), steps, place }).grids.push(grid);
        if let Some(full) = waiting.take_if(|batch| batch.is_full() || scanner.is_typed()) {
            solve(full)?;
        }
    }
}

/// One or more cases that differ only in their cells.
struct Batch {
    grids: Vec<Grid>,
    steps: Count,
    /// Where the first one starts.
    place: String,
}

impl Batch {
    fn size(&self) -> (usize, usize) {
        (self.grids[0].width(), self.grids[0].height())
    }

    fn suits(&self, case: &Case) -> bool {
        self.size() == (case.grid.width(), case.grid.height()) && self.steps == case.steps
    }

    /// A power of two of boards leaves no lane of the vectors unused.
    fn is_full(&self) -> bool {
        let ((width, height), cases) = (self.size(), self.grids.len());
        cases.is_power_of_two() && (cases >= BATCH_CASES || width * height * cases >= BATCH_CELLS)
    }
}
