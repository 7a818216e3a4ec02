//! Taking each object of a pattern back to where it was.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use num_bigint::BigInt;

use super::field::Field;
use super::split::{Member, Splitter};
use crate::analysis::orbit::RunContext;
use crate::analysis::recurrence::motion;
use crate::base::{Coordinate, Count, Error, Result, never_cancel};
use crate::cells::Pattern;
use crate::cells::list::{self, Cell};
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::universe::Universe;

impl PatternFile {
    /// The pattern so many generations earlier, with each glider or other spaceship further back on its
    /// way, and each oscillator in the phase that it then had. The objects are those of [`split`](Self::split),
    /// or else all the cells, if they come back within 1024 generations.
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
        let rewound = |[now, then]: [Pattern; 2]| {
            // A generation is never negative, but under some rules its parity counts.
            let is_odd = self.rule.has_phases() && self.generation.0.bit(0) != generations.0.bit(0);
            let generation =
                self.generation.checked_sub(&generations).unwrap_or(u64::from(is_odd).into());
            Result::Ok(PatternFile { generation, ..field.edited(self, now, then)? })
        };
        let earlier =
            rewound(field.study(options, &mut watch, |context| {
                each_object(&field, &generations, context)
            })?)?;
        if !check || leads_to(&earlier, &field, &generations, options, &mut watch)? {
            return Ok(earlier);
        }
        let whole = field.study(options, &mut watch, |context| {
            as_a_whole(&field, &generations, options, context)
        })?;
        match whole.map(rewound).transpose()? {
            Some(earlier) if leads_to(&earlier, &field, &generations, options, watch)? => {
                Ok(earlier)
            }
            _ => Err(Error::Invalid(format!(
                "taken back by {} generations, its objects would not lead to it: some cells are in a \
                 reaction, or a ship would hit something on its way",
                generations.abridged()
            ))),
        }
    }
}

fn leads_to(
    earlier: &PatternFile,
    field: &Field,
    generations: &Count,
    options: &Options,
    mut watch: impl FnMut() -> ControlFlow<()>,
) -> Result<bool> {
    let start =
        earlier.clone().with_rule(field.rule.clone().with_topology(earlier.rule.topology()));
    let mut universe = Universe::from_pattern(&start.pattern, &start.rule, options)?
        .with_history(start.generation, Default::default());
    universe.advance_with(generations, |_| watch())?;
    Ok(universe.pattern()? == field.cells)
}

/// How far something that moves by `shift` in each of so many `laps` has to go back.
fn way_back(shift: [i64; 2], laps: Count) -> [Coordinate; 2] {
    let laps = BigInt::from(laps.0);
    shift.map(|shift| Coordinate(&laps * -shift))
}

/// The oscillators and spaceships as they are, and as they were so many generations ago.
fn each_object(field: &Field, generations: &Count, context: &RunContext) -> Result<[Pattern; 2]> {
    let mut splitter = Splitter::run(field, context)?;
    // Objects that go back by the same way are drawn together. That of a still life is `None`.
    let way = |member: &Member| {
        let (_, orbit) =
            member.object.as_ref().filter(|(_, it)| it.period() > 1 || it.shift != [0; 2])?;
        Some(way_back(orbit.shift, generations / orbit.period()))
    };
    let ways: BTreeSet<_> = splitter.groups.iter().flatten().filter_map(way).collect();
    let draw = |splitter: &mut Splitter, of_member: &dyn Fn(&Member) -> Option<Vec<Cell>>| {
        let shapes = splitter.shapes(|member| of_member(member).unwrap_or_default());
        splitter.passes.iter().try_fold(Pattern::default(), |all, pass| {
            Result::Ok(all.union(&pass.draw(&shapes, &mut splitter.claim, || context.poll())?))
        })
    };
    let now = draw(&mut splitter, &|member| way(member).map(|_| member.cells.clone()))?;
    let mut then = Pattern::default();
    for whole_laps @ [right, down] in &ways {
        let within_a_lap = |member: &Member| {
            let (_, orbit) =
                member.object.as_ref().filter(|_| way(member).as_ref() == Some(whole_laps))?;
            let by = list::shift_between(&orbit.phases[0], &member.cells)?;
            let time = (generations % orbit.period()).at_most(u64::MAX) as i64;
            Some(orbit.at(-time).map(|cell| cell.moved(by)).collect())
        };
        then =
            then.union(&field.wrapped(draw(&mut splitter, &within_a_lap)?.translated(right, down)));
    }
    Ok([now, then])
}

/// The same for all the cells, if they come back. Their pieces may be parts of a larger object.
fn as_a_whole(
    field: &Field,
    generations: &Count,
    options: &Options,
    context: &RunContext,
) -> Result<Option<[Pattern; 2]>> {
    let Some((period, shift)) = motion(&field.cells, field.parity, options, context)? else {
        return Ok(None);
    };
    let later = context.after(
        &field.cells,
        field.parity,
        period - (generations % period).at_most(period),
    )?;
    let [right, down] = way_back(shift, generations / period + 1);
    Ok(Some([field.cells.clone(), later.translated(right, down)]))
}
