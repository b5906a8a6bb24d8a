//! No handle makes a query read out of bounds. `.ci/run` also runs these under valgrind.

use fastrand::Rng;
use scree_scheduler::prelude::*;

struct Name(u32);

/// It needs no component, and so matches the archetype under which `hecs` files free ids.
type Anything<'a> = (Entity, Option<&'a Name>);

/// Asks a query for `entity` in every way, and checks each answer against `expected`.
fn check(query: &mut Query<Anything>, entity: Entity, expected: Option<Option<u32>>) {
    let seen = |item: Option<Anything>| item.map(|(found, name)| (found, name.map(|it| it.0)));
    let expected = expected.map(|name| (entity, name));
    assert_eq!(seen(query.get(entity)), expected);
    assert_eq!(seen(query.view().get(entity)), expected);
    assert_eq!(seen(query.get_mut(entity)), expected);
    assert_eq!(query.get_disjoint_mut([entity, Entity::DANGLING]).map(seen), [expected, None]);
    assert_eq!(query.contains(entity), expected.is_some());
    assert_eq!(query.view().contains(entity), expected.is_some());
}

#[test]
fn an_entity_that_is_only_reserved_matches_nothing() {
    #[system]
    fn spawn_and_look(mut commands: Commands, mut query: Query<Anything>) {
        // The first takes the freed id, and the second a new one.
        for _ in 0..2 {
            check(&mut query, commands.spawn((Name(1),)), None);
        }
    }

    let mut world = World::new();
    let freed = world.spawn((Name(0),));
    world.despawn(freed).unwrap();
    Schedule::builder().add(spawn_and_look).build().unwrap().update(&mut world, 0.0).unwrap();
    assert_eq!(world.len(), 2);
}

#[test]
fn a_handle_from_any_time_finds_just_what_the_world_holds() {
    let mut schedule = Schedule::builder().threads(1).build().unwrap();
    for seed in 0..10 {
        let (mut rng, mut world) = (Rng::with_seed(seed), World::new());
        let mut handles = vec![world.spawn(())];
        for step in 0..60 {
            let old = handles[rng.usize(..handles.len())];
            match rng.u8(0..12) {
                0..2 => handles.push(world.spawn((Name(step),))),
                2 => handles.push(world.spawn(())),
                3..5 => handles.push(world.reserve_entity()),
                5..9 => _ = world.despawn(old),
                // As a restore does, this takes an id back to an earlier generation.
                9..11 => world.spawn_at(old, (Name(step),)),
                _ => world.clear(),
            }
            let live: Vec<_> = (world.query_mut::<Anything>().into_iter())
                .map(|(entity, name)| (entity, name.map(|it| it.0)))
                .collect();
            let asked: Vec<_> = handles.iter().copied().chain(world.freelist()).collect();
            let look = |mut query: Query<Anything>| {
                assert_eq!((query.iter().count(), query.ids().count()), (live.len(), live.len()));
                for &entity in &asked {
                    check(&mut query, entity, live.iter().find(|it| it.0 == entity).map(|it| it.1));
                }
            };
            schedule.run(&mut world, look).unwrap();
        }
    }
}

#[test]
fn workers_look_up_reserved_and_stale_handles_safely() {
    let mut world = World::new();
    let mut handles: Vec<_> = (0..3000).map(|number| world.spawn((Name(number),))).collect();
    handles.iter().step_by(2).for_each(|&entity| world.despawn(entity).unwrap());
    handles.extend(world.reserve_entities(2000));

    let mut schedule = Schedule::builder().threads(2).build().unwrap();
    let look = |mut query: Query<Anything>, pool: Pool| {
        query.par_for_each(|(entity, name)| assert_eq!(entity.id(), name.unwrap().0));
        pool.for_each(handles.iter().enumerate(), |(index, &entity)| {
            assert_eq!(query.get(entity).is_some(), index < 3000 && index % 2 == 1);
        });
    };
    schedule.run(&mut world, look).unwrap();
}

#[test]
#[should_panic = "twice"]
fn one_entity_cannot_be_borrowed_twice() {
    let mut world = World::new();
    let [a, b] = [0, 1].map(|number| world.spawn((Name(number),)));
    let twice = |mut query: Query<&mut Name>| _ = query.get_disjoint_mut([a, b, a]);
    Schedule::builder().build().unwrap().run(&mut world, twice).unwrap();
}
