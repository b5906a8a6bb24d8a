//! The last system of a pass.

use scree_scheduler::{Local, Res, ResMut, system};

use super::system_params::BodyResources;
use super::{LateStepGroup, PhysicsReady};
use crate::bodies::{BadValue, Quarantine};
use crate::ccd::{Guard, LevelMoves, sweep};
use crate::contacts::{CollisionContext, ContactFilter, Contacts};
use crate::gameplay::{FrameStats, PhysicsTime, Stage};
use crate::integrate::Integrator;
use crate::long_steps::end_waiting;
use crate::shapes::Dim;
use crate::sleep::{Islands, park, thaw_stirred, unpark_written};
use crate::solver::{Joints, Suspects};

/// Islands are sought once in this many passes, while some body is ready to sleep.
const PASSES_BETWEEN_ISLANDS: u64 = 8;

/// Sweeps fast bodies, applies each change of pose, lets islands fall asleep, and leaves the map
/// covering the final poses.
#[system(name = "IntegrateVelocity", group = LateStepGroup, requires = PhysicsReady)]
pub fn integrate_velocity<D: Dim>(
    mut bodies: BodyResources<D>,
    mut contacts: ResMut<Contacts<D>>,
    filter: Res<ContactFilter<D>>,
    mut islands: ResMut<Islands>,
    joints: Res<Joints<D>>,
    (mut guard, mut level_moves): (Local<Guard<D>>, Local<LevelMoves<D>>),
    mut suspects: ResMut<Suspects>,
    mut integrator: Local<Integrator>,
    quarantine: Res<Quarantine>,
    time: Res<PhysicsTime>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Integrate, || {
        let BodyResources { geometry, motion, body_set, map, params, pool } = &mut bodies;
        unpark_written(geometry, motion, &mut body_set.changes.moved);
        let context = &CollisionContext { geometry, map, params, filter: &filter };
        guard.run(context, &contacts, &joints, motion, &mut suspects, *pool);
        sweep(context, &contacts, motion, &mut suspects, &mut level_moves, *pool);
        integrator.integrate(geometry, motion, &mut islands.samples, params, *pool);

        for body in integrator.out_of_bounds().map(|body| body as usize) {
            let bad = BadValue::beyond_the_limit(geometry.centre(body), params.limit);
            quarantine.defer(geometry.entities[body], bad);
        }
        park(integrator.idle(), geometry, &mut body_set.changes.moved);
        if integrator.any_drowsy() && time.passes().is_multiple_of(PASSES_BETWEEN_ISLANDS) {
            islands.fall_asleep(
                geometry,
                motion,
                &mut contacts,
                &joints,
                (&map.lod, params),
                &mut body_set.changes.moved,
            );
        }
        thaw_stirred(geometry, motion, &contacts, params, time.passes());
        end_waiting(geometry);
        map.drift = integrator.drift();
        body_set.changes.moved.extend(integrator.escaped());
        bodies.update_proxies();
    });
}
