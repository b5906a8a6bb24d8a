//! Numbers as files hold them. Each range is a type, so that the reader, the check of values set
//! from code and the schema cannot disagree.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, SeqAccess, Visitor};

use super::{At, Fault};
use crate::math::Coordinates;

/// A whole or real number; a file may write either for the other.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    /// Reads a number, or says what is `allowed`.
    pub(crate) fn read<'de, D: Deserializer<'de>>(
        from: D,
        allowed: &str,
    ) -> Result<Self, D::Error> {
        from.deserialize_any(NumberVisitor(allowed))
    }

    pub(crate) fn real<T: RealFrom>(self) -> Option<T> {
        Some(T::real_from(match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }))
    }

    pub(crate) fn whole<T: TryFrom<i128>>(self) -> Option<T> {
        match self {
            Self::Whole(whole) => whole.try_into().ok(),
            Self::Real(real) if real.fract() == 0.0 => (real as i128).try_into().ok(),
            Self::Real(_) => None,
        }
    }
}

struct NumberVisitor<'a>(&'a str);

impl Visitor<'_> for NumberVisitor<'_> {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Number, E> {
        Ok(Number::Whole(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Number, E> {
        Ok(Number::Whole(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Number, E> {
        Ok(Number::Real(value))
    }
}

/// `as`, for the two real types.
pub(crate) trait RealFrom {
    fn real_from(value: f64) -> Self;
}

impl RealFrom for f32 {
    fn real_from(value: f64) -> Self {
        value as f32
    }
}

impl RealFrom for f64 {
    fn real_from(value: f64) -> Self {
        value
    }
}

/// Gives a type that is read by hand its JSON Schema.
macro_rules! schema {
    ($name:ident, $($json:tt)+) => {
        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($($json)+)
            }
        }
    };
}
pub(crate) use schema;

/// Declares numbers with ranges: `Name(whole u32) = 1, 4, "a whole number from 1 to 4";`.
macro_rules! bounded {
    (@type whole) => { "integer" };
    (@type real) => { "number" };
    ($($(#[$doc:meta])* $name:ident($kind:ident $type:ty) = $low:expr, $high:expr, $allowed:expr;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) struct $name(pub $type);

        impl $name {
            /// Refuses a value outside the range, and NaN.
            pub(crate) fn check(value: $type) -> Result<Self, $crate::settings::reading::Fault> {
                if ($low..=$high).contains(&value) {
                    Ok(Self(value))
                } else {
                    Err($crate::settings::reading::Fault::must_be($allowed).found(value))
                }
            }
        }

        impl From<$name> for $type {
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let value = $crate::settings::reading::Number::read(from, $allowed)?.$kind();
                let checked = value.and_then(|value| Self::check(value).ok());
                checked.ok_or_else(|| serde::de::Error::custom($allowed))
            }
        }

        $crate::settings::reading::schema!($name, {
            "type": $crate::settings::reading::bounded!(@type $kind),
            "minimum": $low,
            "maximum": $high,
        });
    )+};
}
pub(crate) use bounded;

// 1e18 leaves room to square a number, or to multiply two, in `f32`.
bounded! {
    Finite(real f32) = -3e38, 3e38, "a finite number, within ±3e38";
    Acceleration(real f32) = -1e12, 1e12, "a finite number, within ±1e12";
    NonNegative(real f32) = 0.0, 1e18, "a number from 0 to 1e18";
    Positive(real f32) = 1e-18, 1e18, "a number above 0, from 1e-18 to 1e18";
    Version(whole u32) = 1, 1, "1, the newest format version that this Scree reads";
}

/// A list of numbers, or one number alone.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(untagged, inline))]
pub(crate) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T: Copy> OneOrMany<T> {
    /// The number for each of `len` places, where one alone stands for all.
    pub(crate) fn spread(&self, len: usize) -> Result<impl Fn(usize) -> T, Fault> {
        match self {
            Self::Many(items) if items.len() != len => {
                Err(Fault::must_be(format_args!("one number, or a list of {len}")))
            }
            _ => Ok(move |index: usize| match self {
                Self::One(value) => *value,
                Self::Many(items) => items[index],
            }),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(OneOrManyVisitor(PhantomData))
    }
}

struct OneOrManyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrManyVisitor<T> {
    type Value = OneOrMany<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a list of numbers")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        T::deserialize(value.into_deserializer()).map(OneOrMany::One)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        T::deserialize(value.into_deserializer()).map(OneOrMany::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMany::Many)
    }
}

/// A vector or a turn, before its length has been held against the dimension.
pub(crate) type Numbers<T = Finite> = OneOrMany<T>;

impl<T: Copy + Into<f32>> OneOrMany<T> {
    /// Exactly one number for each coordinate.
    pub(crate) fn coordinates<C: Coordinates>(&self) -> Result<C, Fault> {
        match self {
            Self::One(value) if C::LEN == 1 => Ok(C::splat((*value).into())),
            Self::Many(items) if items.len() == C::LEN => Ok(C::from_fn(|axis| items[axis].into())),
            _ if C::LEN == 1 => Err(Fault::must_be("one number in 2D")),
            _ => Err(Fault::must_be(format_args!("a list of {0} numbers in {0}D", C::LEN))),
        }
    }

    /// Each of a list of vectors.
    pub(crate) fn each<C: Coordinates>(list: &[Self]) -> Result<Vec<C>, Fault> {
        list.iter().enumerate().map(|(index, numbers)| numbers.coordinates().at(index)).collect()
    }
}
