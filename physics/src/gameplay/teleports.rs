//! Moving a body without passing through what lies between.

use hecs::Entity;
use scree_scheduler::{Res, ResMut, SystemParam};

use super::copies::BodyPoses;
use crate::bodies::{BodySet, BodyViewMut, Geometry, Motion, Quarantine, StepParams};
use crate::components::Transform;
use crate::map::Map;
use crate::math::Pose;
use crate::shapes::Dim;

/// Puts bodies of any kind somewhere else, at once. A system parameter.
///
/// This is the one way to teleport a kinematic body, for which a written `Transform` is a target,
/// and to move any body in the middle of a pass. It writes what queries read, so a system cannot
/// take both.
#[derive(SystemParam)]
pub struct Teleports<'a, D: Dim> {
    geometry: ResMut<'a, Geometry<D>>,
    motion: ResMut<'a, Motion<D>>,
    body_set: ResMut<'a, BodySet<D>>,
    map: ResMut<'a, Map<D>>,
    quarantine: Res<'a, Quarantine>,
    params: Res<'a, StepParams>,
    _copy: ResMut<'a, BodyPoses>,
}

impl<D: Dim> Teleports<'_, D> {
    /// Puts an entity's body at `transform`, with the velocity that it has. Tells whether the
    /// entity has a body.
    ///
    /// A pose that is not finite, or is beyond the world's limit, sets the body aside.
    pub fn teleport(&mut self, entity: Entity, transform: Transform<D>) -> bool {
        self.teleport_all([(entity, transform)]) == 1
    }

    /// The same for many entities, with one update of the map: hit boxes that follow an animation,
    /// for the queries of this frame. Tells how many have a body.
    pub fn teleport_all(
        &mut self,
        places: impl IntoIterator<Item = (Entity, Transform<D>)>,
    ) -> usize {
        let count = places.into_iter().filter(|&(entity, to)| self.place(entity, to)).count();
        self.map.update_proxies_only(&mut self.body_set.changes.moved, &self.geometry);
        count
    }

    fn place(&mut self, entity: Entity, transform: Transform<D>) -> bool {
        let Some(body) = self.geometry.index_of(entity) else { return false };
        if let Err(bad) = self.params.check_pose(&transform.pose()) {
            self.quarantine.defer(entity, bad.caused_by("teleport"));
            return true;
        }
        let origin =
            Pose { position: transform.position, rotation: D::normalize(transform.rotation) };
        let mut bodies = BodyViewMut { geometry: &mut self.geometry, motion: &mut self.motion };
        self.body_set.teleport(&mut bodies, body, origin);
        self.motion.clear_delta_pose(body);
        true
    }
}
