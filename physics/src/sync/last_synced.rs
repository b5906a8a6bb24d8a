//! What each entity's components held at the last sync.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;
use std::sync::Arc;

use hecs::{Archetype, Entity, Or};

use super::SetAside;
use super::scan::Findings;
use crate::bodies::{BadValue, BodyDef, BodyProperties, ColliderDef};
use crate::components::{Collider, RigidBody, Stamp, Surface, Transform, Velocity};
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;

/// How many profiles are kept at hand for the next bodies to share.
const RECENT_PROFILES: usize = 8;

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

/// hecs shows a generation only through an entity's bits. This and [`generation`] alone know their
/// layout, and the build fails if it changes.
#[inline(always)]
pub const fn entity(id: u32, generation: NonZeroU32) -> Entity {
    Entity::from_bits((generation.get() as u64) << 32 | id as u64).expect("no generation is zero")
}

const _: () = {
    let sample = entity(0x1234_5678, NonZeroU32::MAX);
    assert!(sample.id() == 0x1234_5678 && generation(sample) == u32::MAX);
};

#[inline(always)]
pub const fn generation(entity: Entity) -> u32 {
    (entity.to_bits().get() >> 32) as u32
}

/// The entities that physics knows of.
#[derive(Debug)]
pub struct LastSynced<D: Dim> {
    /// By `Entity::id`.
    pub records: Vec<SyncRecord<D>>,
    /// How many records are in use.
    pub known: usize,
    /// The entities that wait for room, longest first, among some that no longer do.
    pub queue: VecDeque<Entity>,
    pub waiting: usize,
    pub(super) warned_of_waiting: bool,
    /// The events that the next system with a writer for them is to send.
    pub set_aside: Vec<SetAside>,
    pub(super) findings: Vec<Findings>,
    pub(super) changed: Vec<Entity>,
    pub(super) present: Vec<bool>,
    /// The entities whose bodies this import has taken out, if any fault is pending.
    pub(super) withdrawn: Vec<Entity>,
    last_ticket: u32,
    properties: VecDeque<Arc<BodyProperties<D>>>,
    shapeless: Arc<ColliderDef<D>>,
}

impl<D: Dim> Default for LastSynced<D> {
    fn default() -> Self {
        Self {
            records: Vec::new(),
            known: 0,
            queue: VecDeque::new(),
            waiting: 0,
            warned_of_waiting: false,
            set_aside: Vec::new(),
            findings: Vec::new(),
            changed: Vec::new(),
            present: Vec::new(),
            withdrawn: Vec::new(),
            // A start of its own, so that a component moved from another world is not taken for
            // one of this. Tickets never reach the simulation.
            last_ticket: RandomState::new().hash_one(0) as u32,
            properties: VecDeque::new(),
            shapeless: Arc::new(ColliderDef::new([])),
        }
    }
}

impl<D: Dim> LastSynced<D> {
    /// How many bodies wait for room.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn new_ticket(&mut self) -> u32 {
        self.last_ticket = Stamp::next_ticket(self.last_ticket);
        self.last_ticket
    }

    /// The record at an entity's id, which may be unused or another entity's.
    pub(super) fn record(&mut self, entity: Entity) -> &mut SyncRecord<D> {
        let id = entity.id() as usize;
        if self.records.len() <= id {
            self.records.resize(id + 1, SyncRecord::UNUSED);
        }
        &mut self.records[id]
    }

    pub(super) fn set_status(&mut self, entity: Entity, status: SyncStatus) {
        let old = std::mem::replace(&mut self.record(entity).status, status);
        for (count, counts) in [
            (&mut self.known, (|status| status != SyncStatus::Unused) as fn(SyncStatus) -> bool),
            (&mut self.waiting, |status| status == SyncStatus::Waiting),
        ] {
            *count = *count + usize::from(counts(status)) - usize::from(counts(old));
        }
    }

    /// The profile of a body so described, shared with a recent one if they are alike.
    pub(super) fn properties(
        &mut self,
        body_def: BodyDef,
        collider_def: Option<&Arc<ColliderDef<D>>>,
    ) -> Result<Arc<BodyProperties<D>>, BadValue> {
        let collider_def = collider_def.unwrap_or(&self.shapeless);
        if let Some(properties) =
            self.properties.iter().find(|properties| properties.describes(&body_def, collider_def))
        {
            return Ok(properties.clone());
        }
        let properties = Arc::new(BodyProperties::new(body_def, collider_def.clone())?);
        self.properties.truncate(RECENT_PROFILES - 1);
        self.properties.push_front(properties.clone());
        Ok(properties)
    }
}
