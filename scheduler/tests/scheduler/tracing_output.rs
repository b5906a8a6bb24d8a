//! What a stock subscriber shows.

use std::io;
use std::process::Command;
use std::sync::{Arc, Mutex};

use scree_scheduler::prelude::*;
use tracing::Level;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::support::{frame, idle};

#[derive(Clone, Default)]
struct Output(Arc<Mutex<Vec<u8>>>);

impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[group(group = FixedStep)]
struct Ai;

#[system(group = Ai, name = "Think")]
fn think(_: ResMut<Time>) {}

#[system(group = Ai)]
fn fidget(_: Res<Time>) {}

/// What a subscriber at `level` shows of the build and one frame.
fn traced(level: Level, threads: usize, systems: impl SystemBundle) -> String {
    let output = Output::default();
    let writer = output.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_writer(move || writer.clone())
        .with_ansi(false)
        .with_max_level(level)
        .with_span_events(FmtSpan::NEW)
        .finish();
    // With only one subscriber alive, `tracing` asks whichever thread first meets a span whether
    // it is wanted, and remembers the answer. Other tests run beside this one, with none.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    tracing::subscriber::with_default(subscriber, || {
        let builder = Schedule::builder().add(systems).threads(threads).always_parallel(true);
        frame(&mut builder.build().unwrap(), &mut World::new());
    });
    String::from_utf8(output.0.lock().unwrap().clone()).unwrap()
}

#[test]
fn a_subscriber_sees_the_tree_the_warnings_and_a_named_span_for_each_run() {
    for threads in [1, 3] {
        let systems = (Ai, think, fidget, idle("hum").group(FixedStep).before(Presentation));
        let output = traced(Level::INFO, threads, systems);
        let expected = [
            "\n    Think  writes: resource Time\n",
            "\n  hum  [before = Presentation]\n",
            "WARN scree_scheduler: Think (",
            "conflict over resource Time",
            " frame{number=1}:FixedStep:Ai: scree_scheduler: new",
            " frame{number=1}:FixedStep:Ai:Think: scree_scheduler: new",
            " frame{number=1}:FixedStep:Ai:fidget: scree_scheduler: new",
            " frame{number=1}:FixedStep:system{name=\"hum\"}: scree_scheduler: new",
            " frame{number=1}:Presentation: scree_scheduler: new",
        ];
        for text in expected {
            assert_eq!(output.matches(text).count(), 1, "{text:?} in\n{output}");
        }
    }
}

#[test]
fn at_debug_a_subscriber_hears_of_skips_commands_and_events() {
    struct Boss;
    struct Hit;
    fn never() -> bool {
        false
    }
    let hear = |mut hits: Events<Hit>| _ = hits.read().take(2).count();
    let systems = || {
        let shoot = |mut hits: EventWriter<Hit>, mut commands: Commands| {
            hits.extend([Hit, Hit, Hit]);
            commands.spawn(());
            commands.send_event(7u8);
        };
        (
            SystemDef::new("shoot", shoot).group(FixedStep),
            SystemDef::new("hear", hear),
            SystemDef::new("deaf", hear).run_if(never),
            idle("fight").requires::<Boss>(),
            idle("hum"),
        )
    };
    for threads in [1, 3] {
        let output = traced(Level::DEBUG, threads, systems());
        let expected = [
            "shoot sent 3 of the event Hit\n",
            "commands are applied at the end of FixedStep: 2 from shoot\n",
            "the event u8 is sent\n",
            "hear read 2 of the event Hit\n",
            "deaf is skipped: `run_if = never` is false\n",
            "deaf misses 3 of the event Hit\n",
            "fight is skipped: it requires Boss, which does not exist\n",
        ];
        for text in expected {
            assert_eq!(output.matches(text).count(), 1, "{text:?} in\n{output}");
        }
    }
    assert!(!traced(Level::INFO, 1, systems()).contains("skipped"));
}

/// It runs itself in a process of its own, to read that one's standard error.
#[test]
fn with_no_subscriber_each_warning_goes_to_standard_error_once() {
    const CHILD: &str = "SCREE_TEST_WARNS";
    if std::env::var_os(CHILD).is_some() {
        let set =
            |name| SystemDef::new(name, |mut commands: Commands| commands.insert_resource(1u8));
        let mut schedule =
            Schedule::builder().add((Ai, think, fidget, set("a"), set("b"))).build().unwrap();
        return (0..3).for_each(|_| frame(&mut schedule, &mut World::new()));
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output =
        child.args(["with_no_subscriber", "--nocapture"]).env(CHILD, "1").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    let [built, ran] = errors.lines().collect::<Vec<_>>()[..] else { panic!("{errors}") };
    assert!(built.starts_with("warning: Think (") && built.contains("resource Time"), "{built}");
    assert!(ran.starts_with("warning: a (") && ran.contains("u8 (through commands)"), "{ran}");
}
