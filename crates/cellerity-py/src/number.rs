//! Python's integers as the library's, which are of any size too.

use cellerity::{Coordinate, Count, Rect};
use num_bigint::BigInt;
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

/// A [`Count`] or a [`Coordinate`].
pub(crate) struct Int<T>(pub(crate) T);

/// x, y, width and height.
pub(crate) type Area = (Int<Coordinate>, Int<Coordinate>, Int<Count>, Int<Count>);

pub(crate) fn area(Rect { x, y, width, height }: Rect) -> Area {
    (Int(x), Int(y), Int(width), Int(height))
}

pub(crate) fn rect((Int(x), Int(y), Int(width), Int(height)): Area) -> Rect {
    Rect { x, y, width, height }
}

macro_rules! convert {
    ($number:ty, $word:ty, $to_word:ident) => {
        impl<'py> FromPyObject<'_, 'py> for Int<$number> {
            type Error = PyErr;

            fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
                match object.extract::<$word>() {
                    Ok(word) => Ok(Int(word.into())),
                    Err(_) => <$number>::try_from(coordinate(object.extract()?)?)
                        .map(Int)
                        .map_err(|error| PyValueError::new_err(error.to_string())),
                }
            }
        }

        impl<'py> IntoPyObject<'py> for Int<$number> {
            type Target = pyo3::types::PyInt;
            type Output = Bound<'py, Self::Target>;
            type Error = PyErr;

            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                match self.0.$to_word() {
                    Some(word) => Ok(word.into_pyobject(py)?),
                    None => BigInt::from(Coordinate::from(self.0)).into_pyobject(py),
                }
            }
        }
    };
}

convert!(Count, u64, to_u64);
convert!(Coordinate, i64, to_i64);

/// The limit is that of the library's parsers, so that what is saved can be read again.
fn coordinate(number: BigInt) -> PyResult<Coordinate> {
    if number.bits() > 333_000 {
        return Err(PyOverflowError::new_err("a number can have at most 100,000 digits"));
    }
    Ok(number.into())
}
