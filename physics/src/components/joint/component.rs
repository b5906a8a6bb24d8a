//! The kinds of joint, and what one tells.

use std::sync::Arc;

use hecs::Entity;

use crate::math::D3;
use crate::shapes::Dim;
use crate::solver::{JointDef, JointKind, JointReaction, Spring};

/// Holds two bodies together. Put it on any entity: one of the two, or one of its own.
///
/// It joins at the start of the next tick, as the bodies then stand. Either may be static or
/// kinematic. It rests while one is disabled, and the component is removed when one is despawned or
/// the joint breaks.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// # let mut world = hecs::World::new();
/// let post = world.spawn((Transform::IDENTITY, RigidBody::new(BodyKind::Static)));
/// let leaf = Collider::cuboid(Vec3::new(1.0, 2.0, 0.1));
/// let door = world.spawn((Transform::at(0.5, 1.0, 0.0), RigidBody::dynamic(), leaf));
///
/// let hinge = Joint::hinge(post, door).at(Vec3::Y).with_axis(Vec3::Y).with_limits(0.0, 1.6);
/// world.insert_one(door, hinge.with_spring(Spring::tuned(0.5, 1.0)))?;
/// # Ok::<(), hecs::NoSuchEntity>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Joint<D: Dim> {
    /// Shared with the solver until it is edited.
    pub(crate) def: Arc<JointDef<D>>,
    pub(crate) reaction: JointReaction<D>,
}

impl<D: Dim> Joint<D> {
    pub(crate) fn new(kind: JointKind, first: Entity, second: Entity) -> Self {
        Self {
            def: Arc::new(JointDef::new(kind, [first, second])),
            reaction: JointReaction::default(),
        }
    }

    pub(crate) fn def_mut(&mut self) -> &mut JointDef<D> {
        Arc::make_mut(&mut self.def)
    }

    /// Welds two bodies.
    pub fn fixed(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Fixed, first, second)
    }

    /// Keeps the anchors as far apart as they stand, or as [`Self::with_rest`] says.
    ///
    /// Limits, a motor or a spring set the distance free, and govern it instead.
    pub fn rod(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Distance, first, second)
    }

    /// Keeps the anchors no further apart than `length`.
    pub fn rope(first: Entity, second: Entity, length: f32) -> Self {
        Self::rod(first, second).with_limits(0.0, length)
    }

    /// Pulls the anchors to the distance at which they stand, or that [`Self::with_rest`] gives.
    pub fn sprung(first: Entity, second: Entity, spring: Spring) -> Self {
        Self::rod(first, second).with_spring(spring)
    }

    /// Lets the second body turn about one axis of the first: z, unless [`Self::with_axis`] says.
    pub fn hinge(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Hinge, first, second)
    }

    /// Lets the second body move along `axis`, which is given in the world and turns with the first.
    pub fn slider(first: Entity, second: Entity, axis: D::Vector) -> Self {
        Self::new(JointKind::Slider, first, second).with_axis(axis)
    }

    /// Lets a `wheel` turn about its axle, and ride up and down on the `suspension`.
    ///
    /// `up` is given in the world and turns with the `chassis`. The axle is z, unless
    /// [`Self::with_axis`] says. Limits, spring and drive act on the travel, and the motor on the spin.
    pub fn wheel(chassis: Entity, wheel: Entity, up: D::Vector, suspension: Spring) -> Self {
        Self::new(JointKind::Wheel, chassis, wheel).with_up(up).with_spring(suspension)
    }

    /// Locks every axis, until [`Self::with_axis_mode`] frees, limits, springs or drives it.
    pub fn general(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::General, first, second)
    }

    /// Which motions the joint leaves free.
    pub fn kind(&self) -> JointKind {
        self.def.kind
    }

    /// The two entities.
    pub fn ends(&self) -> [Entity; 2] {
        self.def.ends
    }

    /// The force on the second body, at its anchor: the mean over the last pass in which it was
    /// awake. The first bears the opposite. Limits, motor and spring are included.
    pub fn force(&self) -> D::Vector {
        self.reaction.force
    }

    /// The torque on the second body, about its anchor, likewise.
    pub fn torque(&self) -> D::Angular {
        self.reaction.torque
    }

    /// What limits, motor and spring act on, as of the last tick: the angle of a hinge, the twist of
    /// a ball or general joint, the travel of a slider or wheel, or the length of a distance joint.
    ///
    /// An angle is within ±π, unless limits or a spring make whole turns count.
    pub fn position(&self) -> f32 {
        self.reaction.position
    }
}

impl Joint<D3> {
    /// Lets the second body turn every way about the anchor.
    ///
    /// Its axis points from the anchor to the second body, unless [`Self::with_axis`] says. Limits
    /// and a motor's speed are about that axis; a spring and a motor's friction act about all three.
    pub fn ball(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Ball, first, second)
    }
}
