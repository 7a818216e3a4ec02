//! The boilerplate of checks, and of types that are written as text.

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

/// Gives an enum `ALL` and `name`, and makes it print as those names and parse from them. Any other
/// spellings follow a name, each after a `|`.
macro_rules! named_variants {
    ($type:ident, $what:literal, $($variant:ident = $name:literal $(| $other:literal)*),+ $(,)?) => {
        impl $type {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::base::Error;

            fn from_str(text: &str) -> $crate::base::Result<Self> {
                $($(if text.eq_ignore_ascii_case($other) {
                    return Ok(Self::$variant);
                })*)+
                $crate::base::by_name(Self::ALL, Self::name, text, $what)
            }
        }

        $crate::base::serde_as_text!($type);
    };
}
pub(crate) use named_variants;

/// Returns an `Error::Invalid` with this message unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        let true = ($holds) else { return Err($crate::base::Error::Invalid(format!($($message)+))) };
    };
}
pub(crate) use ensure;
