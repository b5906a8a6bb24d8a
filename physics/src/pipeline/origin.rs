//! Moving the origin, for worlds that are wider than `f32` is precise.

use hecs::World;
use scree_scheduler::{ResMut, SystemParam};

use super::Import;
use crate::bodies::Flags;
use crate::components::{Character, Joint, LodCamera, RenderTransform, Transform};
use crate::events::ActivePairs;
use crate::math::Coordinates;
use crate::shapes::Dim;
use crate::solver::Anchors;
use crate::vehicles::Vehicle;

/// Moves the origin of the world. A parameter of a system that also takes `&mut World`.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// # struct Player(Entity);
/// #[system(group = FixedStep, before = PhysicsStepGroup)]
/// fn recentre(world: &mut World, player: Res<Player>, mut origin: Origin) {
///     let Ok(position) = world.get::<&Transform>(player.0).map(|at| at.position) else { return };
///     if position.length() > 2048.0 {
///         origin.shift_origin(world, (position / 1024.0).round() * 1024.0).unwrap();
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Origin<'a, D: Dim> {
    import: Import<'a, D>,
    pairs: ResMut<'a, ActivePairs<D>>,
}

/// The new origin is not finite, or a body would be beyond the world's limit from it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the origin cannot be shifted: {0}")]
pub struct OriginError(String);

impl<D: Dim> Origin<'_, D> {
    /// Makes the point `to` the origin, by taking it from every position: those of bodies, and each
    /// `Transform`, `RenderTransform` and `LodCamera` in the world. Nothing wakes, and no event is
    /// raised.
    ///
    /// Call it between passes. Peers stay in step if each calls it at the same tick.
    ///
    /// # Errors
    /// If a body would then be beyond the world's limit. Nothing has moved then.
    pub fn shift_origin(&mut self, world: &mut World, to: D::Vector) -> Result<(), OriginError> {
        if !to.is_finite() {
            return Err(OriginError(format!("{to:?} is not finite")));
        }
        // What the game has written so far is in the old frame.
        self.import.run(world);
        let Import { sync, fields, .. } = &mut self.import;
        let bodies = &mut sync.bodies;
        for body in bodies.geometry.bodies() {
            bodies.params.check_pose(&bodies.geometry.origin(body).shifted(-to)).map_err(
                |bad| {
                    OriginError(format!(
                        "for {:?}, {} {}",
                        bodies.geometry.entities[body], bad.field, bad.problem
                    ))
                },
            )?;
        }

        let (geometry, motion, changes) =
            (&mut *bodies.geometry, &mut *bodies.motion, &mut bodies.body_set.changes);
        for body in 0..geometry.len() {
            if !geometry.flags[body].is_vacant() {
                geometry.set_pose(body, geometry.pose(body).shifted(-to));
                changes.moved.push(body as u32);
            }
            // Its `Transform` rounds otherwise than its centre, and must not depend on when it was
            // last exported. Export also keeps a copy of each long step.
            if geometry.flags[body].has(Flags::OFF_CENTRE) || geometry.long_steps.is_active(body) {
                motion.unexported.set(body, true);
            }
        }
        geometry
            .previous
            .iter_mut()
            .chain(motion.targets.iter_mut())
            .for_each(|pose| pose.position -= to);
        changes.waters = true;
        for region in &mut changes.wake_regions {
            (region.low, region.high) = (region.low - to, region.high - to);
        }
        let fields = &mut **fields;
        fields
            .imported
            .iter_mut()
            .chain(&mut fields.sources)
            .for_each(|source| source.position -= to);
        // Each moves with its `Transform`, so that import sees no write.
        sync.last_synced.ledger.iter_mut().for_each(|record| record.position -= to);
        bodies.map.lod.views.iter_mut().for_each(|view| view.position -= to);
        self.pairs.shift(to);
        shift_components::<D>(world, to);
        bodies.update_proxies();
        Ok(())
    }
}

fn shift_components<D: Dim>(world: &mut World, to: D::Vector) {
    world.query_mut::<&mut Transform<D>>().into_iter().for_each(|at| at.position -= to);
    world.query_mut::<&mut RenderTransform<D>>().into_iter().for_each(|at| at.0.position -= to);
    world.query_mut::<&mut LodCamera<D>>().into_iter().for_each(|camera| camera.position -= to);
    for ground in world.query_mut::<&mut Character<D>>().into_iter().flat_map(|it| &mut it.ground) {
        ground.point -= to;
    }
    // Only a joint that has yet to join has anchors in the world.
    for joint in world.query_mut::<&mut Joint<D>>() {
        if let Anchors::World(points) = joint.def.anchors {
            joint.def_mut().anchors = Anchors::World(points.map(|point| point - to));
        }
    }
    world.query_mut::<&mut Vehicle<D>>().into_iter().for_each(|vehicle| vehicle.shift_origin(to));
}
