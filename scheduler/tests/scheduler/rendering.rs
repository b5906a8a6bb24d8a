//! The graph as text and as drawings.

use scree_scheduler::prelude::*;

use crate::support::{Library, idle};

struct Score(u32);
struct Health;

#[system]
fn add_one(mut score: ResMut<Score>) {
    score.0 += 1;
}

fn scoring() -> ScheduleBuilder {
    Schedule::builder().insert_resource(Score(1))
}

#[test]
fn the_graph_renders_as_text_dot_and_mermaid() {
    let systems = (
        GroupDef::new("Ai").before(add_one).sealed(),
        SystemDef::new("say \"hi\"", |_: Query<(&Health, &mut u8)>| {}).group("Ai"),
        (add_one, idle("tally").just_after(add_one)),
    );
    let schedule = scoring().add(systems).build().unwrap();
    let graph = schedule.graph();
    assert_eq!(
        graph.to_text(),
        "Initialization  [calling_thread]
LateSimulation
FixedStep  [repeats]
Simulation
  Ai  [sealed, before = add_one]
    say \"hi\"  reads: component Health  writes: component u8
  add_one  writes: resource Score
  tally  [just_after = add_one]
Presentation  [calling_thread]
"
    );

    let (dot, mermaid) = (graph.to_dot(), graph.to_mermaid());
    let id = |name: &str| {
        let line = mermaid.lines().find(|line| line.contains(&format!("[\"{name}\"]"))).unwrap();
        line.split('[').next().unwrap().rsplit(' ').next().unwrap().to_owned()
    };
    for (from, to) in [("Ai", "add_one"), ("add_one", "tally")] {
        assert!(mermaid.contains(&format!("{} --> {}\n", id(from), id(to))), "{mermaid}");
        assert!(dot.contains(&format!("{} -> {} [style=solid", id(from), id(to))), "{dot}");
    }
    assert!(dot.contains(r#"label="say \"hi\"""#) && mermaid.contains("say #34;hi#34;"));
    assert_eq!(dot.matches('{').count(), dot.matches('}').count());
    assert_eq!(mermaid.matches("subgraph").count(), mermaid.matches(" end\n").count());
}

#[test]
fn the_text_fits_100_columns_and_loses_nothing() {
    struct AComponentWithARatherLongName<const N: usize>;
    type C<const N: usize> = AComponentWithARatherLongName<N>;
    let busy = |_: Query<(&C<0>, &C<1>, &C<2>, &C<3>, &mut C<4>, &mut C<5>, &mut C<6>)>| {};
    let long_name = "ü".repeat(250);
    let nest = |depth: usize| match depth {
        0 => GroupDef::new("g0"),
        _ => GroupDef::new(format!("g{depth}")).group(format!("g{}", depth - 1)),
    };
    let systems = (
        (0..70).map(nest).collect::<Vec<_>>(),
        SystemDef::new("deep", busy).group("g69"),
        SystemDef::new("busy", busy).after(long_name.clone()).after("g0"),
        idle(&long_name),
    );
    let text = Schedule::builder().add(systems).build().unwrap().graph().to_text();
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    assert_eq!(text.matches('ü').count(), 500);
    for number in 0..7 {
        let name = format!("AComponentWithARatherLongName<{number}>");
        assert_eq!(text.matches(&name).count(), 2, "{text}");
    }
}

#[test]
fn a_library_is_shown_by_name_alone_unless_asked() {
    #[derive(SystemParam)]
    struct Ledger<'a> {
        _score: ResMut<'a, Score>,
        _time: Res<'a, Time>,
    }

    #[system(last)]
    fn audit(_: Ledger) {}

    #[system]
    fn spend(_: Ledger, _: Query<&Health>) {}

    let schedule = scoring().add((Library(audit), spend)).build().unwrap();
    let (brief, full) =
        (schedule.graph().to_text(), schedule.graph().render().internals(true).to_text());
    assert!(
        brief.contains("  spend  reads: component Health  writes: Ledger\n  audit\n"),
        "{brief}"
    );
    assert!(
        full.contains("  audit  [last]  reads: resource Time  writes: resource Score\n"),
        "{full}"
    );
}

#[test]
fn the_text_names_each_predicate() {
    fn is_winning(score: Res<Score>) -> bool {
        score.0 > 9
    }
    let (closure, line) = (idle("b").run_if(|| true), line!());
    let both =
        idle("a").run_if(is_winning).run_if(not(is_winning).or(Condition::new("luck", || true)));
    let text = scoring().add((both, closure)).build().unwrap().graph().to_text();
    assert!(
        text.contains("a  [run_if = is_winning, run_if = not(is_winning).or(luck)]\n"),
        "{text}"
    );
    assert!(text.contains(&format!("b  [run_if = closure at rendering.rs:{line}]\n")), "{text}");
}

#[test]
fn drawings_can_show_the_data_on_each_edge() {
    let systems = chain((
        SystemDef::new("hit", |_: EventWriter<Vec<u8>>, _: Query<&mut Health>, _: Res<Time>| {}),
        SystemDef::new("hear", |_: Events<Vec<u8>>, _: Query<&Health>, _: Res<Time>| {}),
        idle("hum"),
    ));
    let schedule = scoring().add(systems).build().unwrap();
    let labelled = schedule.graph().render().edge_data(true);
    let (dot, mermaid) = (labelled.to_dot(), labelled.to_mermaid());
    assert!(dot.contains(r#"[style=solid, label="component Health\nevents Vec<u8>", "#), "{dot}");
    assert!(mermaid.contains(r#" -->|"component Health<br>events Vec#60;u8#62;"| "#), "{mermaid}");
    assert_eq!(mermaid.matches("|\"").count(), 1, "{mermaid}");
    assert!(!(schedule.graph().to_dot() + &schedule.graph().to_mermaid()).contains("Health"));
}
