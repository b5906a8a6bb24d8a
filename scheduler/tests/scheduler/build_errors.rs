//! What cannot be built says why, with names and places.

use scree_scheduler::ProblemKind::*;
use scree_scheduler::prelude::*;

use crate::support::{idle, only_problem};

struct Score;

fn at(line: u32) -> String {
    format!("{}:{line}", file!())
}

#[test]
fn a_target_that_was_not_added_is_named_with_the_line_that_names_it() {
    #[system]
    fn aim() {}

    let line = line!();
    #[system(
        group = Simulation,
        after = aim,
    )]
    fn fire() {}

    let place = at(line + 3);
    let expected =
        format!("fire declares `after = aim` ({place}), but aim was not added to the schedule");
    assert_eq!(only_problem(fire, MissingTarget), expected);
}

#[test]
fn every_kind_of_mention_is_checked() {
    let mentions = [
        idle("a").group("gone"),
        idle("a").before("gone"),
        idle("a").just_after("gone"),
        idle("a").ambiguous_with("gone"),
    ];
    for system in mentions {
        // The second system is not blamed for where the first failed to go.
        assert!(only_problem((system, idle("b").after("a")), MissingTarget).contains("gone"));
    }
    only_problem(GroupDef::new("G").anchor("gone", Side::After), MissingTarget);
    let unknown_group = Schedule::builder().anchor("Gone", Simulation, Side::After).build();
    assert_eq!(unknown_group.unwrap_err().problems()[0].kind(), MissingTarget);
}

#[test]
fn a_constraint_against_the_phases_is_refused() {
    let systems = (idle("steer").group(FixedStep).after("draw"), idle("draw").group(Presentation));
    let message = only_problem(systems, AgainstPhases);
    for word in ["steer", "draw", "FixedStep", "Presentation", file!()] {
        assert!(message.contains(word), "{message}");
    }
}

#[test]
fn a_declaration_that_cannot_apply_is_never_ignored() {
    let group = || GroupDef::new("G");
    only_problem(idle("a").before("a"), Misplaced);
    only_problem((group(), idle("a").group("G").before("G")), Misplaced);
    only_problem(idle("a").after(Simulation), Misplaced);
    only_problem((idle("a").group("b"), idle("b")), Misplaced);
    only_problem((group().group("H"), GroupDef::new("H").group("G")), Misplaced);
    only_problem(group().group("G"), Misplaced);
    only_problem((idle("a").just_after("b"), idle("b").just_after("a")), Misplaced);
    only_problem(idle("a").just_after("a"), Misplaced);
    only_problem(idle("a").just_after(FixedStep), Misplaced);
    only_problem((group().anchor("a", Side::After), idle("a")), Misplaced);
    let twice = group().anchor("a", Side::After).anchor("a", Side::Before);
    only_problem((twice, idle("a").group("G")), Misplaced);
    only_problem((idle("a").first().after("b"), idle("b")), Cycle);
}

#[test]
fn a_cycle_among_fifty_systems_shows_only_its_loop_and_always_the_same() {
    let line = line!();
    #[group(before = c)]
    struct G;
    #[system(group = G)]
    fn a() {}
    #[system(group = G)]
    fn b() {}
    #[system(before = d)]
    fn c() {}
    #[system(before = a)]
    fn d() {}

    let expected = format!(
        "ordering cycle in Simulation:
  G runs before  c          (before = c, {})
  c runs before  d          (before = d, {})
  d runs before  a (in G)   (before = a, {})",
        at(line + 1),
        at(line + 7),
        at(line + 9)
    );
    for seed in 0..20 {
        let mut systems = vec![a(), b(), c(), d()];
        // Bystanders that lead into the loop, out of it, and the long way round it.
        systems.extend((0..46).map(|n| match n % 3 {
            0 => idle(&format!("s{n}")).after(c).before(d),
            1 => idle(&format!("s{n}")).before(G),
            _ => idle(&format!("s{n}")).after(b),
        }));
        fastrand::Rng::with_seed(seed).shuffle(&mut systems);
        assert_eq!(only_problem((systems, G), Cycle), expected);
    }
}

#[test]
fn a_sealed_group_takes_members_only_from_its_own_bundle() {
    #[group(sealed)]
    struct Internal;
    #[group(group = Internal)]
    struct Open;
    struct Library;
    struct Game(SystemDef);

    impl SystemBundle for Library {
        fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
            builder.add((Internal, Open)).add(idle("own").group(Internal))
        }
    }

    impl SystemBundle for Game {
        fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
            builder.add((Library, self.0))
        }
    }

    let welcome = (idle("a").group(Open), idle("b").after("own"), idle("c").just_after(Internal));
    Schedule::builder().add(Library).add(welcome).build().unwrap();
    let message = only_problem((Library, idle("intruder").group(Internal)), Sealed);
    assert!(message.contains("intruder") && message.contains("Internal"), "{message}");
    only_problem(Game(idle("intruder").group(Internal)), Sealed);
    only_problem((Library, idle("intruder").just_before("own")), Sealed);
}

#[test]
fn a_missing_resource_is_a_build_error_unless_the_system_waits() {
    let line = line!();
    #[system]
    fn count(_: ResMut<Score>) {}

    let message = only_problem(count, MissingResource);
    assert!(message.starts_with(&format!("count ({}) takes the resource Score", at(line + 2))));
    only_problem(idle("a").run_if(|_: Res<Score>| true), MissingResource);

    let waiting_group = GroupDef::new("G").requires::<Score>();
    Schedule::builder().add((waiting_group, count().group("G"))).build().unwrap();
}

#[test]
fn all_problems_are_reported_together() {
    #[group(sealed)]
    struct Closed;

    let error = Schedule::builder()
        .add((Closed, Closed))
        .add((idle("a").before("b"), idle("b").before("a")))
        .add((idle("c").before("d"), idle("d").before("c")))
        .add((idle("e").after("gone"), idle("f").group(Closed), idle("g").before(FixedStep)))
        .add(SystemDef::new("h", |_: Res<Score>, _: ResMut<Score>| {}))
        .add(["i", "j"].map(|name| SystemDef::new(name, |_: ResMut<Time>| {})))
        .fixed_delta(0.0)
        .strict(true)
        .build()
        .unwrap_err();
    let kinds: Vec<_> = error.problems().iter().map(|problem| problem.kind()).collect();
    let expected = [
        Refused,
        Duplicate,
        MissingTarget,
        Sealed,
        AgainstPhases,
        Cycle,
        Cycle,
        MissingResource,
        ConflictingParameters,
        Ambiguity,
    ];
    assert_eq!(kinds, expected, "{error}");
    for problem in error.problems() {
        assert!(problem.to_string().contains(concat!(file!(), ":")), "{problem}");
    }
}
