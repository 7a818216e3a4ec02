//! An animation of whole periods, which loops without a jump.

use std::io::Write;
use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_integer::Integer;

use super::Renderer;
use crate::analysis::orbit::{Baseline, RunContext};
use crate::base::{Count, EngineKind, Error, Result, Watch, check_cancelled, never_cancel};
use crate::universe::Universe;

/// What is drawn of cells that are not found to come back.
const USUAL_GENERATIONS: u64 = 100;

const LONGEST_PERIOD: u64 = 10_000;

/// The most live cells, summed over the generations, in the search for a period. It keeps that search
/// short beside the drawing.
const MOST_CELLS: u64 = 20_000_000;

impl Renderer {
    /// Writes a GIF of whole periods of a still life, an oscillator or a spaceship, and follows a
    /// spaceship. On a finite board, the period is that of the whole board.
    ///
    /// Other cells are drawn for 100 generations. So are those whose period is over 10,000, or has over
    /// 2 x 10^7 live cells in all its phases.
    ///
    /// ```
    /// use cellerity::{Renderer, Universe};
    ///
    /// let mut three_frames = Vec::new();
    /// Renderer::default().write_loop(&Universe::open("pulsar")?, &mut three_frames)?;
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn write_loop(&self, universe: &Universe, output: impl Write) -> Result<()> {
        self.write_loop_with(universe, output, never_cancel)
    }

    /// Like [`write_loop`](Self::write_loop), with a `watch` as for [`write_with`](Self::write_with).
    pub fn write_loop_with(
        &self,
        universe: &Universe,
        output: impl Write,
        mut watch: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<()> {
        self.check_animation(universe.rule())?;
        let (period, shift) = match find_period(universe, &mut watch) {
            Ok(Some(found)) => found,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // The search holds more than the drawing does, which may yet fit. Any other error comes again.
            Ok(None) | Err(_) => {
                return self.write_animation_with(universe, USUAL_GENERATIONS, output, watch);
            }
        };
        // A given step goes on until it meets the end of a period.
        let period = Count::from(period).0;
        let generations = self.step.as_ref().map_or(period.clone(), |step| step.0.lcm(&period));
        let periods = BigInt::from(&generations / period);
        let renderer = self.clone().with_follow(self.follows || shift != [0; 2]);
        let distance = shift.map(|cells| cells * &periods);
        renderer.animate(universe, Count(generations), Some(distance), output, &mut watch)
    }
}

/// The generations after which the cells are back as they are now, and how far they have moved by then.
fn find_period(start: &Universe, watch: Watch<f64>) -> Result<Option<(u64, [i64; 2])>> {
    let mut cells = start.population().at_most(MOST_CELLS);
    if cells == MOST_CELLS {
        return Ok(None);
    }
    let context = &RunContext::new(start.rule(), start.options(), None)?;
    let first = Baseline::new(start, context)?;
    // An engine that was chosen for the drawing could take the whole board's time for a few cells.
    let options = start.options().on_this_rank().with_engine(EngineKind::Auto);
    let mut universe = Universe::from_pattern(&first.pattern, start.rule(), &options)?
        .with_history(start.generation().clone(), Default::default());
    // The view cannot go with a ship over a board's edge, so that ship has to come all the way round.
    let can_follow = start.rule().topology().area().is_none();
    for period in 1..=LONGEST_PERIOD {
        check_cancelled(watch(0.0))?;
        universe.advance_with(1, |_| watch(0.0))?;
        let population = universe.population();
        let shift = first.shift_to(&universe, &population, context)?;
        if let Some(shift) = shift.filter(|&shift| can_follow || shift == [0; 2]) {
            return Ok(Some((period, shift)));
        }
        cells += population.at_most(MOST_CELLS);
        if cells > MOST_CELLS {
            break;
        }
    }
    Ok(None)
}
