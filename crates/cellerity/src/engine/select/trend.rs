//! How a pattern has changed from survey to survey.

use super::survey::Survey;

/// Generations are counted from the start of the run.
#[derive(Default)]
pub(super) struct Trend {
    /// The generation of the first survey, and the squares that were changing.
    first: Option<[f64; 2]>,
    /// A recent generation, and the sides of the bounding box then.
    earlier_box: (f64, [f64; 2]),
    pub(super) is_spreading: bool,
    has_been_chaotic: bool,
}

impl Trend {
    pub(super) fn add(&mut self, survey: &Survey, generation: f64) {
        /// An oscillator's box is seldom more than this much larger in one phase than in another.
        const SPARKS: f64 = 16.0;
        let is_first = self.first.is_none();
        self.first.get_or_insert([generation, survey.changing]);
        self.has_been_chaotic |= survey.is_chaotic();
        let (then, sides) = self.earlier_box;
        let has_spread = !is_first && (0..2).any(|axis| survey.sides[axis] > sides[axis] + SPARKS);
        if is_first || has_spread || generation > then + 16.0 * SPARKS {
            (self.earlier_box, self.is_spreading) = ((generation, survey.sides), has_spread);
        }
    }

    /// Whether the cells come of a soup, and have yet to settle.
    pub(super) fn is_busy_soup(&self, survey: &Survey) -> bool {
        self.has_been_chaotic && survey.is_busy() && survey.different > 0.9 * survey.occupied
    }

    /// The mean work in so many generations to come over the work now, if the pattern grows on as it has.
    pub(super) fn growth(&self, survey: &Survey, generation: f64, horizon: f64) -> f64 {
        /// A trend is believed for so many times as long as it has lasted.
        const FARTHEST: f64 = 16.0;
        let Some([first, changing]) = self.first else { return 1.0 };
        // A few squares more or less are chance.
        let added = survey.changing - changing - 2.0 * survey.changing.sqrt();
        let age = (generation - first).max(1.0);
        1.0 + (added / survey.changing.max(1.0)).max(0.0) * (horizon / age).min(FARTHEST) / 2.0
    }
}
