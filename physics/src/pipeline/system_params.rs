//! The groups of resources that several internal systems take.

use hecs::World;
use scree_scheduler::{Pool, Res, ResMut, SystemParam};

use crate::bodies::{BodySet, BodyViewMut, Geometry, Motion, Quarantine, StepParams};
use crate::contacts::{CollisionContext, ContactFilter};
use crate::map::Map;
use crate::shapes::Dim;
use crate::sync::{LastSynced, Syncing};

/// The bodies and their map, to change in any way.
#[derive(SystemParam)]
pub struct BodyResources<'a, D: Dim> {
    pub geometry: ResMut<'a, Geometry<D>>,
    pub motion: ResMut<'a, Motion<D>>,
    pub body_set: ResMut<'a, BodySet<D>>,
    pub map: ResMut<'a, Map<D>>,
    pub params: ResMut<'a, StepParams>,
    pub pool: Pool<'a>,
}

impl<D: Dim> BodyResources<'_, D> {
    pub fn view(&mut self) -> BodyViewMut<'_, D> {
        BodyViewMut { geometry: &mut self.geometry, motion: &mut self.motion }
    }

    /// Brings the map up to date for queries.
    pub fn update_proxies(&mut self) {
        self.map.update_proxies(
            &mut self.body_set.changes.moved,
            &self.geometry,
            &self.motion,
            &self.params,
            self.pool,
        );
    }
}

/// The physics side of a sync.
#[derive(SystemParam)]
pub struct SyncResources<'a, D: Dim> {
    pub bodies: BodyResources<'a, D>,
    pub last_synced: ResMut<'a, LastSynced<D>>,
    pub quarantine: ResMut<'a, Quarantine>,
}

impl<D: Dim> SyncResources<'_, D> {
    pub fn with<'a>(&'a mut self, world: &'a mut World) -> Syncing<'a, D> {
        let Self { bodies, last_synced, quarantine } = self;
        let BodyResources { geometry, motion, body_set, params, pool, .. } = bodies;
        let bodies = BodyViewMut { geometry, motion };
        Syncing { world, last_synced, bodies, quarantine, body_set, params, pool: *pool }
    }
}

/// What the narrow phase reads.
#[derive(SystemParam)]
pub struct ContextParam<'a, D: Dim> {
    geometry: Res<'a, Geometry<D>>,
    map: Res<'a, Map<D>>,
    params: Res<'a, StepParams>,
    filter: Res<'a, ContactFilter<D>>,
}

impl<D: Dim> ContextParam<'_, D> {
    pub fn context(&self) -> CollisionContext<'_, D> {
        CollisionContext {
            geometry: &self.geometry,
            map: &self.map,
            params: &self.params,
            filter: &self.filter,
        }
    }
}
