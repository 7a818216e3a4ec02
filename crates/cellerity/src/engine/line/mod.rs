//! The dense engine of one dimension: every cell of a row, every generation.
//!
//! A run goes in *legs* of up to some hundreds of generations. For each, the row is copied with enough of what lies
//! beyond its ends, and what the false ends have spoilt is then cut off. So a ring, an infinite line and a window on
//! either are all stepped as a row with dead ends. `packed` does that a generation at a time, and can show each.
//! `transposed` is several times as fast on a long row, and shows only the last.

mod packed;
mod recurrence;
mod row;
mod transposed;

use std::sync::Arc;

use packed::Generation;
pub(crate) use recurrence::Recurrence;
pub(crate) use row::{Beyond, DenseRow};

use crate::base::Result;
use crate::cells::Grid;
use crate::compile::circuit::Circuit;
use crate::compile::kernel;
use crate::jobs::Options;
use crate::rule::Rule;
use crate::simd::Cpu;

/// What steps the rows of one rule. A row is a grid one cell high.
pub(crate) struct RowStepper {
    /// It changes a row in place.
    rule: Rule,
    circuit: Arc<Circuit>,
    range: usize,
    planes: usize,
    cpu: Cpu,
    options: Options,
}

impl RowStepper {
    pub(crate) fn new(rule: &Rule, options: &Options) -> Result<Self> {
        let (rule, cpu) = (rule.in_place()?.clone(), Cpu::new(options.instruction_set)?);
        let (circuit, range) = (kernel::one_circuit(&rule, cpu)?, rule.stencil()?.reach[0]);
        Ok(RowStepper {
            planes: rule.planes(),
            rule,
            circuit,
            range,
            cpu,
            options: options.clone(),
        })
    }

    /// The most generations in a leg of a row of this width.
    pub(crate) fn leg(&self, width: usize) -> usize {
        /// Some tens of milliseconds.
        const MOST_GATES: u64 = 1 << 34;
        const MARGIN: usize = 128;
        let affordable = MOST_GATES / self.circuit.gates.len() as u64 / width.max(1) as u64;
        self.transposed_leg(width)
            .unwrap_or(affordable.min((MARGIN / self.range) as u64).max(1) as usize)
    }

    /// What `row` comes to, without the cells that what is beyond its ends could have changed.
    fn interior(&self, row: &Grid, generations: usize) -> Result<Grid> {
        if self.can_transpose(row.width(), generations) {
            return self.step_transposed(row, generations);
        }
        let spoilt = generations * self.range;
        Ok(self.step(row, generations, |_| Ok(()))?.columns(spoilt..row.width() - spoilt))
    }

    /// What `row` comes to between dead ends.
    fn between_ends(&self, row: &Grid, generations: usize) -> Result<Grid> {
        let (width, spoilt) = (row.width(), generations * self.range);
        if !self.can_transpose(width, generations) {
            return self.step(row, generations, |_| Ok(()));
        }
        let mut next = Grid::with_planes(width, 1, self.planes)?;
        next.add((spoilt as i64, 0), &self.step_transposed(row, generations)?);
        for (start, kept) in [(0, 0), (width - 2 * spoilt, spoilt)] {
            let end =
                self.step(&row.columns(start..start + 2 * spoilt), generations, |_| Ok(()))?;
            next.add(((start + kept) as i64, 0), &end.columns(kept..kept + spoilt));
        }
        Ok(next)
    }
}
