//! Deferred changes.

use scree_scheduler::prelude::*;

use crate::support::{Log, frame, logged, next_frame, take_log};

struct Marker;

fn spawner(name: &'static str) -> SystemDef {
    SystemDef::new(name, |mut commands: Commands| _ = commands.spawn((Marker,)))
}

fn counter(name: &'static str) -> SystemDef {
    SystemDef::new(name, move |marked: Query<&Marker>, mut log: ResMut<Log>| {
        log.0.push(format!("{name}={}", marked.len()));
    })
}

#[test]
fn commands_apply_at_the_end_of_each_phase_and_each_tick() {
    let mut schedule = logged((
        spawner("spawn early").group(Initialization),
        counter("early").group(Initialization).last(),
        spawner("spawn in tick").group(FixedStep),
        counter("tick").group(FixedStep).last(),
        counter("late"),
        spawner("spawn last").group(Presentation),
    ));
    let mut world = World::new();
    schedule.update(&mut world, 0.04).unwrap();
    assert_eq!(take_log(&mut schedule), "early=0 tick=1 tick=2 late=3");
    assert_eq!(world.query_mut::<&Marker>().into_iter().count(), 4);
}

#[test]
fn a_group_can_ask_for_commands_to_be_applied_before_it() {
    #[group(apply_commands, last)]
    struct Import;

    let systems = (spawner("a"), counter("before").after("a"), counter("inside").group(Import));
    assert_eq!(next_frame(&mut logged((Import, systems))), "before=0 inside=1");
}

#[test]
fn commands_apply_in_sorted_order_and_a_second_despawn_is_harmless() {
    let mut world = World::new();
    let (kept, doomed) = (world.spawn((Marker,)), world.spawn(()));
    let writer = |name: &'static str| {
        SystemDef::new(name, move |mut commands: Commands| {
            commands.insert_one(kept, name);
            commands.remove_one::<Marker>(kept);
            commands.despawn(doomed);
            commands.insert_one(doomed, name);
        })
    };
    let builder = Schedule::builder().add((writer("a").after("b"), writer("b"), writer("A")));
    frame(&mut builder.build().unwrap(), &mut world);
    assert_eq!(*world.get::<&&str>(kept).unwrap(), "a");
    assert!(!world.satisfies::<&Marker>(kept) && !world.contains(doomed));
}

#[test]
fn spawn_returns_the_real_entity_and_the_same_at_any_thread_count() {
    let entities = |threads| {
        let spawners = (0..8u32).map(|n| {
            SystemDef::new(format!("s{n}"), move |mut commands: Commands| {
                let entity = commands.spawn((n,));
                commands.insert_one(entity, entity);
            })
        });
        let builder = Schedule::builder().add(spawners.collect::<Vec<_>>()).threads(threads);
        let bystander = SystemDef::new("bystander", |_: Query<&u32>| {});
        let mut schedule = builder.add(bystander).always_parallel(true).build().unwrap();
        let mut world = World::new();
        (0..20).for_each(|_| frame(&mut schedule, &mut world));
        let all = world.query_mut::<(Entity, &Entity, &u32)>().into_iter();
        let all = all.inspect(|(real, returned, _)| assert_eq!(real, *returned));
        all.map(|(entity, _, &n)| (entity, n)).collect::<Vec<_>>()
    };
    assert_eq!(entities(1).len(), 160);
    assert_eq!(entities(1), entities(5));
}

#[test]
fn queues_filled_in_parallel_are_applied_in_the_order_they_are_appended() {
    #[system]
    fn job(mut queues: Local<[CommandQueue; 8]>, pool: Pool, mut commands: Commands) {
        pool.for_each(queues.iter_mut().enumerate(), |(chunk, queue)| {
            queue.send_event(2 * chunk);
            queue.spawn((chunk,));
            queue.push(move |_, resources| resources.send_event(2 * chunk + 1));
        });
        queues.iter_mut().for_each(|queue| commands.append(queue));
    }

    let mut schedule = Schedule::builder().add(job).threads(4).build().unwrap();
    let mut world = World::new();
    for frames in 1..3 {
        frame(&mut schedule, &mut world);
        assert_eq!(*schedule.events::<usize>(), *Vec::from_iter(0..16));
        assert_eq!(world.len(), 8 * frames);
    }
}

#[test]
fn a_system_can_ask_for_commands_to_be_applied_before_it() {
    for threads in [1, 3] {
        let systems =
            (spawner("a"), counter("b").after("a"), counter("c").after("b").apply_commands());
        let builder = Schedule::builder().insert_resource(Log::default()).add(systems);
        let mut schedule = builder.threads(threads).always_parallel(true).build().unwrap();
        assert_eq!(next_frame(&mut schedule), "b=0 c=1");
    }
}
