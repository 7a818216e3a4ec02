//! Whether two things that move steadily will ever come near each other.

/// A box that holds something from now until one period on, and then moves by `shift`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    /// The top left and the bottom right cell.
    pub(crate) corners: [[i64; 2]; 2],
    pub(crate) shift: [i64; 2],
    pub(crate) period: i64,
}

impl Track {
    pub(crate) fn fixed(corners: [[i64; 2]; 2]) -> Self {
        Track { corners, shift: [0; 2], period: 1 }
    }

    pub(crate) fn moves(&self) -> bool {
        self.shift != [0; 2]
    }

    pub(crate) fn moved(mut self, by: [i64; 2]) -> Self {
        self.corners = self.corners.map(|[x, y]| [x + by[0], y + by[1]]);
        self
    }

    pub(crate) fn keeps_pace_with(&self, other: &Track) -> bool {
        self.shift.map(|shift| shift * other.period) == other.shift.map(|shift| shift * self.period)
    }

    /// Whether the boxes may ever come within `gap` columns and rows. No is certain.
    pub(crate) fn may_meet(&self, other: &Track, gap: [i64; 2]) -> bool {
        // Boxes that jump at different times are taken to glide, and are lengthened to make up for it.
        let is_in_step = self.period == other.period;
        let span = |track: &Track, axis: usize| {
            let lag = if is_in_step { 0 } else { track.shift[axis] };
            [track.corners[0][axis] - lag.max(0), track.corners[1][axis] - lag.min(0)]
        };
        let (mut earliest, mut latest) = (0.0, f64::INFINITY);
        for (axis, gap) in gap.into_iter().enumerate() {
            let (ours, theirs) = (span(self, axis), span(other, axis));
            let (least, most) = (theirs[0] - ours[1] - gap, theirs[1] - ours[0] + gap);
            let speed = self.shift[axis] * other.period - other.shift[axis] * self.period;
            if speed != 0 {
                // Rounding keeps the order of quotients, so it cannot hide a meeting.
                let [one, another] = [least, most].map(|distance| distance as f64 / speed as f64);
                (earliest, latest) = (one.min(another).max(earliest), one.max(another).min(latest));
            } else if least > 0 || most < 0 {
                return false;
            }
        }
        earliest <= latest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_meeting_is_missed_and_most_misses_are_seen() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut misses = 0;
        for _ in 0..5000 {
            let [one, other] = [(); 2].map(|()| {
                let shift = [random.i64(-2..=2), random.i64(-2..=2)];
                Track { corners: [[0, 0], [3, 2]], shift, period: random.i64(2..6) }
                    .moved([random.i64(0..40), random.i64(0..40)])
            });
            let are_near = |time: i64| {
                let [one, other] = [one, other]
                    .map(|track| track.moved(track.shift.map(|by| by * (time / track.period))));
                (0..2).all(|axis| {
                    one.corners[0][axis] <= other.corners[1][axis] + 2
                        && other.corners[0][axis] <= one.corners[1][axis] + 2
                })
            };
            let is_a_miss = !one.may_meet(&other, [2, 2]);
            assert!(!(is_a_miss && (0..1000).any(are_near)), "{one:?} {other:?}");
            misses += usize::from(is_a_miss);
        }
        assert!(misses > 3500, "{misses}");
    }
}
