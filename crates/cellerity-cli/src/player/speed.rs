//! The notches of the speed control.

use std::fmt;
use std::time::Duration;

use cellerity::Count;
use num_bigint::BigUint;

use crate::numbers;

/// The slowest notches take one generation a frame, at these frames a second.
const FRAME_RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];

/// The next take 2 to these powers.
const EXPONENTS: [u64; 16] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 32, 48, 64];

/// At the last notch the step grows with the generation, up to this power.
const LAST_EXPONENT: u64 = 900;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed(usize);

impl Default for Speed {
    fn default() -> Self {
        Speed(4)
    }
}

impl Speed {
    pub(crate) const NOTCHES: usize = FRAME_RATES.len() + EXPONENTS.len() + 1;

    /// The nearest that there is.
    pub(crate) fn at(notch: usize) -> Self {
        Speed(notch.min(Self::NOTCHES - 1))
    }

    pub(crate) fn notch(self) -> usize {
        self.0
    }

    /// Of a frame.
    pub(super) fn period(self) -> Duration {
        Duration::from_secs(1) / FRAME_RATES[self.0.min(FRAME_RATES.len() - 1)]
    }

    /// The generations in a frame.
    pub(super) fn step_from(self, generation: &Count) -> Count {
        // So the generation doubles in 8 frames.
        let growing = || numbers::big(generation).bits().saturating_sub(4).min(LAST_EXPONENT);
        numbers::count(&(BigUint::from(1u8) << self.exponent().unwrap_or_else(growing)).into())
    }

    fn exponent(self) -> Option<u64> {
        self.0.checked_sub(FRAME_RATES.len()).map_or(Some(0), |index| EXPONENTS.get(index).copied())
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent() {
            Some(0) => write!(formatter, "{} a second", FRAME_RATES[self.0]),
            Some(exponent @ ..=10) => write!(formatter, "{} a frame", 1 << exponent),
            Some(exponent) => write!(formatter, "2^{exponent} a frame"),
            None => write!(formatter, "exponential"),
        }
    }
}
