//! `hecs` repeats its handles after `World::clear`. Commands for the old level miss the new one.

use scree_scheduler::prelude::*;
use scree_scheduler::{Deferred, Lender};

use crate::support::frame;

type Tag = &'static str;

fn spawn_level(world: &mut World, tag: Tag, count: usize) -> Vec<Entity> {
    world.clear();
    (0..count).map(|_| world.spawn((tag,))).collect()
}

fn tags(world: &mut World) -> Vec<Tag> {
    let mut tags: Vec<_> = world.query_mut::<&Tag>().into_iter().copied().collect();
    tags.sort_unstable();
    assert!(world.iter().all(|entity| entity.len() == 1), "an entity has a stray component");
    tags
}

/// One command of each kind.
fn meddle(commands: &mut Commands, old: &[Entity]) {
    let &[a, b, c, d] = old else { panic!("the level has four entities") };
    commands.despawn(a);
    commands.insert_one(b, "hit");
    commands.remove_one::<Tag>(c);
    commands.spawn(("shell",));
    commands.insert_resource(7u8);
    commands.send_event(d);
}

#[test]
fn commands_queued_before_a_clear_miss_the_new_level_and_keep_their_other_effects() {
    for threads in [1, 3] {
        let mut world = World::new();
        let old = spawn_level(&mut world, "old", 4);
        let queue = move |mut commands: Commands| {
            meddle(&mut commands, &old);
            let doomed = old[3];
            commands.push(move |world, resources| {
                _ = world.despawn(doomed);
                resources.insert(true);
            });
        };
        let late = |level: Query<Entity>, mut commands: Commands| {
            commands.insert_one(level.iter().max().unwrap(), "late");
        };
        let systems = (
            SystemDef::new("queue", queue),
            SystemDef::new("load", |world: &mut World| _ = spawn_level(world, "new", 6))
                .after("queue"),
            SystemDef::new("late", late).after("load"),
            SystemDef::new("bystander", || {}),
        );
        let builder = Schedule::builder().add(systems).threads(threads).always_parallel(true);
        let mut schedule = builder.build().unwrap();
        frame(&mut schedule, &mut world);
        assert_eq!(tags(&mut world), ["late", "new", "new", "new", "new", "new"]);
        assert_eq!((*schedule.resource::<u8>(), *schedule.resource::<bool>()), (7, true));
        assert_eq!(schedule.events::<Entity>().len(), 1);
    }
}

#[test]
fn one_system_may_queue_commands_on_both_sides_of_a_clear() {
    fn reload(world: &mut World, mut deferred: Deferred) {
        let old: Vec<_> = world.query_mut::<Entity>().into_iter().collect();
        meddle(&mut Commands::new(world, &mut deferred), &old);
        let new = spawn_level(world, "new", 5);
        deferred.insert_one(new[4], "late");
    }
    let lent = |mut lender: Lender| {
        lender.call(&|(): (), world: &mut World, queue: Deferred| reload(world, queue), ())
    };

    for system in [Some(SystemDef::new("a", reload)), Some(SystemDef::new("b", lent)), None] {
        let (mut world, between_frames) = (World::new(), system.is_none());
        spawn_level(&mut world, "old", 4);
        let mut schedule = Schedule::builder().add(system).build().unwrap();
        match between_frames {
            true => schedule.run(&mut world, reload).unwrap(),
            false => frame(&mut schedule, &mut world),
        }
        assert_eq!(tags(&mut world), ["late", "new", "new", "new", "new"]);
    }
}

#[test]
fn after_a_command_that_clears_only_what_is_then_spawned_takes_commands() {
    // With six entities, the new level takes the ids that were reserved.
    for count in [3, 6] {
        let mut world = World::new();
        let old = spawn_level(&mut world, "old", 4);
        let reload = |mut commands: Commands| {
            commands.push(move |world, _| _ = spawn_level(world, "new", count));
            meddle(&mut commands, &old);
            let player = commands.spawn(("nameless",));
            commands.insert_one(player, "player");
            player
        };
        let player = Schedule::builder().build().unwrap().run(&mut world, reload).unwrap();
        assert_eq!(tags(&mut world), [vec!["new"; count], vec!["player", "shell"]].concat());
        assert!(count > 3 || *world.get::<&Tag>(player).unwrap() == "player");
    }
}

#[test]
fn despawning_is_not_taken_for_a_clear() {
    for respawned in [0, 4] {
        let mut world = World::new();
        let old = spawn_level(&mut world, "old", 4);
        let kept = old[0];
        let purge = move |world: &mut World| {
            old[1..].iter().for_each(|&entity| world.despawn(entity).unwrap());
            (0..respawned).for_each(|_| _ = world.spawn(("new",)));
        };
        let systems = (
            SystemDef::new("queue", move |mut commands: Commands| commands.insert_one(kept, "hit")),
            SystemDef::new("purge", purge).after("queue"),
        );
        frame(&mut Schedule::builder().add(systems).build().unwrap(), &mut world);
        assert_eq!(tags(&mut world), [vec!["hit"], vec!["new"; respawned]].concat());
    }
}

#[test]
fn watching_for_a_clear_leaves_ids_and_rows_as_they_were() {
    let mut world = World::new();
    let level = spawn_level(&mut world, "old", 5);
    let expected = level.clone();
    let look = move |world: &mut World| {
        assert_eq!(world.len(), 5);
        assert!(world.query_mut::<Entity>().into_iter().all(|it| expected.contains(&it)));
    };
    let systems = (
        SystemDef::new("queue", |mut commands: Commands| commands.send_event(())),
        SystemDef::new("look", look).after("queue"),
    );
    frame(&mut Schedule::builder().add(systems).build().unwrap(), &mut world);
    assert_eq!(world.query_mut::<Entity>().into_iter().collect::<Vec<_>>(), level);
    assert_eq!((tags(&mut world).len(), world.freelist().len()), (5, 0));
}
