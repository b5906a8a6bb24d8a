//! The report finds what is seen a frame late, and is silent about what is not.

use scree_scheduler::prelude::*;
use scree_scheduler::{LagKind, Report};

use crate::support::{Library, frame, idle};

#[allow(dead_code, reason = "its `main` is for `cargo run`")]
#[path = "../../examples/late_frame.rs"]
mod late_frame;

struct Position;
struct Speed;
struct Enemy;
struct Player;
struct Hit;
#[derive(Default)]
struct Camera;
#[derive(Default)]
struct Wave;

#[system(group = FixedStep)]
fn advance(_: Query<(&mut Position, &Speed)>) {}

#[system(group = LateSimulation)]
fn follow(_: Query<&Position>, _: ResMut<Camera>) {}

#[system(group = Presentation)]
fn draw(_: Query<&Position>, _: Res<Camera>) {}

#[system]
fn spawn(mut commands: Commands) {
    commands.spawn((Enemy, Speed));
}

#[system(after = spawn)]
fn aim(_: Query<With<Entity, &Enemy>>) {}

#[system]
fn shoot(_: EventWriter<Hit>) {}

#[system(before = shoot)]
fn hear(_: Events<Hit>) {}

fn game(systems: impl SystemBundle) -> Schedule {
    Schedule::builder().insert_resource(Camera).insert_resource(Wave).add(systems).build().unwrap()
}

fn lines(report: &Report) -> Vec<String> {
    let line = |lag: &scree_scheduler::Lag| {
        format!("{} < {}: {}; {}", lag.reader, lag.writer, lag.data.join(", "), lag.mend)
    };
    report.lags.iter().map(line).collect()
}

fn lags(systems: impl SystemBundle) -> Vec<String> {
    lines(&game(systems).graph().report())
}

#[test]
fn each_kind_of_lag_is_named_with_its_writer_and_its_mend() {
    let report = game((advance, follow, draw, spawn, aim, shoot, hear)).graph().report();
    let kinds: Vec<_> = report.lags.iter().map(|lag| lag.kind).collect();
    assert_eq!(kinds, [LagKind::Value, LagKind::Event, LagKind::Commands]);
    let [value, event, commands] = &lines(&report)[..] else { panic!("{report}") };
    assert_eq!(value, "follow < advance: component Position; move follow to `group = Simulation`");
    let mend = "declare `after = shoot` on hear, and drop (before = shoot, ";
    assert!(event.starts_with(&format!("hear < shoot: events Hit; {mend}{}", file!())), "{event}");
    assert_eq!(commands, "aim < spawn: the commands of spawn; declare `apply_commands` on aim");
    assert!(report.unrelated.is_empty(), "the order after the spawner is not needless");
}

#[test]
fn a_game_that_takes_the_mends_gets_an_empty_report() {
    let hear = SystemDef::new("hear", |_: Events<Hit>| {}).after(shoot);
    let mended = (follow().group(Simulation), aim().apply_commands(), hear);
    let mut schedule = game((advance, draw, spawn, shoot, mended));
    frame(&mut schedule, &mut World::new());
    assert!(schedule.graph().report().is_empty(), "{}", schedule.graph().report());
}

#[test]
fn a_declaration_accepts_one_lag_and_no_other() {
    #[system(group = Initialization, accepts_lag = FixedStep)]
    fn peek(_: Query<&Position>, _: Events<Hit>) {}

    let accepted = (follow().accepts_lag(advance), aim().accepts_lag(spawn), peek);
    assert_eq!(
        lags((advance, spawn, shoot, accepted)),
        ["peek < shoot: events Hit; move peek to `group = Simulation`, with `after = shoot`"]
    );
}

#[test]
fn input_that_is_read_after_the_ticks_is_late_for_them() {
    let systems = (
        SystemDef::new("steer", |_: Res<Wave>, _: Query<&mut Speed>| {}).group(FixedStep),
        SystemDef::new("input", |_: ResMut<Wave>| {}),
    );
    assert_eq!(
        lags(systems),
        ["steer < input: resource Wave; move input to `group = LateSimulation`"]
    );
}

#[test]
fn a_read_that_feeds_its_own_writer_is_a_loop_and_no_lag() {
    let steer = || SystemDef::new("steer", |_: Query<(&Position, &mut Speed)>| {});
    assert_eq!(lags((advance, draw, steer().group(LateSimulation))), [""; 0]);
    assert_eq!(lags((advance, draw, steer().group(FixedStep).before(advance))), [""; 0]);

    let sense = SystemDef::new("sense", |_: Query<&Position>, _: ResMut<Wave>| {});
    let act = SystemDef::new("act", |_: Res<Wave>, _: Query<&mut Speed>| {});
    assert_eq!(lags((advance, draw, chain((sense, act)).group(LateSimulation))), [""; 0]);
}

#[test]
fn a_camera_is_late_even_if_the_controls_are_relative_to_it() {
    let control = SystemDef::new("control", |_: Res<Camera>, _: Query<&mut Speed>| {});
    assert_eq!(lags((advance, follow, draw, control.group(FixedStep).before(advance))).len(), 1);
}

#[test]
fn what_is_current_or_never_shared_is_not_late() {
    type Players<'a> = With<&'a Position, &'a Player>;
    type Others<'a> = Without<&'a mut Position, &'a Player>;
    let systems = chain((
        SystemDef::new("fill", |_: ResMut<Wave>| {}),
        SystemDef::new("look", |_: Res<Wave>, _: Res<Time>, _: Query<Players>, _: Res<Camera>| {}),
        SystemDef::new("reset", |_: ResMut<Wave>, _: ResMut<Time>, _: Query<Others>| {}),
        SystemDef::new("set up", |_: ResMut<Camera>| {}).once(),
    ));
    assert_eq!(lags(systems), [""; 0]);
}

#[test]
fn commands_that_have_been_seen_to_matter_are_late_whatever_else_is_shared() {
    let spawn = SystemDef::new("spawn", |_: ResMut<Wave>, mut commands: Commands| {
        commands.spawn((Enemy, Position));
    });
    let systems = chain((
        spawn,
        SystemDef::new("cheer", |_: Res<Wave>, _: Query<With<&Position, &Player>>| {}),
        idle("hum"),
        SystemDef::new("aim", |_: Res<Wave>, _: Query<With<&Position, &Enemy>>| {}),
    ));
    let mut schedule = game(systems);
    assert_eq!(lines(&schedule.graph().report()), [""; 0]);
    frame(&mut schedule, &mut World::new());
    assert_eq!(
        lines(&schedule.graph().report()),
        ["aim < spawn: the commands of spawn (Enemy, Position); declare `apply_commands` on aim"]
    );
}

#[test]
fn a_library_is_judged_by_what_it_says_it_does_and_its_own_order_is_left_out() {
    let library = || {
        let step = SystemDef::new("step", |_: &mut World| {}).acts_on::<Query<&mut Position>>();
        let members = (idle("a").before("b"), idle("b").after("a"), step);
        Library((GroupDef::new("Engine").group(FixedStep), chain(members).group("Engine")))
    };
    assert!(game(library()).graph().report().is_empty());
    let report = game((library(), follow)).graph().report();
    assert!(report.to_string().contains("written by  step in Engine\n"), "{report}");
    assert!(game((library(), follow().accepts_lag("Engine"))).graph().report().is_empty());
}

#[test]
fn the_manual_shows_the_real_output_of_the_example() {
    let manual = include_str!("../../../docs/ordering.md");
    let transcript = late_frame::transcript().unwrap().replace('\\', "/");
    let transcript = transcript.replace("tests/scheduler/../../", "");
    let parts: Vec<_> = transcript.split_terminator("\n\n").collect();
    assert_eq!(parts.len(), 6);
    // The manual leaves out the mended tree.
    for part in [0, 1, 2, 3, 5].map(|at| parts[at]) {
        assert!(manual.contains(&format!("\n{part}\n")), "the manual lacks\n{part}");
    }
}
