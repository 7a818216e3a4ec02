//! The exact transient and period of a finite row, by Brent's method.

use super::{Beyond, DenseRow, Generation, RowStepper};
use crate::base::{Result, Watch, bits, check_cancelled};
use crate::cells::Grid;

pub(crate) struct Recurrence {
    pub(crate) generations_tried: u64,
    /// The transient, the period and the first row of the cycle, if that was found.
    pub(crate) cycle: Option<(u64, u64, DenseRow)>,
}

impl DenseRow {
    pub(crate) fn recurrence(
        &self,
        stepper: &RowStepper,
        limit: u64,
        watch: Watch<u64>,
    ) -> Result<Recurrence> {
        let (period, generations_tried) = self.period(stepper, limit, watch)?;
        let Some(period) = period else { return Ok(Recurrence { generations_tried, cycle: None }) };
        let (transient, row) =
            self.transient(stepper, period, &mut |()| watch(generations_tried))?;
        Ok(Recurrence { generations_tried, cycle: Some((transient, period, row)) })
    }

    /// The least period, and how many generations have been tried. A cycle that closes within `limit` is sure to be
    /// found, since the row of that generation is on it, and is followed for as long again.
    fn period(
        &self,
        stepper: &RowStepper,
        limit: u64,
        watch: Watch<u64>,
    ) -> Result<(Option<u64>, u64)> {
        let (width, leg) = (self.cells.width(), stepper.leg(self.cells.width()) as u64);
        let margin = if self.beyond == Beyond::Ring {
            (leg as usize * stepper.range).next_multiple_of(64)
        } else {
            0
        };
        let is = |cells: Generation, earlier: &Grid| {
            earlier.planes().enumerate().all(|(plane, old)| {
                let (new, whole) = (&cells.plane(plane)[margin / 64..], width / 64);
                let is_the_rest = |&rest: &u64| rest == new[whole] & bits::low_mask(width % 64);
                old.get(whole).is_none_or(is_the_rest) && new[..whole] == old[..whole]
            })
        };
        // The start is kept too, so that a long period with no transient is found in one lap.
        let (mut row, mut anchor, mut age) = (self.clone(), (self.cells.clone(), 0), 0);
        while age < limit.saturating_mul(2) {
            check_cancelled(watch(age / 2))?;
            let (widened, mut found) =
                (row.window(&(&row.left - margin as i64), width + 2 * margin)?, None);
            let later = stepper.step(&widened, leg.min(limit - age % limit) as usize, |cells| {
                age += 1;
                let mut earlier = [(&self.cells, 0), (&anchor.0, anchor.1)].into_iter();
                found = found.or_else(|| {
                    earlier.find(|it| is(cells, it.0)).map(|it| (Some(age - it.1), age.min(limit)))
                });
                Ok(())
            })?;
            if let Some(found) = found {
                return Ok(found);
            }
            row.cells = later.columns(margin..margin + width);
            if (anchor.1.saturating_mul(2).min(limit)..=limit).contains(&age) {
                anchor = (row.cells.clone(), age);
            }
        }
        Ok((None, limit))
    }

    /// The generations before the row is in its cycle of this period, and the row then.
    fn transient(
        &self,
        stepper: &RowStepper,
        period: u64,
        watch: Watch<()>,
    ) -> Result<(u64, Self)> {
        let mut leg = stepper.leg(self.cells.width());
        let (mut rows, mut age) = ([self.clone(), self.clone()], 0);
        for taken in (0..period).step_by(leg) {
            check_cancelled(watch(()))?;
            rows[1] = rows[1].after(stepper, (period - taken).min(leg as u64) as usize)?;
        }
        while rows[0] != rows[1] {
            check_cancelled(watch(()))?;
            let later = [rows[0].after(stepper, leg)?, rows[1].after(stepper, leg)?];
            match leg > 1 && later[0] == later[1] {
                true => leg /= 2,
                false => (rows, age) = (later, age + leg as u64),
            }
        }
        let [row, _] = rows;
        Ok((age, row))
    }
}
