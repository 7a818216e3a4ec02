//! Taking each object of a pattern back to where it was.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use num_bigint::BigInt;

use super::field::Field;
use super::split::{Member, Splitter};
use crate::analysis::orbit::RunContext;
use crate::base::{Coordinate, Count, Error, Result, never_cancel};
use crate::cells::Pattern;
use crate::cells::list::{self, Cell};
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::universe::Universe;

impl PatternFile {
    /// The pattern so many generations earlier, with each glider or other spaceship further back on its
    /// way, and each oscillator in the phase that it then had. The objects are those of [`split`](Self::split).
    ///
    /// The result is run, and it is an error unless it leads to these cells. It does not if some are in a
    /// reaction, or if a ship would have hit something on its way.
    ///
    /// ```
    /// let glider = cellerity::PatternFile::open("glider")?;
    /// assert_eq!(glider.rewound(4000)?.pattern, glider.pattern.translated(-1000, -1000));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn rewound(&self, generations: impl Into<Count>) -> Result<Self> {
        self.rewound_with(generations, true, &Options::default(), || never_cancel(()))
    }

    /// Like [`rewound`](Self::rewound), with options and a `watch` that can cancel. Unless it is to `check`,
    /// the result is not run, and cells that are in no object stay as they are.
    pub fn rewound_with(
        &self,
        generations: impl Into<Count>,
        check: bool,
        options: &Options,
        mut watch: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Self> {
        let (field, generations) = (Field::of(self)?, generations.into());
        let [now, then] = field
            .study(options, &mut watch, |context| moved_objects(&field, &generations, context))?;
        let mut earlier = field.edited(self, now, then)?;
        // A generation is never negative, but under some rules its parity counts.
        let parity =
            u64::from(self.rule.has_phases() && self.generation.0.bit(0) != generations.0.bit(0));
        earlier.generation = self.generation.checked_sub(&generations).unwrap_or(parity.into());
        if check {
            let rule = field.rule.clone().with_topology(self.rule.topology());
            let (start, generation) = (earlier.clone().with_rule(rule), earlier.generation.clone());
            let mut universe = Universe::from_pattern(&start.pattern, &start.rule, options)?
                .with_history(generation, Default::default());
            universe.advance_with(&generations, |_| watch())?;
            if universe.pattern()? != field.cells {
                return Err(Error::Invalid(format!(
                    "taken back by {} generations, its objects would not lead to it: some cells are in a \
                     reaction, or a ship would hit something on its way",
                    generations.abridged()
                )));
            }
        }
        Ok(earlier)
    }
}

/// The oscillators and spaceships as they are, and as they were so many generations ago.
fn moved_objects(field: &Field, generations: &Count, context: &RunContext) -> Result<[Pattern; 2]> {
    let mut splitter = Splitter::run(field, context)?;
    let motion = |member: &Member| {
        let (_, orbit) = member.object.as_ref()?;
        // All that stay in place can be drawn at once.
        let laps_count = orbit.shift != [0; 2];
        (orbit.period() > 1 || laps_count)
            .then_some((orbit.shift, orbit.period() * u64::from(laps_count)))
    };
    let motions: BTreeSet<_> = splitter.groups.iter().flatten().filter_map(motion).collect();
    let draw = |splitter: &mut Splitter, of_member: &dyn Fn(&Member) -> Option<Vec<Cell>>| {
        let shapes = splitter.shapes(|member| of_member(member).unwrap_or_default());
        splitter.passes.iter().try_fold(Pattern::default(), |all, pass| {
            Result::Ok(all.union(&pass.draw(&shapes, &mut splitter.claim, || context.poll())?))
        })
    };
    let now = draw(&mut splitter, &|member| motion(member).map(|_| member.cells.clone()))?;
    let mut then = Pattern::default();
    for (shift, period) in motions {
        let within_a_lap = |member: &Member| {
            let (_, orbit) =
                member.object.as_ref().filter(|_| motion(member) == Some((shift, period)))?;
            let by = list::shift_between(&orbit.phases[0], &member.cells)?;
            let time = (generations % orbit.period()).at_most(u64::MAX) as i64;
            Some(orbit.at(-time).map(|cell| cell.moved(by)).collect())
        };
        let laps = BigInt::from((generations / period.max(1)).0);
        let [right, down] = shift.map(|shift| Coordinate(&laps * -shift));
        then =
            then.union(&field.wrapped(draw(&mut splitter, &within_a_lap)?.translated(right, down)));
    }
    Ok([now, then])
}
