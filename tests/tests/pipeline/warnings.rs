//! The warnings that a test's own thread logs.

use std::cell::RefCell;
use std::fmt::Debug;

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

thread_local! {
    static LOGGED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Does `work`, and gives the warnings that it logged on this thread.
pub fn warnings(work: impl FnOnce()) -> Vec<String> {
    // Fails for all but the first test to get here, which has then done the same.
    let _ = tracing::subscriber::set_global_default(Listener);
    LOGGED.take();
    work();
    LOGGED.take()
}

/// A subscriber is for the whole process, so the game that has none runs in another.
#[test]
fn with_no_subscriber_a_body_that_is_set_aside_is_reported_on_standard_error() {
    use scree_tests::d2::*;

    if std::env::var_os("SCREE_TEST_CHILD").is_some() {
        let mut world = World::new();
        world.spawn((RigidBody::dynamic().with_mass(f32::NAN),));
        let builder = Schedule::builder().add(Physics::new(Settings::default()));
        return builder.build().unwrap().run_ticks(&mut world, 1).unwrap();
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(["warnings::with_no_subscriber", "--nocapture"]).env("SCREE_TEST_CHILD", "1");
    let errors = String::from_utf8(child.output().unwrap().stderr).unwrap();
    assert!(errors.contains("warning: entity 0v1 is set aside: RigidBody.mass"), "{errors}");
}

struct Listener;

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() == Level::WARN
    }

    fn event(&self, event: &Event) {
        event.record(&mut |_: &_, message: &dyn Debug| {
            LOGGED.with_borrow_mut(|logged| logged.push(format!("{message:?}")));
        });
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
