//! Sums with the library's numbers, which have few of their own.

use std::fmt::Display;

use cellerity::{Coordinate, Count, Rect, Rule};
use num_bigint::BigInt;

/// Of a [`Count`] or a [`Coordinate`].
pub(crate) fn big(number: &impl Display) -> BigInt {
    number.to_string().parse().expect("it prints as digits")
}

/// A negative number counts as 0. One of more digits than the library reads does too.
pub(crate) fn count(number: &BigInt) -> Count {
    number.to_string().parse().unwrap_or_default()
}

pub(crate) fn coordinate(number: &BigInt) -> Coordinate {
    number.to_string().parse().unwrap_or_default()
}

/// `area`, but with the board's extent along each axis on which that has an end.
pub(crate) fn board_along(area: &Rect, rule: &Rule) -> Rect {
    let extent = |side: Option<u64>, start: &Coordinate, length: &Count| match side {
        Some(side) => (Coordinate::from(-((side / 2) as i64)), Count::from(side)),
        None => (start.clone(), length.clone()),
    };
    let [across, down] = rule.topology().sides();
    let ((x, width), (y, height)) =
        (extent(across, &area.x, &area.width), extent(down, &area.y, &area.height));
    Rect { x, y, width, height }
}
