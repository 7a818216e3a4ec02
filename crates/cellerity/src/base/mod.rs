//! Layer 1: the values that every other layer speaks in. It uses nothing else of this crate.

pub(crate) mod bits;
pub(crate) mod decimal;
mod engine_kind;
mod error;
mod geometry;
mod number;
pub(crate) mod random;
mod stops;
mod warning;
mod watch;

pub use engine_kind::{EngineKind, Requirement};
pub use error::{CutOff, Error, Result};
pub(crate) use error::{by_name, check_same, excerpt, size};
pub(crate) use geometry::*;
pub use geometry::{Rect, Topology};
pub use number::{Coordinate, Count};
pub use stops::Stops;
pub use warning::Warning;
pub(crate) use watch::{Watch, check_cancelled, never_cancel};

/// Makes serde store a type as the text that `$print` gives and `$parse` reads.
macro_rules! serde_as_text {
    ($type:ty) => {
        $crate::base::serde_as_text!($type, <$type>::to_string, str::parse);
    };
    ($type:ty, $print:expr, $parse:expr) => {
        #[cfg(feature = "serde")]
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                to.serialize_str(&$print(self))
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D>(from: D) -> std::result::Result<Self, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                $parse(&String::deserialize(from)?).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;
