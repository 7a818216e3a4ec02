//! Whole numbers of any size. Generations, populations and coordinates all outgrow 64 bits, so
//! the public API speaks in these; engines work in machine words relative to an origin.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::error::{Error, Result, excerpt};
use super::serde_as_text;

/// Converting to and from decimal takes quadratic time, so absurd lengths are refused.
const MAX_DIGITS: u32 = 100_000;

/// A generation or a number of cells: a whole number from 0 up, of any size.
///
/// Its arithmetic takes another `Count` or a `u64` on the right. As with `u64`, a negative difference
/// or a division by zero panics. It converts to and from `num_bigint::BigUint`, and serde stores it
/// as a string of digits, since many readers of JSON round large numbers.
///
/// ```
/// use cellerity::Count;
///
/// assert_eq!("1e6".parse::<Count>()?, 1_000_000);
/// assert_eq!((Count::from(u64::MAX) + 1) / 4, 1 << 62);
/// assert_eq!("2^100".parse::<Count>()?.to_string(), "1267650600228229401496703205376");
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

/// A position along one axis, of any size. x grows to the right and y grows down. It has the arithmetic
/// of an `i64`, and converts to and from `num_bigint::BigInt`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinate(pub(crate) BigInt);

macro_rules! operators {
    ($number:ident: $($trait:ident $method:ident $assign_trait:ident $assign:ident),*) => {$(
        impl<T: Into<$number>> ops::$trait<T> for $number {
            type Output = $number;

            fn $method(self, other: T) -> $number {
                $number(ops::$trait::$method(self.0, other.into().0))
            }
        }

        impl<T: Into<$number>> ops::$trait<T> for &$number {
            type Output = $number;

            fn $method(self, other: T) -> $number {
                $number(ops::$trait::$method(&self.0, other.into().0))
            }
        }

        impl<T: Into<$number>> ops::$assign_trait<T> for $number {
            fn $assign(&mut self, other: T) {
                ops::$assign_trait::$assign(&mut self.0, other.into().0);
            }
        }
    )*};
}

macro_rules! whole_number {
    ($number:ident, $primitive:ty, $big:ty) => {
        operators!($number: Add add AddAssign add_assign, Sub sub SubAssign sub_assign);
        operators!($number: Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
        operators!($number: Rem rem RemAssign rem_assign);
        serde_as_text!($number);

        impl $number {
            /// The nearest `f64`, but within ±10^300, so that it can still be multiplied.
            pub fn to_f64(&self) -> f64 {
                self.0.to_f64().expect("it overflows to infinity").clamp(-1e300, 1e300)
            }
        }

        impl<T: Into<$number>> Sum<T> for $number {
            fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
                terms.fold(Self::default(), ops::Add::add)
            }
        }

        impl From<$big> for $number {
            fn from(value: $big) -> Self {
                Self(value)
            }
        }

        impl From<$number> for $big {
            fn from(value: $number) -> Self {
                value.0
            }
        }

        impl From<$primitive> for $number {
            fn from(value: $primitive) -> Self {
                Self(value.into())
            }
        }

        impl From<&$number> for $number {
            fn from(value: &$number) -> Self {
                value.clone()
            }
        }

        impl PartialEq<$primitive> for $number {
            fn eq(&self, other: &$primitive) -> bool {
                <$primitive>::try_from(&self.0).is_ok_and(|value| value == *other)
            }
        }

        impl PartialOrd<$primitive> for $number {
            fn partial_cmp(&self, other: &$primitive) -> Option<Ordering> {
                Some(self.0.cmp(&(*other).into()))
            }
        }

        impl fmt::Display for $number {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, formatter)
            }
        }

        impl fmt::Debug for $number {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, formatter)
            }
        }
    };
}

whole_number!(Count, u64, BigUint);
whole_number!(Coordinate, i64, BigInt);

impl Count {
    /// The number as a `u64`, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// `self - other`, unless that is negative.
    pub fn checked_sub(&self, other: &Count) -> Option<Count> {
        (self >= other).then(|| Count(&self.0 - &other.0))
    }

    /// Unlike [`Sum`], this copies no term.
    pub(crate) fn total(counts: &[Count]) -> Count {
        Count(counts.iter().map(|count| &count.0).sum())
    }

    /// The number as a message shows it: a long one becomes a power of two.
    pub(crate) fn abridged(&self) -> String {
        match self.0.bits() {
            ..100 => self.to_string(),
            bits => format!("about 2^{}", bits - 1),
        }
    }

    /// The number, or `limit` if that is less.
    pub(crate) fn at_most(&self, limit: u64) -> u64 {
        self.to_u64().map_or(limit, |value| value.min(limit))
    }
}

impl ops::Neg for &Coordinate {
    type Output = Coordinate;

    fn neg(self) -> Coordinate {
        -self.clone()
    }
}

impl ops::Neg for Coordinate {
    type Output = Coordinate;

    fn neg(self) -> Coordinate {
        Coordinate(-self.0)
    }
}

impl From<Count> for Coordinate {
    fn from(count: Count) -> Self {
        Coordinate(count.0.into())
    }
}

impl From<&Count> for Coordinate {
    fn from(count: &Count) -> Self {
        count.clone().into()
    }
}

impl TryFrom<Coordinate> for Count {
    type Error = Error;

    fn try_from(coordinate: Coordinate) -> Result<Self> {
        let negative = |_| Error::Invalid("a count cannot be negative".into());
        coordinate.0.try_into().map(Count).map_err(negative)
    }
}

impl Coordinate {
    /// The number as an `i64`, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        i64::try_from(&self.0).ok()
    }

    /// The distance from 0.
    pub fn unsigned_abs(&self) -> Count {
        Count(self.0.magnitude().clone())
    }
}

/// Reads `1000`, `1_000`, `1e18`, `2.5e6` or `2^40`, exactly.
impl FromStr for Count {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_count(&text.trim().replace('_', ""))
            .map(Count)
            .map_err(|cause| Error::Invalid(format!("{:?} {cause}", excerpt(text))))
    }
}

/// Reads decimal digits, with or without a sign.
impl FromStr for Coordinate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let magnitude = digits(text.strip_prefix(['-', '+']).unwrap_or(text))
            .map(BigInt::from)
            .map_err(|_| Error::Invalid(format!("{:?} is not a coordinate", excerpt(text))))?;
        Ok(Coordinate(if text.starts_with('-') { -magnitude } else { magnitude }))
    }
}

type Parsed<T> = std::result::Result<T, &'static str>;
const NOT_A_COUNT: &str = "is not a whole number from 0 up, such as 1000, 1e18 or 2^40";
const TOO_LARGE: &str = "is too large: the limit is about 100,000 digits";

fn parse_count(text: &str) -> Parsed<BigUint> {
    if let Some((base, exponent)) = text.split_once('^') {
        return power(digits(base)?, exponent);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return digits(text);
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.strip_prefix('+').unwrap_or(exponent);
    let scaled = digits(&format!("{whole}{fraction}"))? * power(10u8.into(), exponent)?;
    let divisor = BigUint::from(10u8).pow(fraction.len() as u32);
    if &scaled % &divisor == BigUint::ZERO { Ok(scaled / divisor) } else { Err(NOT_A_COUNT) }
}

fn power(base: BigUint, exponent: &str) -> Parsed<BigUint> {
    let exponent = u32::try_from(digits(exponent)?).map_err(|_| TOO_LARGE)?;
    let most_bits = u64::from(MAX_DIGITS) * 3;
    if base.bits().saturating_sub(1) * u64::from(exponent) > most_bits {
        return Err(TOO_LARGE);
    }
    Ok(base.pow(exponent))
}

fn digits(text: &str) -> Parsed<BigUint> {
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NOT_A_COUNT);
    }
    // Twice the limit, so that whatever a power or a run produces can be read back.
    if text.len() > 2 * MAX_DIGITS as usize {
        return Err(TOO_LARGE);
    }
    text.parse().map_err(|_| NOT_A_COUNT)
}
