//! The component that makes an entity move.

use super::Stamp;
use super::property::properties;
use crate::bodies::{BodyDef, BodyKind, Locks};

/// Makes an entity a body. Give it a `Collider` too, or it touches nothing.
///
/// An entity with a `Collider` alone is static. Import adds a `Transform` and a `Velocity` to a
/// body that lacks them.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// let barrel = RigidBody::dynamic().with_mass(40.0).with_angular_damping(0.5);
/// assert_eq!(barrel.kind(), BodyKind::Dynamic);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RigidBody {
    pub(crate) stamp: Stamp,
    pub(crate) body_def: BodyDef,
}

impl RigidBody {
    /// A body of the given kind.
    pub fn new(kind: BodyKind) -> Self {
        Self { stamp: Stamp::default(), body_def: BodyDef::new(kind) }
    }

    /// A body that gravity, forces and contacts move.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A body that the game moves, by writing its `Velocity` or, as a target, its `Transform`.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    fn body_def(&self) -> &BodyDef {
        &self.body_def
    }

    fn edit(&mut self, edit: impl Fn(&mut BodyDef)) {
        edit(&mut self.body_def);
        self.stamp.mark_edited();
    }

    properties! { body_def, edit;
        /// What moves the body.
        kind, set_kind, with_kind: BodyKind;
        /// Whether the body is simulated. A disabled one neither moves nor is touched or seen.
        enabled, set_enabled, with_enabled: bool;
        /// How fast the velocity decays, per second, on top of `world.air_friction`.
        linear_damping, set_linear_damping, with_linear_damping: f32;
        /// How fast the spin decays, per second, on top of `world.air_angular_friction`.
        angular_damping, set_angular_damping, with_angular_damping: f32;
        /// What gravity is multiplied by; 1 by default.
        gravity_scale, set_gravity_scale, with_gravity_scale: f32;
        /// The axes along or about which the body cannot move.
        locks, set_locks, with_locks: Locks;
        /// From 0 (hard, the default) to 1: how far other dynamic bodies may squeeze into this
        /// one. A pair uses the larger. Static and kinematic bodies are always hard.
        softness, set_softness, with_softness: f32;
        /// Whether the body passes through nothing even in a capped tier of detail, or in a heap.
        /// Elsewhere no body does.
        bullet, set_bullet, with_bullet: bool;
        /// Whether the body drops through one-way platforms. It stays set until cleared.
        ignore_one_way, set_ignore_one_way, with_ignore_one_way: bool;
        /// Whether the body may fall asleep; true by default.
        can_sleep, set_can_sleep, with_can_sleep: bool;
        /// Whether the body is asleep when it joins the simulation, unless it has a velocity or a
        /// force by then. It wakes as any sleeper does, with those that it touches.
        start_asleep, set_start_asleep, with_start_asleep: bool;
    }

    properties! { optional body_def, edit;
        /// The mass in kilograms, or `None` (the default) to take it from the collider's density.
        /// The inertia follows it either way.
        mass, set_mass, with_mass: Option<f32>;
        /// The level-of-detail tier that the body keeps wherever the cameras are, counted from 0.
        pinned_tier, set_pinned_tier, with_pinned_tier: Option<u8>;
    }
}
