//! The systems that check and move characters.

use hecs::{Entity, World};
use scree_scheduler::{Local, Query, Res, ResMut, SystemBundle, system};

use super::friction::friction;
use super::gravity::gravity;
use super::system_params::{BodyResources, SyncResources};
use super::tick::begin_tick;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::ForceFields;
use crate::characters::{CharacterDigest, Controller, Masses};
use crate::components::Character;
use crate::contacts::{CollisionContext, ContactFilter};
use crate::events::ActivePairs;
use crate::gameplay::{BodyPoses, FrameStats, Stage};
use crate::shapes::Dim;

pub fn bundle<D: Dim>() -> impl SystemBundle {
    let check = check_characters::<D>().acts_on::<Query<&Character<D>>>();
    (check, move_characters::<D>().acts_on::<Query<&mut Character<D>>>())
}

/// Brings in what the game has done to its characters. As the first system of a tick's physics, it
/// also asks for the poses and velocities that the game has written since the import.
#[system(name = "CheckCharacters", just_before = begin_tick::<D>, requires = PhysicsReady)]
pub fn check_characters<D: Dim>(world: &mut World, mut sync: SyncResources<D>, _: Res<BodyPoses>) {
    let mut sync = sync.with(world);
    sync.check_characters();
    sync.teleport_characters();
}

/// Gives each character the velocity that takes it where it can go in this pass.
#[system(name = "MoveCharacters", group = InternalStepGroup, after = gravity::<D>, before = friction::<D>, requires = PhysicsReady)]
pub fn move_characters<D: Dim>(
    mut characters: Query<(Entity, &mut Character<D>)>,
    mut bodies: BodyResources<D>,
    fields: Res<ForceFields<D>>,
    filter: Res<ContactFilter<D>>,
    mut active_pairs: ResMut<ActivePairs<D>>,
    (mut digest, mut masses): (ResMut<CharacterDigest>, ResMut<Masses<D>>),
    mut controller: Local<Controller<D>>,
    mut frame_stats: ResMut<FrameStats>,
) {
    active_pairs.clear_blocks();
    *digest = CharacterDigest::default();
    if characters.is_empty() {
        return;
    }
    frame_stats.time(Stage::Characters, || {
        bodies.update_proxies();
        let BodyResources { geometry, motion, map, params, pool, .. } = &mut bodies;
        let context = CollisionContext { geometry, map, params, filter: &filter };
        *digest = controller.run(
            &mut characters,
            context,
            (&mut **motion, &*fields),
            (&mut *active_pairs, &mut *masses),
            *pool,
        );
    });
}
