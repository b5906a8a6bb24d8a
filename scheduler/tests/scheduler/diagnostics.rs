//! Reports of too little order and too much, explanations, and drawings.

use std::collections::BTreeSet;

use scree_scheduler::prelude::*;

use crate::support::{frame, idle};

struct Score(u32);
struct Health;
struct Armour<T>(T);

#[system]
fn add_one(mut score: ResMut<Score>) {
    score.0 += 1;
}

#[system]
fn double(mut score: ResMut<Score>) {
    score.0 *= 2;
}

fn scoring() -> ScheduleBuilder {
    Schedule::builder().insert_resource(Score(1))
}

fn score_after_a_frame(builder: ScheduleBuilder) -> u32 {
    let mut schedule = builder.build().unwrap();
    frame(&mut schedule, &mut World::new());
    schedule.resource::<Score>().0
}

fn ambiguities(systems: impl SystemBundle) -> Vec<String> {
    let report = scoring().add(systems).build().unwrap().graph().report();
    let line = |it: &scree_scheduler::Ambiguity| {
        format!("{} {}: {}", it.first, it.second, it.data.join(", "))
    };
    report.ambiguities.iter().map(line).collect()
}

#[test]
fn unordered_systems_give_one_result_in_any_order_of_registration() {
    for seed in 0..100 {
        let mut systems = vec![add_one(), double(), idle("a"), idle("z")];
        fastrand::Rng::with_seed(seed).shuffle(&mut systems);
        assert_eq!(score_after_a_frame(scoring().add(systems)), 4);
    }
    assert_eq!(ambiguities((double, add_one)), ["add_one double: resource Score"]);
}

#[test]
fn strict_mode_refuses_an_ambiguity_until_it_is_ordered_or_accepted() {
    let strict = |second: SystemDef| scoring().add((add_one, second)).strict(true).build();
    let message = strict(double()).unwrap_err().to_string();
    for word in ["add_one (", "double (", "resource Score", file!()] {
        assert!(message.contains(word), "{message}");
    }
    strict(double().after(add_one)).unwrap();
    strict(double().group(FixedStep)).unwrap();
    strict(double().last()).unwrap();
    strict(double().ambiguous_with(add_one)).unwrap();
    strict(double().ambiguous_with(Simulation)).unwrap();
}

#[test]
fn the_shuffle_finds_order_that_was_never_declared_and_keeps_what_was() {
    let outcomes = |second: fn() -> SystemDef| -> BTreeSet<_> {
        let run = |seed| score_after_a_frame(scoring().add((add_one, second())).shuffle(seed));
        (0..20).inspect(|&seed| assert_eq!(run(seed), run(seed))).map(run).collect()
    };
    assert_eq!(outcomes(double), [3, 4].into());
    assert_eq!(outcomes(|| double().before(add_one)), [3].into());
}

#[test]
fn an_ambiguity_names_exactly_the_data_in_conflict() {
    type Reader<'a> = (&'a Health, &'a Armour<(u8, u8)>, &'a mut u8);
    type Guarded<'a> = With<(Entity, Option<&'a mut Armour<(u8, u8)>>, &'a Health), &'a u8>;
    let found = ambiguities((
        SystemDef::new("a", |_: Query<Guarded>, _: Res<Score>| {}),
        SystemDef::new("b", |_: Query<Reader>, _: Res<Score>| {}),
    ));
    assert_eq!(found, ["a b: component Armour<(u8, u8)>"]);

    let found = ambiguities((
        SystemDef::new("a", |_: &mut World, _: EventWriter<u8>| {}),
        SystemDef::new("b", |_: Query<&Health>, _: Events<u8>| {}),
        SystemDef::new("c", |_: Commands| {}),
    ));
    assert_eq!(found, ["a b: component Health, events u8"]);
}

#[test]
fn what_a_predicate_reads_counts_towards_ambiguity() {
    let winning = |score: Res<Score>| score.0 > 9;
    let group = GroupDef::new("G").run_if(winning);
    assert_eq!(ambiguities((group, add_one)), ["G add_one: resource Score"]);
    let group = GroupDef::new("G").run_if(winning);
    assert!(ambiguities((group, add_one().group("G"))).is_empty());
}

#[test]
fn the_report_lists_implied_edges_and_those_between_strangers() {
    let systems = (add_one, double().after(add_one), idle("cheer").after(double).after(add_one));
    let report = scoring().add(systems).build().unwrap().graph().report();
    let ends = |link: &scree_scheduler::Link| format!("{} {}", link.earlier, link.later);

    let [implied] = &report.implied[..] else { panic!("{report}") };
    assert_eq!(ends(&implied.link), "add_one cheer");
    let chain: Vec<_> = implied.implied_by.iter().map(ends).collect();
    assert_eq!(chain, ["add_one double", "double cheer"]);
    let unrelated: Vec<_> = report.unrelated.iter().map(ends).collect();
    assert_eq!(unrelated, ["double cheer", "add_one cheer"]);
}

#[test]
fn an_edge_that_repeats_another_or_the_phases_is_implied() {
    let systems = (idle("a").before("b"), idle("b").after("a"), idle("c").after(Initialization));
    let report = scoring().add(systems).build().unwrap().graph().report();
    let implied: Vec<_> = report.implied.iter().map(|edge| &edge.link.declaration).collect();
    assert_eq!(implied, ["after = a", "after = Initialization"]);
}

#[test]
fn why_gives_the_chain_of_declarations() {
    let line = line!();
    let ai = GroupDef::new("Ai").before("move");
    let render = idle("render").after("move");
    let systems = (ai, idle("aim").group("Ai"), idle("move"), render, idle("hum"));
    let schedule = Schedule::builder().add(systems).build().unwrap();
    let why = |a, b| schedule.graph().why(a, b).to_string();

    let expected = format!(
        "aim (in Ai) runs before render:
  Ai   runs before  move     (before = move, {file}:{})
  move runs before  render   (after = move, {file}:{})",
        line + 1,
        line + 2,
        file = file!()
    );
    assert_eq!((why("aim", "render"), why("render", "aim")), (expected.clone(), expected));
    assert!(why("hum", "move").starts_with("nothing orders hum and move"));
    assert_eq!(why("aim", "Ai"), "aim runs as part of Ai");
    assert_eq!(why("aim", "gone"), "gone was not added to the schedule");
}
