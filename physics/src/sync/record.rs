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
    pub const BODY: Self = Self { body: true, collider: true, surface: false };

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
        let [ours, theirs] =
            [self.rotation, transform.rotation].map(|it| Quad(D::rotation_numbers(it)));
        differences(ours, theirs) | vector_differences(self.position, transform.position)
    }

    /// The same for `velocity`.
    #[inline(always)]
    pub fn velocity_differences(&self, velocity: &Velocity<D>) -> u64 {
        vector_differences(self.velocity.linear, velocity.linear)
            | vector_differences(self.velocity.angular, velocity.angular)
    }

    pub fn entity(&self, id: u32) -> Option<Entity> {
        NonZeroU32::new(self.generation).map(|generation| entity(id, generation))
    }

    #[inline(always)]
    pub fn is_for(&self, entity: Entity) -> bool {
        self.generation == generation(entity)
    }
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
