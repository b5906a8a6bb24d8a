//! Queries that `With` and `Without` keep apart do not conflict.

use hecs::{Or, Satisfies};
use scree_scheduler::prelude::*;

use crate::support::{Meeting, frame};

struct Position(u32);
struct A;
struct B;
/// Its name is as hard to take apart as any.
type C = Vec<(fn(u8, u8) -> u8, [u8; 2])>;

type Players<'a> = With<&'a mut Position, &'a A>;
type Others<'a> = Without<&'a mut Position, &'a A>;

/// Checks the schedule's verdict against `hecs`, on an entity with each set of components.
fn check<P: hecs::Query + 'static, Q: hecs::Query + 'static>() -> bool {
    let mut world = World::new();
    let can_meet = (0..8).any(|set| {
        let entity = world.spawn((Position(0),));
        (set & 1 != 0).then(|| world.insert_one(entity, A));
        (set & 2 != 0).then(|| world.insert_one(entity, B));
        (set & 4 != 0).then(|| world.insert_one(entity, C::new()));
        world.satisfies::<(P, Q)>(entity)
    });
    let apart = (SystemDef::new("p", |_: Query<P>| {}), SystemDef::new("q", |_: Query<Q>| {}));
    let together = SystemDef::new("both", |_: Query<P>, _: Query<Q>| {});
    let names = std::any::type_name::<(P, Q)>();
    assert_eq!(Schedule::builder().add(apart).strict(true).build().is_err(), can_meet, "{names}");
    assert_eq!(Schedule::builder().add(together).build().is_err(), can_meet, "{names}");
    can_meet
}

#[test]
fn two_queries_conflict_just_when_some_entity_could_match_both() {
    macro_rules! each_pair {
        ($($P:ty),* => $all:tt) => { [$(each_pair!(@row $P, $all)),*].concat() };
        (@row $P:ty, [$($Q:ty),*]) => { [$(check::<$P, $Q>()),*] };
    }
    let verdicts = each_pair!(
        Players,
        Others,
        Without<&mut Position, (&A, &B)>,
        Without<&mut Position, Or<&A, &C>>,
        (Entity, &mut Position, &B, Option<&A>, Satisfies<&C>)
        => [
            (&Position, &A, &B),
            With<&Position, Or<&A, &C>>,
            Without<Without<&Position, &A>, &B>,
            Without<&Position, Without<&B, &C>>,
            Without<&Position, Without<(), &A>>
        ]
    );
    let conflicts = verdicts.iter().filter(|&&it| it).count();
    assert!((5..20).contains(&conflicts), "{conflicts} of the 25 pairs conflict");
}

#[test]
fn one_system_may_hold_both() {
    #[system]
    fn swap(mut players: Query<Players>, mut others: Query<Others>) {
        for (player, other) in players.iter_mut().zip(&mut others) {
            std::mem::swap(player, other);
        }
    }

    let mut world = World::new();
    let entities = [world.spawn((Position(1), A)), world.spawn((Position(2),))];
    frame(&mut Schedule::builder().add(swap).build().unwrap(), &mut world);
    assert_eq!(entities.map(|entity| world.get::<&Position>(entity).unwrap().0), [2, 1]);
}

#[test]
fn they_run_at_the_same_time_and_one_that_overlaps_waits_for_both() {
    let [first, second] = Meeting::parties();
    let systems = (
        SystemDef::new("a", move |mut players: Query<Players>| {
            first.arrive();
            players.iter_mut().for_each(|position| position.0 += 1);
        }),
        SystemDef::new("b", move |mut others: Query<Others>| {
            second.arrive();
            others.iter_mut().for_each(|position| position.0 += 1);
        }),
        SystemDef::new("c", |all: Query<&Position>| assert!(all.iter().all(|it| it.0 == 1)))
            .ambiguous_with(Simulation),
    );
    let mut world = World::new();
    world.spawn((Position(0), A));
    world.spawn((Position(0),));
    let builder = Schedule::builder().add(systems).threads(3).always_parallel(true).strict(true);
    frame(&mut builder.build().unwrap(), &mut world);
}
