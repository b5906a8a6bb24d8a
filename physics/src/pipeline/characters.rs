//! The systems that check and move characters.

use hecs::{Entity, World};
use scree_scheduler::{Local, Query, Res, ResMut, SystemBundle, system};

use super::friction::friction;
use super::gravity::gravity;
use super::params::Store;
use super::tick::begin_tick;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::Fields;
use crate::components::Character;
use crate::contacts::{ContactFilter, Scene};
use crate::gameplay::character::{CharacterDigest, Controller};
use crate::gameplay::events::Register;
use crate::gameplay::{Stage, Tally};
use crate::shapes::Dim;
use crate::sync::{FaultyCharacters, Ledger};

pub fn bundle<D: Dim>() -> impl SystemBundle {
    (check_characters::<D>, move_characters::<D>)
}

/// Brings in what the game has done to its characters.
#[system(name = "CheckCharacters", just_before = begin_tick::<D>, requires = PhysicsReady)]
pub fn check_characters<D: Dim>(
    world: &mut World,
    mut store: Store<D>,
    (mut ledger, mut faulty): (ResMut<Ledger<D>>, ResMut<FaultyCharacters>),
) {
    store.syncing(world, &mut ledger).import_characters(&mut faulty);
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
