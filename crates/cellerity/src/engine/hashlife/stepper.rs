//! All that HashLife knows of a rule: how to step its smallest squares, and how fast a change can travel.

use super::larger_range::LargerRangeStepper;
use crate::base::Result;
use crate::compile::kernel;
use crate::engine::blocks::BlockStepper;
use crate::engine::squares::{SIDE, Square, Stepper};
use crate::jobs::Options;
use crate::rule::{Rule, Stencil};
use crate::simd::Cpu;

/// The cells between a square's rim and its centre.
pub(super) const RIM: usize = SIDE / 4;

/// A square must be able to tell a whole round of the rule's phases, since a memo holds for only one of them.
pub(in crate::engine) fn most_range(stencil: Stencil) -> usize {
    RIM / stencil.phases
}

pub(super) struct BaseStepper {
    pub(super) planes: usize,
    /// The range, rounded up to a power of two, is 2 to this.
    pub(super) range_exponent: usize,
    kind: Kind,
}

enum Kind {
    Nearby(Stepper, Option<BlockStepper>),
    LargerRange(LargerRangeStepper),
}

impl BaseStepper {
    pub(super) fn new(rule: &Rule, options: &Options) -> Result<Self> {
        let stencil = rule.stencil()?;
        let kind = match stencil.is_nearby() {
            true => Kind::Nearby(Stepper::new(rule, options)?, BlockStepper::new(rule, options)?),
            false => Kind::LargerRange(LargerRangeStepper::new(
                rule,
                Cpu::new(options.instruction_set)?,
            )?),
        };
        let range_exponent = stencil.range().next_power_of_two().ilog2() as usize;
        Ok(BaseStepper { planes: kernel::planes(rule), range_exponent, kind })
    }

    /// Takes as many generations as a change needs to go `distance` cells, which is at most [`RIM`].
    pub(super) fn step(&self, squares: &mut [Square], phase: usize, distance: usize) {
        match &self.kind {
            _ if distance == 0 => {}
            Kind::Nearby(_, Some(blocks)) if distance == RIM => blocks.step(squares),
            Kind::Nearby(stepper, _) => stepper.step(squares, phase, distance),
            Kind::LargerRange(stepper) => {
                stepper.step(squares, phase, distance >> self.range_exponent)
            }
        }
    }
}
