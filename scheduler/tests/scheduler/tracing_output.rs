//! What a stock subscriber shows.

use std::io;
use std::sync::{Arc, Mutex};

use scree_scheduler::prelude::*;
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

fn traced(threads: usize) -> String {
    let output = Output::default();
    let writer = output.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_writer(move || writer.clone())
        .with_ansi(false)
        .with_span_events(FmtSpan::NEW)
        .finish();
    // With only one subscriber alive, `tracing` asks whichever thread first meets a span whether
    // it is wanted, and remembers the answer. Other tests run beside this one, with none.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    tracing::subscriber::with_default(subscriber, || {
        let systems = (Ai, think, fidget, idle("hum").group(FixedStep).before(Presentation));
        let builder = Schedule::builder().add(systems).threads(threads).always_parallel(true);
        frame(&mut builder.build().unwrap(), &mut World::new());
    });
    String::from_utf8(output.0.lock().unwrap().clone()).unwrap()
}

#[test]
fn a_subscriber_sees_the_tree_the_warnings_and_a_named_span_for_each_run() {
    for threads in [1, 3] {
        let output = traced(threads);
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
