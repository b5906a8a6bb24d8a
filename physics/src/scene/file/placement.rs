//! The keys that place a thing, which every kind of table has.

use crate::components::Transform;
use crate::config::{At, Mistake, Numbers};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// A vector or a spin, which is zero if it is left out.
pub(super) fn or_zero<C: Coordinates>(
    written: &Option<Numbers<impl Copy + Into<f32>>>,
) -> Result<C, Mistake> {
    written.as_ref().map_or(Ok(C::ZERO), Numbers::coordinates)
}

/// The `position` and `rotation_degrees` keys.
pub(super) fn transform<D: Dim>(
    position: &Option<Numbers>,
    rotation_degrees: &Option<Numbers>,
) -> Result<Transform<D>, Mistake> {
    let degrees: D::Angular = or_zero(rotation_degrees).at("rotation_degrees")?;
    let turns = degrees.numbers().enumerate().filter(|&(_, degrees)| degrees != 0.0);
    let turns = turns.map(|(axis, degrees)| {
        // The remainder is exact, so whole turns cost no precision.
        D::rotation_from_turn(D::Angular::unit(axis) * libm::fmodf(degrees, 360.0).to_radians())
    });
    let rotation = turns.reduce(|first, then| D::compose(then, first)).unwrap_or(D::NO_ROTATION);
    Ok(Transform { position: or_zero(position).at("position")?, rotation })
}
