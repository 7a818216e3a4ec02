//! The transient and the period of a finite row.

use std::ops::ControlFlow;

use super::identity::{Identity, PatternKind};
use super::limits::Limits;
use crate::base::{CutOff, Requirement, Result, never_cancel};
use crate::engine::line::Recurrence;
use crate::universe::Line;

impl Line {
    /// Runs a copy of a ring, or of a row between dead ends, to find its exact `transient` and `period`.
    ///
    /// ```
    /// use cellerity::{Limits, Line, Options, Row};
    ///
    /// let line = Line::new(&Row::new(&[1])?, &"W30:T11,0".parse()?, &Options::default())?;
    /// assert_eq!(line.identify(&Limits::default())?.period, Some(154));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn identify(&self, limits: &Limits) -> Result<Identity> {
        self.identify_with(limits, never_cancel)
    }

    /// A limit for [`identify`](Self::identify), in generations that take a plain rule a few seconds:
    /// from 10^5 for the widest rows up to 10^8.
    pub fn usual_identify_limit(&self) -> u64 {
        (100_000_000_000 / self.rule().topology().sides[0].max(1)).clamp(100_000, 100_000_000)
    }

    /// Like [`identify`](Self::identify), but `watch` is often told how many generations have been tried, and can cancel.
    pub fn identify_with(
        &self,
        limits: &Limits,
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Identity> {
        let Some(recurrence) = self.selector.recurrence(limits.generations, &mut watch) else {
            let cause = "only a ring, or a row between dead ends, has to come to a cycle";
            return Err(Requirement::BoundedBoard.unmet(self.engine_kind(), cause));
        };
        let Recurrence { generations_tried, cycle } = recurrence?;
        let Some((transient, period, settled)) = cycle else {
            return Ok(Identity {
                cut_off: Some(CutOff::TooLong),
                generations_tried,
                ..Identity::new(PatternKind::Unknown)
            });
        };
        let (population, _) = settled.differences(self.rule().require_line()?.planes())?;
        let kind = match (transient, period) {
            (_, 1) if population == 0 => PatternKind::Dies,
            (0, 1) => PatternKind::StillLife,
            (0, _) => PatternKind::Oscillator,
            _ => PatternKind::Methuselah,
        };
        let has_lifespan = transient > 0 || kind == PatternKind::Dies;
        Ok(Identity {
            period: Some(period),
            transient: Some(transient),
            lifespan: has_lifespan.then_some(transient),
            final_population: has_lifespan.then_some(population),
            generations_tried,
            ..Identity::new(kind)
        })
    }
}
