//! The components that import reads, as they are stored.

use hecs::Entity;

use super::encoding::{Encode, record, variants};
use super::shared::Shared;
use super::{Corrupt, Entities, require};
use crate::bodies::{BodyDef, BodyKind, ColliderDef, Locks};
use crate::components::{GravitySource, LodCamera, Transform, Velocity};
use crate::math::Pose;
use crate::shapes::Dim;
use crate::sync::{ComponentMask, SyncStatus};

/// How many of the last `BodyDef`s are searched for one that is the same.
const RECENT_BODY_DEFS: usize = 8;

/// One simulated entity. The numbers are places in the tables of [`StoredComponents`].
#[derive(Clone, Copy, Debug)]
pub struct Row<D: Dim> {
    pub transform: Option<Transform<D>>,
    pub velocity: Option<Velocity<D>>,
    pub body: Option<u32>,
    pub collider: Option<u32>,
    pub surface: Option<u32>,
    pub standing: SyncStatus,
}

/// The values are as the game left them, good or bad: an entity that is set aside stays so.
#[derive(Clone, Debug, Default)]
pub struct StoredComponents<D: Dim> {
    pub body_def: Vec<BodyDef>,
    pub forms: Shared<ColliderDef<D>>,
    /// One for each simulated entity.
    pub rows: Vec<Row<D>>,
    /// The entities that wait for room, longest first, among some that no longer do.
    pub queue: Vec<Entity>,
}

impl<D: Dim> Row<D> {
    /// The definition of its collider or surface.
    pub fn collider_def(&self) -> Option<u32> {
        self.collider.or(self.surface)
    }

    pub fn makeup(&self) -> ComponentMask {
        let [body, collider, surface] =
            [self.body, self.collider, self.surface].map(|place| place.is_some());
        ComponentMask { body, collider, surface }
    }
}

impl<D: Dim> StoredComponents<D> {
    /// Where `body_def` is in its table, once it has been added if it is not among the last.
    pub fn place(&mut self, body_def: BodyDef) -> u32 {
        let mut recent = self.body_def.iter().enumerate().rev().take(RECENT_BODY_DEFS);
        let found = recent.find(|(_, known)| **known == body_def).map(|(place, _)| place);
        found.unwrap_or_else(|| {
            self.body_def.push(body_def);
            self.body_def.len() - 1
        }) as u32
    }

    pub fn check(&self, entities: &Entities) -> Result<(), Corrupt> {
        require(
            self.rows.len() == entities.members().len(),
            "there is not one row for each entity",
        )?;
        let forms = &self.forms.values;
        require(
            forms.iter().all(|collider_def| !collider_def.parts.is_empty()),
            "a collider has no part",
        )?;
        let is_form = |place: Option<u32>, boundary: bool| {
            place.is_none_or(|at| forms.get(at as usize).is_some_and(|it| it.boundary == boundary))
        };
        let mut queued = vec![false; entities.id_count()];
        for &entity in &self.queue {
            require((entity.id() as usize) < queued.len(), "an unknown entity waits for room")?;
            queued[entity.id() as usize] |= entities.has(entity);
        }
        for (entity, row) in entities.members().iter().zip(&self.rows) {
            let described = row.body.is_none_or(|place| (place as usize) < self.body_def.len())
                && is_form(row.collider, false)
                && is_form(row.surface, true);
            require(described, "an entity has a body or collider that is not listed")?;
            let physical = row.makeup().is_physical();
            let imported = physical == (row.standing != SyncStatus::Unused)
                && (!physical || row.transform.is_some())
                && (row.body.is_none() || row.velocity.is_some());
            require(imported, "an entity lacks what import would have given it")?;
            let waits = row.standing == SyncStatus::Waiting;
            require(!waits || queued[entity.id() as usize], "an entity waits outside the queue")?;
        }
        Ok(())
    }
}

record!(StoredComponents<D: Dim> { body_def, forms, rows, queue });
record!(Row<D: Dim> { transform, velocity, body, collider, surface, standing });
variants!(SyncStatus { 0 => Unused, 1 => Simulated, 2 => Waiting, 3 => Idle });
record!(BodyDef {
    kind,
    enabled,
    bullet,
    ignore_one_way,
    can_sleep,
    start_asleep,
    locks,
    pinned_tier,
    mass,
    linear_damping,
    angular_damping,
    gravity_scale,
    softness,
});
variants!(BodyKind { 0 => Dynamic, 1 => Kinematic, 2 => Static });
record!(Locks { 0 });
record!(Velocity<D: Dim> { linear, angular });
record!(GravitySource { radius, surface_gravity });
record!(LodCamera<D: Dim> { position, forward, orthographic_radius });

impl<D: Dim> Encode for Transform<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.pose().encode(out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        Pose::decode(input).map(Self::of)
    }
}
