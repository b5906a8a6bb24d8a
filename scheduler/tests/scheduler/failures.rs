//! A system that fails is named, and takes nothing else with it.

use scree_scheduler::ScheduleError;
use scree_scheduler::prelude::*;

use crate::support::{Log, Meeting, idle, logged, logger, quiet_panic, take_log};

fn failures(schedule: &mut Schedule, world: &mut World) -> Vec<String> {
    let Err(ScheduleError::Systems(failures)) = schedule.update(world, 0.06) else {
        panic!("the frame did not fail");
    };
    let without_place = |failure: &scree_scheduler::SystemFailure| {
        assert_eq!(failure.location().file(), file!());
        failure.to_string().replace(&format!(" ({}:{})", file!(), failure.location().line()), "")
    };
    failures.iter().map(without_place).collect()
}

#[test]
fn an_error_names_its_system_once_and_the_frame_goes_on() {
    #[system(group = FixedStep, name = "Parse")]
    fn parse() -> Result<(), std::num::ParseIntError> {
        "x".parse::<u8>().map(drop)
    }

    let mut schedule = logged((parse, logger("later")));
    let failed = failures(&mut schedule, &mut World::new());
    assert_eq!(failed, ["Parse failed: invalid digit found in string"]);
    assert_eq!((take_log(&mut schedule), schedule.resource::<Time>().tick()), ("later".into(), 3));
}

#[test]
fn a_panic_releases_what_the_system_had_borrowed() {
    let crash = SystemDef::new("crash", |_: Query<&mut u8>, _: ResMut<Log>, _: Commands| {
        quiet_panic("out of ammo");
    });
    let after = SystemDef::new("then", |_: Query<&mut u8>, _: Commands| {});
    let (mut schedule, mut world) = (logged((crash, after, logger("z"))), World::new());
    world.spawn((0u8,));
    for _ in 0..2 {
        assert_eq!(failures(&mut schedule, &mut world), ["crash panicked: out of ammo"]);
        assert_eq!(take_log(&mut schedule), "z");
    }
}

#[test]
fn workers_survive_systems_that_panic_on_them() {
    let meetings: Vec<[Meeting; 3]> = (0..5).map(|_| Meeting::parties()).collect();
    let crashers = [0, 1, 2].map(|n| {
        let mut meetings = meetings.clone().into_iter();
        SystemDef::new(format!("s{n}"), move |pool: Pool| {
            meetings.next().unwrap()[n].arrive();
            pool.for_each_index(4, |item| quiet_panic(&format!("item {item}")));
        })
    });
    let builder = Schedule::builder().add(crashers).threads(3).always_parallel(true);
    let mut schedule = builder.build().unwrap();
    for _ in 0..5 {
        let expected = [0, 1, 2].map(|n| format!("s{n} panicked: item 0"));
        assert_eq!(failures(&mut schedule, &mut World::new()), expected);
    }
}

#[test]
fn panics_in_predicates_repeats_and_commands_are_named_too() {
    let queue = SystemDef::new("c", |mut commands: Commands| {
        commands.push(|_, _| quiet_panic("command"));
        commands.spawn((1u8,));
    });
    let predicate = || {
        quiet_panic("predicate");
        true
    };
    let repeating = GroupDef::new("b").repeat(|_, _| {
        quiet_panic("repeat");
        true
    });
    let gated = SystemDef::new("a", || quiet_panic("unreachable")).run_if(predicate);
    let (mut schedule, mut world) = (logged((gated, repeating, queue, idle("d"))), World::new());
    let expected = [
        "a panicked: predicate",
        "b panicked: repeat",
        "c queued a command that panicked: command",
    ];
    assert_eq!(failures(&mut schedule, &mut world), expected);
    assert_eq!(world.query_mut::<&u8>().into_iter().count(), 1);
}
