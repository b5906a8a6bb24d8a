//! What one triangle, segment or cell is made of.

use crate::math::Coordinates;
use crate::shapes::Dim;

/// What some triangles, segments or cells of a collider are made of. Each field means what the
/// collider's property of the same name does.
///
/// ```
/// # use scree_physics::d2::prelude::*;
/// let (stone, ice) = (ColliderMaterial::DEFAULT, ColliderMaterial::DEFAULT.with_friction(0.02));
/// let floor = Collider::tiles(&[1, 1, 2, 2], [4, 1], Vec2::ONE)?.with_materials([stone, ice]);
/// # Ok::<(), scree_physics::ShapeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderMaterial<D: Dim> {
    /// The coefficient of friction.
    pub friction: f32,
    /// How much speed a bounce keeps.
    pub restitution: f32,
    /// The torque that resists rolling, over the load times the radius.
    pub rolling_resistance: f32,
    /// How the skin slides along the shape, in the shape's own frame.
    pub surface_velocity: D::Vector,
}

impl<D: Dim> ColliderMaterial<D> {
    /// That of a new collider.
    pub const DEFAULT: Self = Self {
        friction: 0.5,
        restitution: 0.0,
        rolling_resistance: 0.0,
        surface_velocity: D::Vector::ZERO,
    };

    /// With another [`friction`](Self::friction).
    #[must_use]
    pub const fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// With another [`restitution`](Self::restitution).
    #[must_use]
    pub const fn with_restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// With another [`rolling_resistance`](Self::rolling_resistance).
    #[must_use]
    pub const fn with_rolling_resistance(self, rolling_resistance: f32) -> Self {
        Self { rolling_resistance, ..self }
    }

    /// With another [`surface_velocity`](Self::surface_velocity).
    #[must_use]
    pub const fn with_surface_velocity(self, surface_velocity: D::Vector) -> Self {
        Self { surface_velocity, ..self }
    }
}

impl<D: Dim> Default for ColliderMaterial<D> {
    fn default() -> Self {
        Self::DEFAULT
    }
}
