//! How the current format writes a value: its fields in a listed order, in `postcard`'s encoding.
//!
//! The order is listed with [`record!`] or [`variants!`], not derived from the type. So moving a
//! field changes nothing stored, and adding one does not compile until it is listed.

use std::num::NonZeroU32;
use std::sync::Arc;

use hecs::Entity;
use itertools::{Itertools, process_results};
use serde::{Deserialize, Serialize};

use super::error::{Corrupt, require};
use super::stored_entity::StoredEntity;
use crate::math::{Aabb, Coordinates, Pose, Quad};
use crate::shapes::Dim;

/// A value that the current format can hold. Each takes at least a byte, which bounds the memory
/// that reading takes.
pub trait Encode: Sized {
    /// Appends it to `out`.
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()>;

    /// Takes it off the front of `input`.
    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt>;
}

/// Implements [`Encode`] for a struct. The fields under `skip` are read as their defaults.
macro_rules! record {
    (
        $name:ident $(<$generic:ident: $bound:path>)? { $($field:tt),+ $(,)? }
        $(skip { $($skipped:ident),+ })?
    ) => {
        impl$(<$generic: $bound>)? Encode for $name$(<$generic>)? {
            fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
                $(Encode::encode(&self.$field, out)?;)+
                Ok(())
            }

            #[allow(clippy::init_numbered_fields, reason = "one form serves tuple structs too")]
            fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
                Ok(Self {
                    $($field: Encode::decode(input)?,)+
                    $($($skipped: Default::default(),)+)?
                })
            }
        }
    };
}

/// Implements [`Encode`] for an enum, with a tag for each variant.
macro_rules! variants {
    ($name:ident $(<$generic:ident: $bound:path>)? {
        $($tag:literal => $variant:ident $({ $($named:ident),+ })? $(($unnamed:ident))?),+ $(,)?
    }) => {
        impl$(<$generic: $bound>)? Encode for $name$(<$generic>)? {
            fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
                match self {
                    $(Self::$variant $({ $($named),+ })? $(($unnamed))? => {
                        out.push($tag);
                        $($(Encode::encode($named, out)?;)+)?
                        $(Encode::encode($unnamed, out)?;)?
                    })+
                }
                Ok(())
            }

            fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
                match u8::decode(input)? {
                    $($tag => {
                        $($(let $named = Encode::decode(input)?;)+)?
                        $(let $unnamed = Encode::decode(input)?;)?
                        Ok(Self::$variant $({ $($named),+ })? $(($unnamed))?)
                    })+
                    tag => Err(Corrupt::new(format!("{tag} is no {}", stringify!($name)))),
                }
            }
        }
    };
}

pub(super) use {record, variants};

/// Appends a value as `serde` writes it.
pub fn put(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) -> postcard::Result<()> {
    *out = postcard::to_extend(value, std::mem::take(out))?;
    Ok(())
}

/// Takes a value as `serde` reads it.
pub fn take<'a, T: Deserialize<'a>>(input: &mut &'a [u8]) -> Result<T, Corrupt> {
    let (value, rest) = postcard::take_from_bytes(input)
        .map_err(|error| Corrupt::new(format!("a value cannot be read ({error})")))?;
    *input = rest;
    Ok(value)
}

/// Reads a value that takes up all of `bytes`.
pub fn whole<'a, T>(
    mut bytes: &'a [u8],
    read: impl FnOnce(&mut &'a [u8]) -> Result<T, Corrupt>,
) -> Result<T, Corrupt> {
    let value = read(&mut bytes)?;
    require(bytes.is_empty(), "there are bytes after the end").map(|()| value)
}

/// The first `N` of at least as many values, or the first error.
pub fn try_array<T, const N: usize>(
    values: impl Iterator<Item = Result<T, Corrupt>>,
) -> Result<[T; N], Corrupt> {
    let array = process_results(values, |mut values| values.next_array())?;
    Ok(array.expect("only an error ends the values early"))
}

macro_rules! through_serde {
    ($($([$($generics:tt)+])? for $type:ty;)+) => {$(
        impl$(<$($generics)+>)? Encode for $type {
            fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
                put(self, out)
            }

            fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
                take(input)
            }
        }
    )+};
}

through_serde! {
    [T: Coordinates] for T;
    for bool;
    for u8;
    for u32;
    for u64;
    for usize;
    for NonZeroU32;
    for f64;
    for String;
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.is_some().encode(out)?;
        self.iter().try_for_each(|value| value.encode(out))
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        bool::decode(input)?.then(|| T::decode(input)).transpose()
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        encode_slice(self, out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        // The length is not trusted with an allocation.
        (0..usize::decode(input)?).map(|_| T::decode(input)).collect()
    }
}

/// Writes what reads back as a `Vec`.
pub fn encode_slice<T: Encode>(values: &[T], out: &mut Vec<u8>) -> postcard::Result<()> {
    values.len().encode(out)?;
    values.iter().try_for_each(|value| value.encode(out))
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.iter().try_for_each(|value| value.encode(out))
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        try_array(std::iter::repeat_with(|| T::decode(input)))
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.0.encode(out)?;
        self.1.encode(out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        Ok((A::decode(input)?, B::decode(input)?))
    }
}

impl<T: Encode> Encode for Arc<T> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        T::encode(self, out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        T::decode(input).map(Self::new)
    }
}

impl<D: Dim> Encode for Pose<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        put(&(self.position, self.rotation), out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        take(input).map(|(position, rotation)| Self { position, rotation }.trued())
    }
}

record!(Aabb<D: Dim> { low, high });
record!(Quad { 0 });

impl Encode for Entity {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        put(&StoredEntity::from(*self), out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        take::<StoredEntity>(input).map(Self::from)
    }
}
