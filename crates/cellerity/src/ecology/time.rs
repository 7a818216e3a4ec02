//! How long a run lasts.

use std::fmt;
use std::str::FromStr;

use super::record::short;
use crate::error::{Error, Result, excerpt};

/// The length of a run. It parses from and prints as `500`, `N` or `10N`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Time {
    /// So many units.
    Units(f64),
    /// So many units for each site of the lattice. The 2007 paper waits for 1.
    PerSite(f64),
}

impl Time {
    /// The units of time on a lattice of so many sites.
    pub fn on(self, sites: usize) -> f64 {
        match self {
            Self::Units(units) => units,
            Self::PerSite(units) => units * sites as f64,
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self {
            Self::Units(units) => units.to_string(),
            Self::PerSite(1.0) => "N".into(),
            Self::PerSite(units) => format!("{units}N"),
        })
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let time = match text.trim().strip_suffix(['N', 'n']).map(str::trim_end) {
            Some("") => Ok(Self::PerSite(1.0)),
            Some(factor) => factor.trim_end_matches('*').parse().map(Self::PerSite),
            None => text.trim().parse().map(Self::Units),
        };
        let time = time.map_err(|_| {
            Error::Invalid(format!(
                "{:?} is not a time, such as 500, or N or 10N for a lattice of N sites",
                excerpt(text)
            ))
        })?;
        check(time.on(1)).map(|()| time)
    }
}

pub(super) fn check(time: f64) -> Result<()> {
    match time >= 0.0 && time.is_finite() {
        true => Ok(()),
        false => {
            Err(Error::Invalid(format!("a time must be finite and 0 or more, not {}", short(time))))
        }
    }
}

/// The whole number of steps that is nearest to a time.
pub(super) fn in_steps(time: f64, steps_per_time: f64) -> Result<u64> {
    // Some thirty years of one core.
    const MOST_STEPS: f64 = 1e18;
    check(time)?;
    match (time * steps_per_time).round() {
        steps @ ..=MOST_STEPS => Ok(steps as u64),
        steps => Err(Error::Invalid(format!(
            "at these rates a time of {} is {} steps, and a run can have at most 1e18",
            short(time),
            short(steps)
        ))),
    }
}
