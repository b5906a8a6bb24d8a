//! The systems that check and move characters.

use hecs::Entity;
use scree_scheduler::{Local, Query, Res, ResMut, SystemBundle, system};

use super::friction::friction;
use super::gravity::gravity;
use super::params::Store;
use super::tick::begin_tick;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{Fault, Fields, Flags};
use crate::components::{Character, RigidBody};
use crate::contacts::{ContactFilter, Scene};
use crate::gameplay::character::{CharacterDigest, Controller};
use crate::gameplay::events::Register;
use crate::gameplay::{Stage, Tally};
use crate::math::Coordinates;
use crate::shapes::Dim;

pub fn bundle<D: Dim>() -> impl SystemBundle {
    (check_characters::<D>, move_characters::<D>)
}

/// Has characters with a bad value set aside and mended ones rejoin, and takes a written
/// `Transform`, which import made a target, as a teleport.
#[system(name = "CheckCharacters", just_before = begin_tick::<D>, requires = PhysicsReady)]
pub fn check_characters<D: Dim>(
    mut characters: Query<(Entity, &mut Character<D>, Option<&mut RigidBody>)>,
    mut store: Store<D>,
) {
    let Store { geometry, motion, roster, tuning, .. } = &mut store;
    for (entity, character, rigid_body) in characters.iter_mut() {
        let checked = character.check(tuning);
        if checked.is_ok() && std::mem::take(&mut character.faulty) {
            rigid_body.into_iter().for_each(|body| body.stamp.mark_edited());
        }
        let Some(body) = geometry.index_of(entity) else { continue };
        if let Err(fault) = checked {
            // The game cannot take back a displacement, so a bad one must not outlast its report.
            (character.faulty, character.nudge) = (true, D::Vector::ZERO);
            motion.faults.get_mut().push((entity, fault));
        } else if !geometry.flags[body].has(Flags::KINEMATIC) {
            let fault = Fault::new("RigidBody.kind", "must be kinematic on a Character");
            motion.faults.get_mut().push((entity, fault));
        } else if motion.targeted.contains(body) {
            let origin = geometry.origin_at(body, motion.targets[body]);
            roster.teleport(geometry, motion, body, origin);
        }
    }
}

/// Gives each character the velocity that takes it where it can go in this pass.
#[system(name = "MoveCharacters", group = InternalStepGroup, after = gravity::<D>, before = friction::<D>, requires = PhysicsReady)]
pub fn move_characters<D: Dim>(
    mut characters: Query<(Entity, &mut Character<D>)>,
    mut store: Store<D>,
    (fields, filter): (Res<Fields<D>>, Res<ContactFilter<D>>),
    (mut register, mut digest): (ResMut<Register<D>>, ResMut<CharacterDigest>),
    mut controller: Local<Controller<D>>,
    mut tally: ResMut<Tally>,
) {
    register.clear_blocks();
    *digest = CharacterDigest::default();
    if characters.is_empty() {
        return;
    }
    tally.time(Stage::Characters, || {
        store.refile();
        let Store { geometry, motion, map, tuning, pool, .. } = &mut store;
        let scene = Scene { geometry, map, tuning, filter: &filter };
        *digest = controller.run(&mut characters, (scene, motion, &fields), &mut register, *pool);
    });
}
