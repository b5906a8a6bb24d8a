//! The groups of resources that several internal systems take.

use hecs::World;
use scree_scheduler::{Pool, Res, ResMut, SystemParam};

use crate::bodies::{Geometry, Motion, Roster, Tuning};
use crate::contacts::{ContactFilter, Scene};
use crate::map::Map;
use crate::shapes::Dim;
use crate::sync::{Ledger, Syncing};

/// The bodies and their map, to change in any way.
#[derive(SystemParam)]
pub struct Store<'a, D: Dim> {
    pub geometry: ResMut<'a, Geometry<D>>,
    pub motion: ResMut<'a, Motion<D>>,
    pub roster: ResMut<'a, Roster<D>>,
    pub map: ResMut<'a, Map<D>>,
    pub tuning: ResMut<'a, Tuning>,
    pub pool: Pool<'a>,
}

impl<D: Dim> Store<'_, D> {
    pub fn syncing<'a>(
        &'a mut self,
        world: &'a mut World,
        ledger: &'a mut Ledger<D>,
    ) -> Syncing<'a, D> {
        let Self { geometry, motion, roster, tuning, pool, .. } = self;
        Syncing { world, ledger, geometry, motion, roster, tuning, pool: *pool }
    }

    /// Brings the map up to date for queries.
    pub fn refile(&mut self) {
        self.map.refile(
            &mut self.roster.displaced,
            &self.geometry,
            &self.motion,
            &self.tuning,
            self.pool,
        );
    }
}

/// What the narrow phase reads.
#[derive(SystemParam)]
pub struct SceneParam<'a, D: Dim> {
    geometry: Res<'a, Geometry<D>>,
    map: Res<'a, Map<D>>,
    tuning: Res<'a, Tuning>,
    filter: Res<'a, ContactFilter<D>>,
}

impl<D: Dim> SceneParam<'_, D> {
    pub fn scene(&self) -> Scene<'_, D> {
        Scene {
            geometry: &self.geometry,
            map: &self.map,
            tuning: &self.tuning,
            filter: &self.filter,
        }
    }
}
