//! The macro that declares the properties of a body, and the ranges that they can have.

use std::ops::{RangeFrom, RangeFull, RangeInclusive};

use super::bad_value::{BadValue, check_rotation};
use crate::math::{Coordinates, Pose};
use crate::shapes::{Dim, Shape};

/// Declares a struct of properties. Each is written once, with all three of its rules:
///
/// ```text
/// friction: f32 { default: 0.5, range: FACTORS, hash: numbers },
/// ```
///
/// `default` may use the arguments of `new`. `range` is a [`ValidRange`], and a value outside it is
/// reported as a field of the named component. `hash` is a method of `Digest`.
macro_rules! declare_properties {
    (
        $(#[$doc:meta])*
        pub struct $name:ident $(<$dim:ident>)? of $component:literal;
        fn new($($argument:ident: $argument_type:ty),*);
        $(
            $(#[$field_doc:meta])*
            $field:ident: $type:ty { default: $default:expr, range: $range:expr, hash: $hash:ident },
        )+
    ) => {
        $(#[$doc])*
        pub struct $name $(<$dim: Dim>)? {
            $($(#[$field_doc])* pub $field: $type,)+
        }

        impl $(<$dim: Dim>)? $name $(<$dim>)? {
            pub fn new($($argument: $argument_type),*) -> Self {
                Self { $($field: $default,)+ }
            }

            pub(super) fn check_ranges(&self) -> Result<(), BadValue> {
                $(ValidRange::check($range, concat!($component, ".", stringify!($field)), &self.$field)?;)+
                Ok(())
            }

            pub(super) fn hash_into(&self, digest: &mut Digest) {
                $(digest.$hash(&self.$field);)+
            }
        }
    };
}

pub(super) use declare_properties;

/// The values of a `T` that can be simulated.
pub trait ValidRange<T> {
    fn check(self, field: &'static str, value: &T) -> Result<(), BadValue>;
}

impl<T> ValidRange<T> for RangeFull {
    fn check(self, _: &'static str, _: &T) -> Result<(), BadValue> {
        Ok(())
    }
}

impl<T: Coordinates> ValidRange<T> for RangeInclusive<f32> {
    fn check(self, field: &'static str, value: &T) -> Result<(), BadValue> {
        BadValue::unless_in(field, *value, self)
    }
}

impl<T: Copy + Into<f32>> ValidRange<Option<T>> for RangeInclusive<f32> {
    fn check(self, field: &'static str, value: &Option<T>) -> Result<(), BadValue> {
        value.map_or(Ok(()), |value| BadValue::unless_in(field, Into::<f32>::into(value), self))
    }
}

/// The range is that of the position.
impl<D: Dim> ValidRange<Pose<D>> for RangeInclusive<f32> {
    fn check(self, field: &'static str, pose: &Pose<D>) -> Result<(), BadValue> {
        BadValue::unless_in(field, pose.position, self)?;
        check_rotation::<D>(field, pose.rotation)
    }
}

impl ValidRange<u32> for RangeFrom<u32> {
    fn check(self, field: &'static str, value: &u32) -> Result<(), BadValue> {
        if self.contains(value) {
            return Ok(());
        }
        Err(BadValue::new(field, format!("is {value}; it must be at least {}", self.start)))
    }
}

/// The range of each number of a vector that may be left out.
pub struct IfGiven(pub RangeInclusive<f32>);

impl<T: Coordinates> ValidRange<Option<T>> for IfGiven {
    fn check(self, field: &'static str, value: &Option<T>) -> Result<(), BadValue> {
        value.map_or(Ok(()), |value| BadValue::unless_in(field, value, self.0))
    }
}

/// Any shape that passes its own check.
pub struct WellFormed;

impl<D: Dim> ValidRange<Shape<D>> for WellFormed {
    fn check(self, field: &'static str, shape: &Shape<D>) -> Result<(), BadValue> {
        shape.check().map_err(|error| BadValue::new(field, format!("is wrong: {error}")))
    }
}
