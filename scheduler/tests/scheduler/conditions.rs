//! Skipping systems and groups.

use scree_scheduler::prelude::*;

use crate::support::{Log, logged, logger, next_frame};

struct Ready;
struct Level(u32);

#[test]
fn requires_skips_until_the_resource_exists_and_once_runs_a_single_time() {
    #[system(group = Initialization, once, requires = Level)]
    fn bootstrap(mut commands: Commands, mut log: ResMut<Log>) {
        log.0.push("bootstrap".into());
        commands.insert_resource(Ready);
    }

    #[group(requires = [Ready, Level])]
    struct Game;

    let mut schedule = logged((bootstrap, Game, logger("play").group(Game)));
    assert_eq!(next_frame(&mut schedule), "");
    schedule.resources_mut().insert(Level(1));
    assert_eq!(next_frame(&mut schedule), "bootstrap play");
    assert_eq!(next_frame(&mut schedule), "play");
    schedule.resources_mut().remove::<Level>();
    assert_eq!(next_frame(&mut schedule), "");
}

#[test]
fn a_resource_still_absent_when_a_waiting_system_runs_is_an_error_that_names_both() {
    #[system(requires = Ready)]
    fn spawn_enemies(_: Res<Level>) {}

    let mut schedule =
        Schedule::builder().add(spawn_enemies).insert_resource(Ready).build().unwrap();
    let message = schedule.update(&mut World::new(), 0.0).unwrap_err().to_string();
    assert!(message.starts_with("spawn_enemies ("), "{message}");
    assert!(message.ends_with("the resource Level does not exist"), "{message}");
}

#[test]
fn run_if_takes_a_predicate_of_any_parameters() {
    fn odd_frame(time: Res<Time>) -> bool {
        time.frame() % 2 == 1
    }

    #[group(run_if = [odd_frame, |resources: &Resources| resources.contains::<Ready>()])]
    struct Odd;

    let past_level_one = |level: Option<Res<Level>>| level.is_some_and(|level| level.0 > 1);
    let mut schedule =
        logged((Odd, logger("odd").group(Odd), logger("boss").run_if(past_level_one)));
    assert_eq!(next_frame(&mut schedule), "");
    schedule.resources_mut().insert(Ready);
    assert_eq!(next_frame(&mut schedule), "");
    schedule.resources_mut().insert(Level(2));
    assert_eq!(next_frame(&mut schedule), "boss odd");
}

#[test]
fn systems_and_groups_can_be_switched_off_and_on() {
    let mut schedule = logged((GroupDef::new("G"), logger("a").group("G"), logger("b")));
    schedule.set_enabled("G", false).unwrap();
    assert_eq!(next_frame(&mut schedule), "b");
    schedule.set_enabled("G", true).unwrap();
    schedule.set_enabled("b", false).unwrap();
    assert_eq!(next_frame(&mut schedule), "a");
    let error = schedule.set_enabled("c", false).unwrap_err();
    assert_eq!(error.to_string(), "c was not added to the schedule");
}

#[test]
fn conditions_combine_with_not_and_and_or() {
    fn bit(number: u32) -> Condition {
        Condition::new(format!("bit({number})"), move |it: Res<Level>| it.0 >> number & 1 == 1)
    }
    let systems = chain((
        logger("and").run_if(bit(0).and(bit(1))),
        logger("or").run_if(bit(0).or(bit(1))),
        logger("not").run_if(not(bit(0))),
        logger("xor").run_if(bit(0).and(not(bit(1))).or(not(bit(0)).and(bit(1)))),
    ));
    let builder = Schedule::builder().insert_resource(Log::default()).insert_resource(Level(0));
    let mut schedule = builder.add(systems).build().unwrap();
    for (level, ran) in [(0, "not"), (1, "or xor"), (2, "or not xor"), (3, "and or")] {
        schedule.resource_mut::<Level>().0 = level;
        assert_eq!(next_frame(&mut schedule), ran);
    }
}

#[test]
fn a_predicate_that_is_not_needed_is_not_asked_and_keeps_no_events() {
    let is_ready = |resources: &Resources| resources.contains::<Ready>();
    let heard = |mut events: Events<u8>, mut log: ResMut<Log>| {
        log.0.extend(events.read().map(u8::to_string));
        true
    };
    let mut schedule = logged(logger("ran").run_if(not(is_ready).or(heard)));
    schedule.resources().send_event(1u8);
    assert_eq!(next_frame(&mut schedule), "ran");
    schedule.resources_mut().insert(Ready);
    schedule.resources().send_event(2u8);
    assert_eq!(next_frame(&mut schedule), "2 ran");
}
