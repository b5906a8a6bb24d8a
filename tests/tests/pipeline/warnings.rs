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
