//! Putting a game together from parts.

use scree_scheduler::ProblemKind;
use scree_scheduler::prelude::*;

use crate::support::{Log, logged, logger, next_frame, only_problem};

struct Volume(u32);

struct Audio(u32);

impl SystemBundle for Audio {
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        builder.insert_resource(Volume(self.0)).add(logger("mix").last())
    }
}

/// A plugin that needs `Audio`, and one system that others need too.
struct Noisy(&'static str);

impl SystemBundle for Noisy {
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        builder.require((Audio(1), logger("clock").first())).add(logger(self.0).before("mix"))
    }
}

#[test]
fn a_plugin_that_two_others_need_is_added_once() {
    let mut schedule = logged((Noisy("guns"), Noisy("steps")));
    assert_eq!(next_frame(&mut schedule), "clock guns steps mix");
    assert_eq!(schedule.resource::<Volume>().0, 1);
}

#[test]
fn what_the_game_adds_itself_wins_over_what_is_required_in_any_order() {
    let volume = |schedule: Schedule| schedule.resource::<Volume>().0;
    assert_eq!(volume(logged((Audio(5), Noisy("guns")))), 5);
    assert_eq!(volume(logged((Noisy("guns"), Audio(5)))), 5);
    let builder = Schedule::builder().insert_resource(Log::default()).insert_resource(Volume(7));
    assert_eq!(volume(builder.add(Noisy("guns")).build().unwrap()), 7);
}

#[test]
fn order_against_a_plugin_that_may_be_absent_holds_when_it_is_there() {
    #[system(after = if_added("z"), ambiguous_with = if_added("z"))]
    fn report(mut log: ResMut<Log>) {
        log.0.push("report".into());
    }

    assert_eq!(next_frame(&mut logged(report)), "report");
    let reversed = logger("zz").before(if_added("z"));
    assert_eq!(next_frame(&mut logged((report, logger("z"), reversed))), "zz z report");
    let homeless = SystemDef::new("a", || {}).just_after(if_added("z"));
    only_problem(homeless, ProblemKind::MissingTarget);
}

#[test]
fn one_function_runs_in_two_groups_each_with_its_own_state() {
    #[system(group = FixedStep)]
    fn count(mut runs: Local<u32>, mut log: ResMut<Log>) {
        *runs += 1;
        log.0.push(runs.to_string());
    }

    let again = count().named("count again").group(Simulation);
    let mut schedule = logged((count, again, logger("then").after("count again")));
    schedule.update(&mut World::new(), 0.04).unwrap();
    assert_eq!(next_frame(&mut schedule), "1 2 1 then 3 2 then");
}

#[test]
fn a_chain_orders_systems_and_groups_in_one_call() {
    let middle = (GroupDef::new("M"), logger("y").group("M"), logger("x").just_after("y"));
    let links = chain((logger("z"), middle, logger("a"), logger("drawn").group(Presentation)));
    let builder = Schedule::builder().insert_resource(Log::default()).add(links.group(FixedStep));
    let mut schedule = builder.strict(true).build().unwrap();
    schedule.update(&mut World::new(), 0.04).unwrap();
    assert_eq!(schedule.resource::<Log>().0.join(" "), "z y x a z y x a drawn");
    assert!(schedule.graph().why("z", "a").to_string().contains(&format!("(chain, {}", file!())));
    assert!(schedule.graph().report().is_empty());
}
