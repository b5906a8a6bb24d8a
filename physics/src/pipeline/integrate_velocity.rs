//! The last system of a pass.

use scree_scheduler::{Local, Res, ResMut, system};

use super::params::Store;
use super::{LateStepGroup, PhysicsReady};
use crate::bodies::Fault;
use crate::contacts::{ContactFilter, Contacts, Scene};
use crate::gameplay::{PhysicsTime, Stage, Tally};
use crate::shapes::Dim;
use crate::solver::{Integrator, Islands, Joints};

/// Islands are sought once in this many passes, while some body is ready to sleep.
const PASSES_BETWEEN_ISLANDS: u64 = 8;

/// Sweeps fast bodies, applies each change of pose, lets islands fall asleep, and leaves the map
/// covering the final poses.
#[system(name = "IntegrateVelocity", group = LateStepGroup, requires = PhysicsReady)]
pub fn integrate_velocity<D: Dim>(
    mut store: Store<D>,
    (mut contacts, filter): (ResMut<Contacts<D>>, Res<ContactFilter<D>>),
    (mut islands, joints): (ResMut<Islands>, Res<Joints<D>>),
    mut integrator: Local<Integrator>,
    time: Res<PhysicsTime>,
    mut tally: ResMut<Tally>,
) {
    tally.time(Stage::Integrate, || {
        let Store { geometry, motion, roster, map, tuning, pool } = &mut store;
        contacts.sweep(&Scene { geometry, map, tuning, filter: &filter }, motion, *pool);
        integrator.integrate(geometry, motion, tuning, *pool);

        for body in integrator.out_of_bounds().map(|body| body as usize) {
            let fault = Fault::beyond_the_limit(geometry.centre(body), tuning.limit);
            motion.faults.get_mut().push((geometry.entities[body], fault));
        }
        if integrator.any_drowsy() && time.passes().is_multiple_of(PASSES_BETWEEN_ISLANDS) {
            islands.fall_asleep(geometry, motion, &mut contacts, &joints, &mut roster.displaced);
        }
        map.drift = integrator.drift();
        roster.displaced.extend(integrator.strays());
        store.refile();
    });
}
