//! Running a reversible rule backwards, as its inverse is run forwards.

use std::ops::ControlFlow;

use super::Universe;
use crate::base::{Count, Result, never_cancel};
use crate::cells::Metadata;

impl Universe {
    /// Undoes exactly this many steps of a [reversible](crate::Rule::is_reversible) rule.
    ///
    /// The generation counts down. It cannot go below 0, so before that it is 0 where it would be even and 1
    /// where it would be odd, which is all that the rule needs to know.
    ///
    /// ```
    /// use cellerity::{Options, Soup, Universe};
    ///
    /// let soup = Soup::new(20, 20)?;
    /// let mut universe = Universe::from_soup(&soup, &"Critters".parse()?, &Options::default())?;
    /// let start = universe.pattern()?;
    /// universe.advance(501)?;
    /// universe.run_backwards(501)?;
    /// assert_eq!((universe.pattern()?, universe.generation()), (start, &0.into()));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn run_backwards(&mut self, generations: impl Into<Count>) -> Result<()> {
        self.run_backwards_with(generations, |_| never_cancel(()))
    }

    /// [`run_backwards`](Self::run_backwards), with progress and cancellation as in
    /// [`advance_with`](Self::advance_with). `watch` is given the number of steps undone.
    pub fn run_backwards_with(
        &mut self,
        generations: impl Into<Count>,
        mut watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<()> {
        // The first step to undo was taken from a generation of the other parity.
        let (rule, first) =
            (self.rule().inverse()?, Count::from(u64::from(!self.generation.0.bit(0))));
        let mut inverse = Universe::from_pattern(&self.pattern()?, &rule, self.options())?
            .with_history(first.clone(), Metadata::default());
        let undone = |reached: &Count| reached.checked_sub(&first).unwrap_or_default();
        let outcome = inverse.advance_with(generations, |reached| watch(&undone(reached)));
        let (pattern, undone) = (inverse.pattern()?, undone(inverse.generation()));
        drop(inverse);
        self.set_pattern(&pattern)?;
        let parity = u64::from(self.generation.0.bit(0) != undone.0.bit(0));
        self.generation = self.generation.checked_sub(&undone).unwrap_or(parity.into());
        outcome
    }
}
