//! Whole numbers, fractions, sizes and areas.

use std::f64::consts::LOG10_2;
use std::str::FromStr;

use anyhow::{Context, Result};
use cellerity::{Count, Rect};
use num_bigint::BigUint;
use serde_json::{Value, json};

/// A number with commas between the thousands.
pub fn grouped(count: impl Into<Count>) -> String {
    let mut text = count.into().to_string();
    (1..text.len()).rev().skip(2).step_by(3).for_each(|place| text.insert(place, ','));
    text
}

/// A number for a message, which has no use for a thousand digits.
pub fn abridged(count: &Count) -> String {
    match count.to_string() {
        digits if digits.len() <= 40 => digits,
        digits => format!("about {}.{}e{}", &digits[..1], &digits[1..3], digits.len() - 1),
    }
}

/// A number for a graph: whole up to nine digits, and otherwise to four. It is quick for any size.
pub(crate) fn rounded_count(count: &Count) -> String {
    if *count < 1_000_000_000 {
        return grouped(count);
    }
    let count = BigUint::from(count.clone());
    let dropped = count.bits().saturating_sub(64);
    let power = Count::from(count >> dropped).to_f64().log10() + dropped as f64 * LOG10_2 + 1e-9;
    format!("{:.3}e{}", (10f64.powf(power.fract()) * 1e3).floor() / 1e3, power.floor())
}

/// As few digits as read back to `value`, with an exponent if it is small.
pub fn exact(value: f64) -> String {
    if value == 0.0 || value.abs() >= 0.01 { value.to_string() } else { format!("{value:e}") }
}

/// Rounds to so many significant digits, so that three steps of 0.1 make 0.3.
pub fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// Reads `WxH`, or one number for a square.
pub fn parse_size<T: FromStr>(text: &str) -> Result<[T; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().context("expected a size such as 256x128");
    Ok([side(width)?, side(height)?])
}

/// An area as a JSON object. Its numbers are strings, since they can outgrow 2^53.
pub fn area_json(Rect { x, y, width, height }: &Rect) -> Value {
    json!({
        "x": x.to_string(),
        "y": y.to_string(),
        "width": width.to_string(),
        "height": height.to_string(),
    })
}
