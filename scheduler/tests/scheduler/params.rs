//! What systems can ask for.

use std::marker::PhantomData;
use std::rc::Rc;

use scree_scheduler::prelude::*;
use scree_scheduler::{Deferred, ParamError, Placement, ProblemKind, ScheduleError};

use crate::support::frame;

#[derive(Debug, PartialEq)]
struct Health(u32);
struct Poisoned;

mod library {
    use super::*;

    pub trait Dim: Send + Sync + 'static {
        const AXES: u32;
    }

    pub struct Three;

    impl Dim for Three {
        const AXES: u32 = 3;
    }

    struct Private<D>(u32, PhantomData<D>);

    #[derive(SystemParam)]
    pub struct Counter<'a, D: Dim> {
        private: ResMut<'a, Private<D>>,
        placement: Placement<'a>,
        health: Query<'a, &'static Health>,
    }

    impl<D: Dim> Counter<'_, D> {
        pub fn count(&mut self) -> u32 {
            self.private.0 += u32::from(self.placement.is_in::<FixedStep>()) * D::AXES;
            self.private.0 + self.health.len() as u32
        }
    }

    pub fn insert<D: Dim>(builder: ScheduleBuilder) -> ScheduleBuilder {
        builder.insert_resource(Private::<D>(0, PhantomData))
    }
}

#[test]
fn generic_systems_take_derived_parameters_through_an_alias() {
    use library::{Dim, Three};
    type Counter<'a> = library::Counter<'a, Three>;

    #[system(group = FixedStep, before = friction::<D>)]
    fn gravity<D: Dim>(mut counter: library::Counter<D>) {
        assert_eq!(counter.count(), 3 + 1);
    }

    #[system(group = FixedStep)]
    fn friction<D>(mut counter: library::Counter<'_, D>)
    where
        D: Dim,
    {
        let friction = counter.count();
        assert_eq!(friction, 6 + 1);
    }

    #[system]
    fn outside(mut counter: Counter) {
        assert_eq!(counter.count(), 6 + 1);
    }

    let builder = Schedule::builder().add((outside, friction::<Three>, gravity::<Three>));
    let mut schedule = library::insert::<Three>(builder).build().unwrap();
    let mut world = World::new();
    world.spawn((Health(1),));
    frame(&mut schedule, &mut world);
    assert_eq!(schedule.run(&mut world, |mut counter: Counter| counter.count()).unwrap(), 6 + 1);
}

#[test]
fn a_query_iterates_looks_up_and_spreads_over_the_pool() {
    let mut world = World::new();
    let healthy = world.spawn((Health(7),));
    let poisoned: Vec<_> = (0..5000).map(|_| world.spawn((Health(10), Poisoned))).collect();
    let mut schedule = Schedule::builder().threads(3).build().unwrap();

    let hurt = |mut victims: Query<With<&mut Health, &Poisoned>>| {
        victims.par_for_each(|health| health.0 -= 1);
        victims.iter_mut().for_each(|health| health.0 -= 2);
        victims.get_mut(poisoned[0]).unwrap().0 = 0;
        (victims.len(), victims.contains(healthy))
    };
    assert_eq!(schedule.run(&mut world, hurt).unwrap(), (5000, false));
    assert_eq!(schedule.pool().jobs_shared(), 1);

    let check = |all: Query<&Health>, again: Query<(Entity, &Health)>, pool: Pool| {
        pool.for_each(&poisoned[1..], |&entity| assert_eq!(all.get(entity), Some(&Health(7))));
        assert!(again.iter().all(|(entity, health)| all.get(entity) == Some(health)));
        all.iter().map(|health| health.0).sum::<u32>()
    };
    assert_eq!(schedule.run(&mut world, check).unwrap(), 7 * 5000);
}

#[test]
fn whole_world_combines_with_resources_and_commands() {
    #[system(group = Initialization)]
    fn exclusive(world: &mut World, resources: &mut Resources, mut deferred: Deferred, _: Pool) {
        let entity = world.spawn((Health(1),));
        deferred.insert_one(entity, Poisoned);
        resources.insert(entity);
    }

    #[system]
    fn shared(world: &World, resources: &mut Resources, mut commands: Commands) {
        let entity = *resources.get::<Entity>().unwrap();
        assert!(world.satisfies::<&Poisoned>(entity));
        resources.insert(commands.spawn((Health(2),)));
    }

    let mut schedule = Schedule::builder().add((exclusive, shared)).build().unwrap();
    let mut world = World::new();
    frame(&mut schedule, &mut world);
    assert_eq!(world.get::<&Health>(*schedule.resource::<Entity>()).unwrap().0, 2);
}

#[test]
fn parameters_that_conflict_are_a_build_error() {
    let cases = [
        (SystemDef::new("s", |_: Query<&mut Health>, _: Query<&Health>| {}), "component Health"),
        (SystemDef::new("s", |_: Query<(&mut Health, &Health)>| {}), "component Health"),
        (SystemDef::new("s", |_: Res<Time>, _: Option<ResMut<Time>>| {}), "resource Time"),
        (SystemDef::new("s", |_: Events<u8>, _: EventWriter<u8>| {}), "events u8"),
        (SystemDef::new("s", |_: &mut World, _: Query<Entity>| {}), "whole world"),
        (SystemDef::new("s", |_: &World, _: Query<&Health>| {}), "whole world"),
        (SystemDef::new("s", |_: &mut World, _: Commands| {}), "`Deferred`"),
        (SystemDef::new("s", |_: &mut Resources, _: Res<Time>| {}), "all resources"),
        (SystemDef::new("s", |_: Commands, _: Commands| {}), "commands are taken twice"),
    ];
    for (system, expected) in cases {
        let error = Schedule::builder().add(system).build().unwrap_err();
        assert_eq!(error.problems()[0].kind(), ProblemKind::ConflictingParameters);
        assert!(error.to_string().contains(expected), "{error}");
        assert!(error.to_string().contains("params.rs:"), "{error}");
    }
}

#[test]
fn a_closure_between_frames_is_refused_what_it_cannot_have() {
    let (mut schedule, mut world) = (Schedule::builder().build().unwrap(), World::new());
    let missing = schedule.run(&mut world, |_: Res<Health>| ()).unwrap_err();
    assert!(matches!(missing, ScheduleError::Parameter(ParamError::Missing(_))));
    assert!(missing.to_string().contains("Health"));
    let conflict = schedule.run(&mut world, |_: Res<Time>, _: ResMut<Time>| ()).unwrap_err();
    assert!(matches!(conflict, ScheduleError::ConflictingParameters(_)));
    assert!(schedule.run(&mut world, |health: Option<Res<Health>>| health.is_none()).unwrap());
}

#[test]
fn functions_closures_and_structs_keep_their_own_state() {
    #[derive(Default)]
    struct Seen([u32; 3]);

    #[system]
    fn with_local(mut runs: Local<u32>, mut seen: ResMut<Seen>) {
        *runs += 1;
        seen.0[0] = *runs;
    }

    struct Doubler(u32);

    impl Doubler {
        fn run(&mut self, mut seen: ResMut<Seen>) {
            self.0 *= 2;
            seen.0[2] = self.0;
        }
    }

    let mut tens = 0;
    let closure = SystemDef::new("closure", move |mut seen: ResMut<Seen>| {
        tens += 10;
        seen.0[1] = tens;
    });
    let mut schedule = Schedule::builder()
        .add((with_local, closure, SystemDef::with_state("doubler", Doubler(1), Doubler::run)))
        .insert_resource(Seen::default())
        .build()
        .unwrap();
    (0..3).for_each(|_| frame(&mut schedule, &mut World::new()));
    assert_eq!(schedule.resource::<Seen>().0, [3, 30, 8]);
}

#[test]
fn a_non_send_resource_is_never_touched_from_another_thread() {
    #[system]
    fn draw(mut window: NonSendMut<Rc<u32>>) {
        *window = Rc::new(**window + 1);
    }

    let mut schedule =
        Schedule::builder().add(draw).insert_non_send(Rc::new(0u32)).build().unwrap();
    frame(&mut schedule, &mut World::new());
    let elsewhere = std::thread::scope(|scope| {
        scope.spawn(|| schedule.update(&mut World::new(), 0.02)).join().unwrap()
    });
    assert!(elsewhere.unwrap_err().to_string().contains("belongs to another thread"));
    assert_eq!(*schedule.resources_mut().remove_non_send::<Rc<u32>>().unwrap(), 1);
}

#[test]
#[should_panic(expected = "Health is already borrowed")]
fn resources_check_their_borrows_at_run_time() {
    let mut resources = Resources::default();
    resources.insert(Health(1));
    resources.insert(Poisoned);
    let _held = (resources.get::<Health>(), resources.get_mut::<Poisoned>());
    resources.get_mut::<Health>();
}
