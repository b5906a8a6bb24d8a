//! The component that bounds the world.

use scree_scheduler::DefaultFloats;

use super::Collider;
use super::property::properties;
use crate::bodies::{ColliderDef, MixRule, Part};
use crate::math::{Coordinates, D2, D3};
use crate::settings::Layer;
use crate::shapes::{Dim, Shape};

/// A solid boundary that no dynamic body ends up beyond, at any speed or load.
///
/// Every awake dynamic body is tested against every surface in every pass, so keep them few, and
/// build levels from static colliders. To layers, queries and events a surface is a static
/// collider. An entity is a surface or has a `Collider`, not both.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface<D: Dim>(pub(crate) Collider<D>);

impl Surface<D3> {
    /// A solid sphere: a planet.
    pub fn sphere(radius: f32) -> Self {
        Self::of(Collider::sphere(radius))
    }

    /// The inside of a sphere.
    pub fn inside_sphere(radius: f32) -> Self {
        Self::of(Collider::of(Shape::InsideBall { radius }))
    }
}

impl Surface<D2> {
    /// A solid circle: a planet.
    pub fn circle(radius: f32) -> Self {
        Self::of(Collider::circle(radius))
    }

    /// The inside of a circle.
    pub fn inside_circle(radius: f32) -> Self {
        Self::of(Collider::of(Shape::InsideBall { radius }))
    }
}

impl<D: Dim> Surface<D> {
    pub(crate) fn of(mut collider: Collider<D>) -> Self {
        collider.edit(|collider_def| collider_def.boundary = true);
        Self(collider)
    }

    /// An endless plane through the entity, solid behind `normal`, which may have any length.
    pub fn plane(normal: D::Vector) -> Self {
        let normal = DefaultFloats::around(|| normal.direction().unwrap_or(normal));
        Self::of(Collider::of(Shape::Plane { normal }))
    }

    /// A solid box with these full extents.
    pub fn cuboid(size: D::Vector) -> Self {
        Self::of(Collider::cuboid(size))
    }

    /// A solid capsule along y, `height` from tip to tip.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::of(Collider::capsule(radius, height))
    }

    /// The inside of a box with these full extents.
    pub fn inside_cuboid(size: D::Vector) -> Self {
        Self::of(Collider::of(Shape::InsideBox { half_size: size * 0.5 }))
    }

    fn collider_def(&self) -> &ColliderDef<D> {
        self.0.collider_def()
    }

    fn first_part(&self) -> &Part<D> {
        self.0.first_part()
    }

    fn edit(&mut self, edit: impl Fn(&mut ColliderDef<D>)) {
        self.0.edit(edit);
    }

    fn edit_part(&mut self, edit: impl Fn(&mut Part<D>)) {
        self.0.edit_parts(edit);
    }

    properties! { first_part, edit_part;
        /// The coefficient of friction; 0.5 by default. A pair uses the geometric mean.
        friction, set_friction, with_friction: f32;
        /// From 0 (the default) to 1: how much speed a bounce keeps. A pair uses the larger.
        restitution, set_restitution, with_restitution: f32;
        /// The torque that resists rolling, over the load times the radius; 0 by default.
        rolling_resistance, set_rolling_resistance, with_rolling_resistance: f32;
        /// How the skin slides along the surface, in its own frame: a conveyor belt.
        surface_velocity, set_surface_velocity, with_surface_velocity: D::Vector;
        /// The collision layer.
        layer, set_layer, with_layer: Layer;
    }

    properties! { optional first_part, edit_part;
        /// How a pair's friction is mixed; `None` (the default) leaves it to the other side, and
        /// then to the geometric mean.
        friction_mix, set_friction_mix, with_friction_mix: Option<MixRule>;
        /// The same for restitution, whose default is the larger.
        restitution_mix, set_restitution_mix, with_restitution_mix: Option<MixRule>;
    }

    properties! { optional collider_def, edit;
        /// The speed of approach above which a hit raises an `Impact`, in world units a second.
        /// `None` by default. A pair uses the lower.
        impact_speed, set_impact_speed, with_impact_speed: Option<f32>;
    }

    properties! { collider_def, edit;
        /// Whether the surface takes part.
        enabled, set_enabled, with_enabled: bool;
        /// Whether contacts raise `CollisionEnter` and `CollisionExit`.
        report_contacts, set_report_contacts, with_report_contacts: bool;
    }
}
