//! What one entity's components held at the last sync.

use std::num::NonZeroU32;

use hecs::{Archetype, Entity, Or};

use super::generation::{entity, generation};
use crate::components::{Collider, RigidBody, Surface, Transform, Velocity};
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;

/// The query that any entity with a physics component satisfies.
pub type Physical<'a, D> = Or<&'a RigidBody, Or<&'a Collider<D>, &'a Surface<D>>>;

/// Which of the stamped components an entity has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ComponentMask {
    pub body: bool,
    pub collider: bool,
    pub surface: bool,
}

impl ComponentMask {
    pub fn of<D: Dim>(archetype: &Archetype) -> Self {
        Self {
            body: archetype.has::<RigidBody>(),
            collider: archetype.has::<Collider<D>>(),
            surface: archetype.has::<Surface<D>>(),
        }
    }

    pub fn is_physical(self) -> bool {
        self != Self::default()
    }
}

/// Whether an entity is simulated, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncStatus {
    /// No entity has this record.
    Unused,
    Simulated,
    /// Until there is room.
    Waiting,
    /// Disabled or set aside, until one of its components is written.
    Idle,
}

/// One entity as it was last synced. In 3D, one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SyncRecord<D: Dim> {
    /// The two halves of the `Transform`, which is padded.
    pub rotation: D::Rotation,
    pub position: D::Vector,
    pub velocity: Velocity<D>,
    /// What its components are stamped with. Odd, which no stamp is current for, if unused.
    pub ticket: u32,
    /// The half of the `Entity` that the record's index does not give.
    pub generation: u32,
    pub components: ComponentMask,
    pub status: SyncStatus,
}

impl<D: Dim> SyncRecord<D> {
    pub const UNUSED: Self = Self {
        position: D::Vector::ZERO,
        rotation: D::NO_ROTATION,
        velocity: Velocity::ZERO,
        ticket: u32::MAX,
        generation: 0,
        components: ComponentMask { body: false, collider: false, surface: false },
        status: SyncStatus::Unused,
    };

    #[inline(always)]
    pub fn transform(&self) -> Transform<D> {
        Transform { position: self.position, rotation: self.rotation }
    }

    /// Zero if `transform` has the bits that were last synced.
    #[inline(always)]
    pub fn pose_differences(&self, transform: &Transform<D>) -> u64 {
        rotation_differences::<D>(self.rotation, transform.rotation)
            | vector_differences(self.position, transform.position)
    }

    /// The same for `velocity`.
    #[inline(always)]
    pub fn velocity_differences(&self, velocity: &Velocity<D>) -> u64 {
        vector_differences(self.velocity.linear, velocity.linear)
            | vector_differences(self.velocity.angular, velocity.angular)
    }

    /// Writes `new` to the record and to `transform`, but for the coordinates in which they differ.
    #[inline(always)]
    pub fn export_pose(&mut self, new: Transform<D>, transform: &mut Transform<D>) {
        if self.pose_differences(transform) == 0 {
            (*transform, self.position, self.rotation) = (new, new.position, new.rotation);
            return;
        }
        merge(new.position, &mut self.position, &mut transform.position);
        if rotation_differences::<D>(self.rotation, transform.rotation) == 0 {
            (self.rotation, transform.rotation) = (new.rotation, new.rotation);
        }
    }

    /// The same for `velocity`, which only a body has to be given.
    #[inline(always)]
    pub fn export_velocity(&mut self, new: Velocity<D>, velocity: &mut Velocity<D>) {
        if !self.components.body {
            return;
        }
        if self.velocity_differences(velocity) == 0 {
            (*velocity, self.velocity) = (new, new);
            return;
        }
        merge(new.linear, &mut self.velocity.linear, &mut velocity.linear);
        merge(new.angular, &mut self.velocity.angular, &mut velocity.angular);
    }

    pub fn entity(&self, id: u32) -> Option<Entity> {
        NonZeroU32::new(self.generation).map(|generation| entity(id, generation))
    }

    #[inline(always)]
    pub fn is_for(&self, entity: Entity) -> bool {
        self.generation == generation(entity)
    }
}

/// Writes `new` to `synced` and to `component` along each axis on which the two agree.
#[cold]
fn merge<C: Coordinates>(new: C, synced: &mut C, component: &mut C) {
    let (old, written) = (*synced, *component);
    let agree = |axis| old.axis(axis).to_bits() == written.axis(axis).to_bits();
    let over = |kept: C| C::from_fn(|axis| if agree(axis) { new } else { kept }.axis(axis));
    (*synced, *component) = (over(old), over(written));
}

#[inline(always)]
fn rotation_differences<D: Dim>(a: D::Rotation, b: D::Rotation) -> u64 {
    differences(Quad(D::rotation_numbers(a)), Quad(D::rotation_numbers(b)))
}

#[inline(always)]
fn vector_differences<C: Coordinates>(a: C, b: C) -> u64 {
    differences(Quad::new(a), Quad::new(b))
}

/// The bits that differ, two numbers at a time: whole words compile to far less than comparisons.
#[inline(always)]
fn differences(Quad(a): Quad, Quad(b): Quad) -> u64 {
    let word = |low: f32, high: f32| u64::from(high.to_bits()) << 32 | u64::from(low.to_bits());
    (word(a[0], a[1]) ^ word(b[0], b[1])) | (word(a[2], a[3]) ^ word(b[2], b[3]))
}
