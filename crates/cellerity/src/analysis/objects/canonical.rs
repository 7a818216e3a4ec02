//! One form for all patterns that are the same but for place, orientation and phase.

use std::ops::ControlFlow;

use super::field::Field;
use crate::analysis::orbit::{Orbit, RunContext};
use crate::analysis::recurrence::{motion, size_now};
use crate::base::{Count, Error, Rect, Result, never_cancel};
use crate::cells::{Pattern, list};
use crate::format::PatternFile;
use crate::jobs::Options;

/// A pattern with no more cells in its phases, and no longer a side, takes the form of its apgcode.
const MOST_CELLS_LISTED: u64 = 100_000;
const LONGEST_SIDE_LISTED: u64 = 1000;

impl PatternFile {
    /// The one form of these cells and of all that differ from them only in place, orientation or phase. It is
    /// at (0, 0), with no board and no notes, so two files are the same pattern if their forms are equal.
    ///
    /// The orientations are those that the rule cannot tell apart, and there are other phases if the cells come
    /// back within 1024 generations. A small object has the form that its apgcode shows.
    ///
    /// ```
    /// use cellerity::PatternFile;
    ///
    /// let [one, other] = ["bo$2bo$3o!", "2o$obo$o!"].map(str::parse::<PatternFile>);
    /// assert_eq!(one?.canonical()?, other?.canonical()?);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn canonical(&self) -> Result<Self> {
        self.canonical_with(&Options::default(), || never_cancel(()))
    }

    /// Like [`canonical`](Self::canonical), with options and a `watch` that can cancel.
    pub fn canonical_with(
        &self,
        options: &Options,
        watch: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Self> {
        let on_plane = self.clone().with_rule(self.rule.clone().with_topology(Default::default()));
        let field = Field::of(&on_plane)?;
        let (cells, parity) =
            field.study(options, watch, |context| form(&field, options, context))?;
        Ok(PatternFile { generation: parity.into(), ..PatternFile::new(cells, field.rule) })
    }
}

/// The cells, and the parity of their generation.
fn form(field: &Field, options: &Options, context: &RunContext) -> Result<(Pattern, u64)> {
    let start = context.near_origin(&field.cells);
    if start.is_empty() {
        return Ok((start, 0));
    }
    let (period, shift) = motion(&start, field.parity, options, context)?.unzip();
    let (mut universe, mut sizes) = (context.universe(&start, field.parity)?, Vec::new());
    for time in 0..period.unwrap_or(1) {
        context.advance(&mut universe, time.min(1))?;
        sizes.push(size_now(&universe));
    }
    drop(universe);
    // What comes back is shown in an even generation.
    let (first, parity) = if shift.is_some() { (field.parity, 0) } else { (0, field.parity) };
    let cells = sizes.iter().fold(Count::default(), |sum, [cells, ..]| sum + cells);
    let is_small =
        cells <= MOST_CELLS_LISTED && sizes.iter().all(|[_, side, _]| *side <= LONGEST_SIDE_LISTED);
    let mut universe = context.universe(&start, field.parity)?;
    context.advance(&mut universe, first)?;
    // A quadtree cannot be turned as hexagons are.
    if is_small || context.has_hexagons() {
        let orbit = Orbit::record_from_now(
            &mut universe,
            sizes.len() as u64,
            shift.unwrap_or_default(),
            context,
        )?;
        let too_large =
            "on hexagons, a pattern can have at most 10^7 cells in its phases, within 2^25 a side";
        let canonical = orbit.ok_or(Error::Invalid(too_large.into()))?.canonical(context)?;
        return Ok((context.near_origin(&list::to_pattern(&canonical.orbit.phases[0])?), parity));
    }

    let times = (first..first + sizes.len() as u64).step_by(context.period_unit() as usize);
    let size = |time: &u64| &sizes[*time as usize % sizes.len()];
    let least = times.clone().map(|time| size(&time)).min();
    let (mut best, mut reached) = (None::<Pattern>, first);
    for time in times.filter(|time| Some(size(time)) == least) {
        context.advance(&mut universe, time - std::mem::replace(&mut reached, time))?;
        let phase = context.pattern(&universe)?;
        for transform in context.turns().iter().filter_map(|turn| turn.transform()) {
            let turned = context.near_origin(&phase.transformed(transform));
            let Rect { width, height, .. } = turned.bounding_box().unwrap_or_default();
            if width >= height || context.turns().len() == 1 {
                let _claim = context.claim(2 * turned.tree().bytes())?;
                let view = turned.in_smallest_tree();
                let order = |it: &Pattern| (it.corner().x.clone(), it.corner().y.clone());
                if best
                    .as_ref()
                    .is_none_or(|best| (order(&view), view.tree()) < (order(best), best.tree()))
                {
                    best = Some(view);
                }
            }
            context.poll()?;
        }
    }
    Ok((best.expect("there is a phase"), parity))
}
