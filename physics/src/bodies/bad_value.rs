//! Values that cannot be simulated.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use crate::math::Coordinates;
use crate::shapes::Dim;

/// A bad value, and the field that holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct BadValue {
    pub field: &'static str,
    /// What was found and what is allowed, as the rest of a sentence that starts with the field.
    pub problem: String,
    /// Whether the body only left the world's limit, so that fetching it back in time mends it.
    pub out_of_bounds: bool,
}

impl BadValue {
    #[cold]
    pub fn new(field: &'static str, problem: impl Into<String>) -> Self {
        Self { field, problem: problem.into(), out_of_bounds: false }
    }

    #[cold]
    fn outside(field: &'static str, value: impl Debug, range: RangeInclusive<f32>) -> Self {
        let (low, high) = range.into_inner();
        Self::new(field, format!("is {value:?}; it must be from {low} to {high}"))
    }

    #[cold]
    pub fn beyond_the_limit(position: impl Coordinates, limit: f32) -> Self {
        let problem = format!("is {position:?}; world.limit keeps it within {limit} of the origin");
        Self { out_of_bounds: true, ..Self::new("Transform.position", problem) }
    }

    /// The same value, blamed on what the game did to bring it about.
    #[cold]
    pub fn caused_by(self, cause: &'static str) -> Self {
        let Self { field, problem, .. } = &self;
        if *field == cause {
            return self;
        }
        Self::new(cause, format!("is out of range: with it {field} {problem}"))
    }

    /// Checks that each number of `value` is within `range`, which no NaN is.
    #[inline]
    pub fn unless_in(
        field: &'static str,
        value: impl Coordinates,
        range: RangeInclusive<f32>,
    ) -> Result<(), Self> {
        if value.numbers().all(|number| range.contains(&number)) {
            Ok(())
        } else {
            Err(Self::outside(field, value, range))
        }
    }

    /// Checks that each number of `value` is within `limit` of zero.
    #[inline]
    pub fn unless_within(
        field: &'static str,
        value: impl Coordinates,
        limit: f32,
    ) -> Result<(), Self> {
        Self::unless_in(field, value, -limit..=limit)
    }
}

/// Checks that a rotation has unit length, give or take what a game's own arithmetic loses.
pub fn check_rotation<D: Dim>(field: &'static str, rotation: D::Rotation) -> Result<(), BadValue> {
    let squared: f32 = D::rotation_numbers(rotation).iter().map(|number| number * number).sum();
    if (0.9..=1.1).contains(&squared) {
        return Ok(());
    }
    Err(BadValue::new(field, format!("holds {rotation:?}; a rotation must have length 1")))
}
