//! States, and what happens when they change.

use scree_scheduler::ProblemKind;
use scree_scheduler::prelude::*;

use crate::support::{Log, frame, idle, logged, logger, next_frame, only_problem, take_log};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Menu,
    Playing,
    Paused,
}

use Mode::{Menu, Paused, Playing};

fn go_to(mode: Mode) -> SystemDef {
    SystemDef::new(format!("go to {mode:?}"), move |mut next: ResMut<NextState<Mode>>| {
        next.set(mode)
    })
}

fn set(schedule: &mut Schedule, mode: Mode) {
    schedule.resource_mut::<NextState<Mode>>().set(mode);
}

fn at_tick(tick: u64) -> Condition {
    Condition::new("at_tick", move |time: Res<Time>| time.tick() == tick)
}

#[test]
fn systems_run_in_their_state_and_on_entering_and_leaving_it() {
    #[system(group = OnEnter(Playing), after = "load")]
    fn begin(state: Res<State<Mode>>, mut log: ResMut<Log>) {
        log.0.push(format!("begin:{:?}", state.get()));
    }

    let mut schedule = logged((
        States::new(Menu),
        (logger("open").group(OnEnter(Menu)), logger("close").group(OnExit(Menu))),
        (begin, logger("load").group(OnEnter(Playing))),
        logger("menu").run_if(in_state(Menu)),
        logger("play").run_if(in_state(Playing)),
    ));
    assert_eq!(next_frame(&mut schedule), "open menu");
    set(&mut schedule, Menu);
    assert_eq!(next_frame(&mut schedule), "menu");
    set(&mut schedule, Playing);
    assert_eq!(**schedule.resource::<State<Mode>>(), Menu);
    assert_eq!(next_frame(&mut schedule), "close load begin:Playing play");
    assert_eq!(next_frame(&mut schedule), "play");
    assert!(schedule.graph().report().is_empty(), "{}", schedule.graph().report());
    assert_eq!(schedule.graph().phases().len(), 5);
    assert!(schedule.graph().to_text().contains("\nOnEnter(Playing)  [calling_thread]\n  load"));
}

#[test]
fn a_change_takes_effect_at_the_end_of_its_phase() {
    let mut schedule = logged((
        States::new(Menu),
        go_to(Playing).group(Initialization),
        logger("still menu").group(Initialization).last().run_if(in_state(Menu)),
        logger("enter").group(OnEnter(Playing)),
        logger("play").group(LateSimulation).run_if(in_state(Playing)),
    ));
    assert_eq!(next_frame(&mut schedule), "still menu enter play");
}

#[test]
fn a_change_falls_on_the_same_tick_however_ticks_fall_into_frames() {
    for (frames, ticks) in [(5, 1), (1, 5), (0, 5)] {
        let mut schedule = logged((
            States::new(Menu),
            go_to(Playing).group(FixedStep).first().run_if(at_tick(2)),
            logger("m").group(FixedStep).run_if(in_state(Menu)),
            logger("p").group(FixedStep).run_if(in_state(Playing)),
            logger("enter").group(OnEnter(Playing)),
        ));
        let world = &mut World::new();
        (0..frames).for_each(|_| schedule.update(world, 0.02 * f64::from(ticks)).unwrap());
        schedule.run_ticks(world, if frames == 0 { ticks } else { 0 }).unwrap();
        assert_eq!(take_log(&mut schedule), "m m m enter p p");
    }
}

#[test]
fn entities_last_as_long_as_their_state() {
    let count = |name: &'static str| {
        SystemDef::new(name, move |all: Query<Entity>, mut log: ResMut<Log>| {
            log.0.push(format!("{name}={}", all.len()));
        })
    };
    let button = |mut commands: Commands| _ = commands.spawn((During(Menu),));
    let mut schedule = logged((
        States::new(Menu),
        SystemDef::new("button", button).group(OnEnter(Menu)),
        (count("exit").group(OnExit(Menu)), count("enter").group(OnEnter(Playing))),
    ));
    let mut world = World::new();
    let kept = [world.spawn(()), world.spawn((During(Playing),))];
    frame(&mut schedule, &mut world);
    set(&mut schedule, Playing);
    frame(&mut schedule, &mut world);
    assert_eq!(take_log(&mut schedule), "exit=3 enter=2");
    assert_eq!(kept.map(|entity| world.contains(entity)), [true, true]);
    set(&mut schedule, Menu);
    frame(&mut schedule, &mut world);
    assert_eq!(kept.map(|entity| world.contains(entity)), [true, false]);
}

#[test]
fn a_pausing_state_stops_the_ticks_at_once_and_saves_up_nothing() {
    for stepping in [false, true] {
        let states = States::new(Playing).pause_in(Paused);
        let mut schedule = logged((states, go_to(Paused).group(FixedStep).run_if(at_tick(1))));
        let run = |schedule: &mut Schedule| {
            let world = &mut World::new();
            if stepping { schedule.run_ticks(world, 5) } else { schedule.update(world, 0.1) }
                .unwrap();
            schedule.resource::<Time>().tick()
        };
        assert_eq!([run(&mut schedule), run(&mut schedule)], [2, 2]);
        assert!(stepping || schedule.resource::<Time>().delta() == 0.0);
        set(&mut schedule, Playing);
        assert_eq!(run(&mut schedule), 7);
    }
}

#[test]
fn a_change_may_ask_for_the_next_and_a_loop_of_them_is_an_error() {
    let onwards = go_to(Playing).group(OnEnter(Menu));
    let play = logger("play").group(Initialization).run_if(in_state(Playing));
    assert_eq!(next_frame(&mut logged((States::new(Menu), onwards, play))), "play");

    let systems = (go_to(Playing).group(OnEnter(Menu)), go_to(Menu).group(OnEnter(Playing)));
    let error = logged((States::new(Menu), systems)).update(&mut World::new(), 0.02).unwrap_err();
    assert!(error.to_string().contains("keep changing into each other"), "{error}");
}

#[test]
fn systems_of_different_states_need_no_order() {
    let build = |second: Condition| {
        let systems = (go_to(Playing).run_if(in_state(Menu)), go_to(Paused).run_if(second));
        Schedule::builder().add((States::new(Menu), systems)).strict(true).build().is_ok()
    };
    assert!(build(in_state(Playing)) && build(at_tick(0).and(in_state(Playing))));
    assert!(!build(in_state(Menu)) && !build(in_state(Playing).or(at_tick(0))));
}

#[test]
fn a_system_on_entering_hears_only_the_events_that_came_with_the_change() {
    let send = |time: Res<Time>, mut events: EventWriter<u64>| events.send(time.tick());
    let hear = |mut events: Events<u64>, mut log: ResMut<Log>| {
        log.0.extend(events.read().map(u64::to_string));
    };
    let mut schedule = logged((
        States::new(Menu),
        SystemDef::new("send", send).group(FixedStep),
        go_to(Playing).group(FixedStep).run_if(at_tick(3)),
        SystemDef::new("hear", hear).group(OnEnter(Playing)),
    ));
    schedule.update(&mut World::new(), 0.1).unwrap();
    assert_eq!(take_log(&mut schedule), "3");
}

#[test]
fn mistakes_with_states_are_build_errors() {
    let message = only_problem(idle("a").group(OnEnter(Menu)), ProblemKind::MissingTarget);
    assert!(message.contains("no states of Mode"), "{message}");
    only_problem(idle("a").run_if(in_state(Menu)), ProblemKind::MissingResource);
    only_problem((States::new(Menu), States::new(Playing)), ProblemKind::Duplicate);
    let across = (idle("a"), idle("b").group(OnExit(Menu)).after("a"));
    only_problem((States::new(Menu), across), ProblemKind::AgainstPhases);
}
