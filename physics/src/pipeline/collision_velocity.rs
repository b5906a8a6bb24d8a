//! The solver.

use hecs::Entity;
use scree_scheduler::{Local, Query, Res, ResMut, system};

use super::surface_collision::surface_collision;
use super::system_params::BodyResources;
use super::{InternalStepGroup, PhysicsReady};

use crate::characters::{CharacterDigest, Masses};
use crate::components::Character;
use crate::contacts::{ContactFilter, Contacts};
use crate::gameplay::{FrameStats, PhysicsTime, Stage};
use crate::shapes::Dim;
use crate::solver::{Joints, Simulation, Solver, Suspects};

/// Solves contacts, friction and joints. Leaves each awake body a velocity and a change of pose.
#[system(name = "CollisionVelocity", group = InternalStepGroup, before = surface_collision::<D>, requires = PhysicsReady)]
pub fn collision_velocity<D: Dim>(
    mut bodies: BodyResources<D>,
    (mut contacts, filter): (ResMut<Contacts<D>>, Res<ContactFilter<D>>),
    (mut joints, mut suspects): (ResMut<Joints<D>>, ResMut<Suspects>),
    (mut masses, mut digest): (ResMut<Masses<D>>, ResMut<CharacterDigest>),
    mut characters: Query<(Entity, &mut Character<D>)>,
    mut solver: Local<Solver<D>>,
    time: Res<PhysicsTime>,
    mut frame_stats: ResMut<FrameStats>,
) {
    let BodyResources { geometry, motion, map, params, pool, .. } = &mut bodies;
    let (contacts, joints, filter) = (&mut *contacts, &mut *joints, &*filter);
    let mut simulation = Simulation { geometry, motion, contacts, joints, map, params, filter };
    frame_stats.time(Stage::Solver, || {
        if !masses.is_empty() {
            masses.lend(&mut simulation);
        }
        solver.solve(&mut simulation, &mut suspects, time.passes(), *pool);
        if !masses.is_empty() {
            masses.recall(&mut simulation, &mut characters, &mut suspects, &mut digest);
        }
    });
    let stats = &mut frame_stats.stats;
    [stats.refined_bodies, stats.limited_bodies] = solver.refinement_counts();
}
