//! Numbers as files hold them. Each range is a type, so that the reader, the check of values set
//! from code and the schema cannot disagree.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, SeqAccess, Visitor};

use super::macros::bounded;
use super::mistake::{At, Mistake};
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

// 1e18 leaves room to square a number, or to multiply two, in `f32`.
bounded! {
    Finite(real f32) = -3e38, 3e38, "a finite number, within ±3e38";
    Acceleration(real f32) = -1e12, 1e12, "a finite number, within ±1e12";
    NonNegative(real f32) = 0.0, 1e18, "a number from 0 to 1e18";
    Positive(real f32) = 1e-18, 1e18, "a number above 0, from 1e-18 to 1e18";
    Version(whole u32) = 1, 1, "1, the newest format version that this Scree reads";
}

/// A list of numbers, or one number alone.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(untagged, inline))]
pub(crate) enum OneOrMany<T> {
    One(T),
    #[cfg_attr(feature = "schema", schemars(with = "Vec<T>"))]
    Many(ShortList<T>),
}

/// A list, of which only the first three items are kept: no key takes more, and a mesh has
/// millions of these.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortList<T> {
    first: Option<[T; 3]>,
    len: u8,
}

impl<T: Copy> ShortList<T> {
    /// The items, if there are exactly `len`.
    fn exactly(&self, len: usize) -> Option<[T; 3]> {
        self.first.filter(|_| usize::from(self.len) == len)
    }
}

impl<T: Copy> OneOrMany<T> {
    /// The number for each of `len` places, where one alone stands for all.
    pub(crate) fn spread(&self, len: usize) -> Result<impl Fn(usize) -> T, Mistake> {
        let items = match self {
            Self::One(value) => Some([*value; 3]),
            Self::Many(list) => list.exactly(len),
        };
        let wrong = || Mistake::must_be(format_args!("one number, or a list of {len}"));
        items.map(|items| move |index: usize| items[index]).ok_or_else(wrong)
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(OneOrManyVisitor(PhantomData))
    }
}

struct OneOrManyVisitor<T>(PhantomData<T>);

impl<'de, T: Copy + Deserialize<'de>> Visitor<'de> for OneOrManyVisitor<T> {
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

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut list = ShortList { first: None, len: 0 };
        while let Some(item) = items.next_element()? {
            if let Some(slot) = list.first.get_or_insert([item; 3]).get_mut(usize::from(list.len)) {
                *slot = item;
            }
            list.len = list.len.saturating_add(1);
        }
        Ok(OneOrMany::Many(list))
    }
}

/// A vector or a turn, before its length has been held against the dimension.
pub(crate) type Numbers<T = Finite> = OneOrMany<T>;

impl<T: Copy + Into<f32>> OneOrMany<T> {
    /// Exactly one number for each coordinate.
    pub(crate) fn coordinates<C: Coordinates>(&self) -> Result<C, Mistake> {
        let items = match self {
            Self::One(value) => (C::LEN == 1).then_some([*value; 3]),
            Self::Many(list) => list.exactly(C::LEN),
        };
        match items {
            Some(items) => Ok(C::from_fn(|axis| items[axis].into())),
            None if C::LEN == 1 => Err(Mistake::must_be("one number in 2D")),
            None => Err(Mistake::must_be(format_args!("a list of {0} numbers in {0}D", C::LEN))),
        }
    }

    /// Each of a list of vectors.
    pub(crate) fn each<C: Coordinates>(list: &[Self]) -> Result<Vec<C>, Mistake> {
        list.iter().enumerate().map(|(index, numbers)| numbers.coordinates().at(index)).collect()
    }
}
