//! Order comes from declarations alone.

use scree_scheduler::prelude::*;

use crate::support::{Log, logged, logger, next_frame, take_log};

#[test]
fn phases_run_in_their_order_and_simulation_is_the_default() {
    let mut schedule = logged((
        logger("a").group(Presentation),
        logger("b"),
        logger("c").group(FixedStep),
        logger("d").group(LateSimulation),
        logger("e").group(Initialization),
    ));
    assert_eq!(next_frame(&mut schedule), "e d c b a");
}

#[test]
fn ties_break_by_module_path_and_then_name() {
    mod audio {
        #[scree_scheduler::system]
        pub fn zebra() {}
    }
    mod video {
        #[scree_scheduler::system]
        pub fn bee() {}

        #[scree_scheduler::system]
        pub fn ant() {}
    }
    let schedule = Schedule::builder().add((video::bee, video::ant, audio::zebra)).build().unwrap();
    let names: Vec<_> = schedule.graph().systems().map(|system| system.name()).collect();
    assert_eq!(names, ["zebra", "ant", "bee"]);
}

#[test]
fn groups_nest_and_are_ordered_like_systems() {
    #[group(after = Later)]
    struct Earlier;
    #[group]
    struct Later;
    #[group(group = Earlier, first)]
    struct Inner;

    let mut schedule = logged((
        (Earlier, Later, Inner),
        logger("a").group(Earlier),
        logger("b").group(Inner),
        logger("c").group(Later),
        logger("d").before(Later),
    ));
    assert_eq!(next_frame(&mut schedule), "d c b a");
}

#[test]
fn first_and_last_pin_to_the_ends_and_order_among_themselves() {
    let mut schedule = logged((
        logger("a").last().after("b"),
        logger("b").last(),
        logger("c"),
        logger("d").first(),
        logger("e").first().before("d"),
    ));
    assert_eq!(next_frame(&mut schedule), "e d c b a");
}

#[test]
fn a_constraint_between_groups_acts_at_their_common_ancestor() {
    let mut schedule = logged((
        [GroupDef::new("A"), GroupDef::new("B"), GroupDef::new("Deep").group("B")],
        logger("a1").group("A"),
        logger("a2").group("A").after("b1"),
        logger("b1").group("Deep"),
        logger("b2").group("B"),
    ));
    assert_eq!(next_frame(&mut schedule), "b1 b2 a1 a2");
}

#[test]
fn a_constraint_through_an_empty_group_holds() {
    let empty = GroupDef::new("Empty").before("a");
    let mut schedule = logged((logger("z").before("Empty"), empty, logger("a")));
    assert_eq!(next_frame(&mut schedule), "z a");
}

#[test]
fn a_constraint_that_agrees_with_the_phases_is_accepted() {
    let mut schedule = logged((logger("a").after("b"), logger("b").group(FixedStep)));
    assert_eq!(next_frame(&mut schedule), "b a");
}

#[test]
fn members_with_no_order_against_the_anchor_go_on_its_side() {
    for (side, expected) in [(Side::Before, "y z free m a b"), (Side::After, "y z m a b free")] {
        let mut schedule = logged((
            GroupDef::new("G").anchor("m", side),
            logger("m").group("G"),
            logger("free").group("G").after("z"),
            logger("a").group("G").after("m"),
            logger("b").group("G").after("a"),
            logger("z").group("G").before("m"),
            logger("y").group("G").before("z"),
        ));
        assert_eq!(next_frame(&mut schedule), expected);
    }
}

#[test]
fn nothing_comes_between_a_member_and_those_glued_to_it() {
    #[group(group = FixedStep)]
    struct Step;

    let mut schedule = Schedule::builder()
        .insert_resource(Log::default())
        .anchor(FixedStep, Step, Side::Before)
        .add((Step, logger("step").group(Step)))
        .add((logger("import").just_before(Step), logger("export").just_after(Step)))
        .add(logger("prepare").just_before(Step).before("import"))
        .add(logger("validate").just_after("import"))
        .add((logger("z-free").group(FixedStep), logger("y-before").group(FixedStep).before(Step)))
        .add(logger("a-after").group(FixedStep).after("step"))
        .build()
        .unwrap();
    let expected = "y-before z-free prepare import validate step export a-after";
    assert_eq!(next_frame(&mut schedule), expected);
}

#[test]
fn a_pin_holds_for_those_glued_to_it() {
    let mut schedule = logged((logger("a"), logger("m").first(), logger("z").just_before("m")));
    assert_eq!(next_frame(&mut schedule), "z m a");
}

#[test]
fn a_group_repeats_for_as_long_as_it_is_told_to() {
    struct Passes(u32);

    #[group(repeat = another_pass)]
    struct Solver;

    fn another_pass(resources: &mut Resources, runs: u32) -> bool {
        runs < resources.get::<Passes>().unwrap().0
    }

    let mut schedule = logged((Solver, ["a", "b"].map(|name| logger(name).group(Solver))));
    for (passes, expected) in [(0, ""), (3, "a b a b a b")] {
        schedule.resources_mut().insert(Passes(passes));
        assert_eq!(next_frame(&mut schedule), expected);
    }
}

#[test]
fn run_ticks_runs_the_ticks_and_only_the_marked_members_around_them() {
    let mut schedule = logged((
        logger("input").group(Initialization),
        GroupDef::new("Import").group(LateSimulation),
        (logger("yours").group("Import"), logger("import").group("Import").in_run_ticks()),
        logger("tick").group(FixedStep),
        (GroupDef::new("Export").in_run_ticks(), logger("export").group("Export")),
    ));
    for (ticks, expected) in [(2, "import tick tick export"), (0, "import export")] {
        schedule.run_ticks(&mut World::new(), ticks).unwrap();
        assert_eq!(take_log(&mut schedule), expected);
    }
}

#[test]
fn a_function_that_returns_a_definition_can_be_a_target() {
    fn by_hand() -> SystemDef {
        logger("z")
    }
    #[system]
    fn marked() {}

    let pointer: fn() -> SystemDef = marked;
    let mut schedule = logged((by_hand, marked, logger("a").after(by_hand).after(pointer)));
    assert_eq!(next_frame(&mut schedule), "z a");
}

#[test]
fn a_build_hook_sees_every_system_and_may_add_to_its_sealed_group() {
    #[group(sealed, first)]
    struct Internal;
    struct Library;

    impl SystemBundle for Library {
        fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
            builder.add(Internal).on_build(|systems, builder| {
                let writers = systems
                    .iter()
                    .filter(|it| it.is_in::<FixedStep>() && it.writes_component::<u32>());
                let syncs =
                    writers.map(|it| logger(&format!("sync-{}", it.name())).group(Internal));
                builder.add(syncs.collect::<Vec<_>>())
            })
        }
    }

    let mut schedule = logged((
        Library,
        GroupDef::new("Ai").group(FixedStep),
        SystemDef::new("writer", |_: Query<&mut u32>| {}).group("Ai"),
        SystemDef::new("reader", |_: Query<&u32>| {}).group("Ai"),
        SystemDef::new("outside", |_: Query<&mut u32>| {}),
    ));
    assert_eq!(next_frame(&mut schedule), "sync-writer");
}
