//! What each speed means for a document.

use std::time::Duration;

use cellerity::Count;
use num_bigint::BigUint;

/// The slowest speeds take one generation a frame, at these frames a second.
const FRAME_RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];

/// The next speeds take 2 to these powers.
const EXPONENTS: [u64; 16] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 32, 48, 64];

/// At the last speed the step grows with the generation, up to this power.
const LAST_EXPONENT: u64 = 900;

pub(super) const COUNT: usize = FRAME_RATES.len() + EXPONENTS.len() + 1;
pub(super) const USUAL: usize = 4;

/// The fastest that shows every generation.
pub(super) const FASTEST_WATCHABLE: usize = FRAME_RATES.len() - 1;

pub(super) fn frame_period(speed: usize) -> Duration {
    Duration::from_secs(1) / FRAME_RATES[speed.min(FRAME_RATES.len() - 1)]
}

/// The generations in a frame that starts at `generation`.
pub(super) fn step(speed: usize, generation: &Count) -> Count {
    // With this, the generation doubles in 8 frames.
    let growing = || BigUint::from(generation.clone()).bits().saturating_sub(4).min(LAST_EXPONENT);
    (BigUint::from(1u8) << exponent(speed).unwrap_or_else(growing)).into()
}

/// The steady speed that is nearest to so many generations a second.
pub(super) fn nearest(rate: f64) -> usize {
    let own = |speed| step(speed, &Count::default()).to_f64() / frame_period(speed).as_secs_f64();
    (0..COUNT - 1).min_by_key(|&speed| (own(speed) / rate).ln().abs().to_bits()).unwrap_or(USUAL)
}

pub(super) fn name(speed: usize) -> String {
    match exponent(speed) {
        Some(0) => format!("{} a second", FRAME_RATES[speed]),
        Some(exponent @ ..=10) => format!("{} a frame", 1 << exponent),
        Some(exponent) => format!("2^{exponent} a frame"),
        None => "exponential".into(),
    }
}

fn exponent(speed: usize) -> Option<u64> {
    speed.checked_sub(FRAME_RATES.len()).map_or(Some(0), |index| EXPONENTS.get(index).copied())
}
