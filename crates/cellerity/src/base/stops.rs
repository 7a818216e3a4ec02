//! The generations at which a run stops for a row of a table, a point of a plot or a frame.

use super::{Count, Error, Result};

/// The first generation of a run, each later multiple of an interval, and the last generation.
/// Because they are multiples, the stops of a resumed run carry on from those of the first.
///
/// ```
/// let stops: Vec<_> = cellerity::Stops::new(5, 25, 10)?.collect();
/// assert_eq!(stops, [5, 10, 20, 25]);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stops {
    next: Count,
    last: Count,
    every: Count,
}

impl Stops {
    /// There are no stops if `first` is after `last`. It is an error if `every` is 0.
    pub fn new(
        first: impl Into<Count>,
        last: impl Into<Count>,
        every: impl Into<Count>,
    ) -> Result<Self> {
        let stops = Stops { next: first.into(), last: last.into(), every: every.into() };
        let no_interval = || Error::Invalid("a step must be at least 1 generation".into());
        (stops.every != 0).then_some(stops).ok_or_else(no_interval)
    }
}

impl Iterator for Stops {
    type Item = Count;

    fn next(&mut self) -> Option<Count> {
        let Stops { next, last, every } = self;
        let multiple = (&*next / &*every + 1) * &*every;
        let following = if next < last { multiple.min(last.clone()) } else { multiple };
        (next <= last).then(|| std::mem::replace(next, following))
    }
}
