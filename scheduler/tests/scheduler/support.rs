//! Shared by the tests.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use scree_scheduler::ProblemKind;
use scree_scheduler::prelude::*;

/// Runs one frame of 20 ms: one tick, at the default rate.
pub fn frame(schedule: &mut Schedule, world: &mut World) {
    schedule.update(world, 0.02).unwrap();
}

/// A system that does nothing.
#[track_caller]
pub fn idle(name: &str) -> SystemDef {
    SystemDef::new(name.to_owned(), || {})
}

/// The names of the systems that ran.
#[derive(Default)]
pub struct Log(pub Vec<String>);

/// A system that writes its name in the [`Log`].
#[track_caller]
pub fn logger(name: &str) -> SystemDef {
    let entry = name.to_owned();
    SystemDef::new(name.to_owned(), move |mut log: ResMut<Log>| log.0.push(entry.clone()))
}

/// Builds a schedule that has a [`Log`].
pub fn logged(bundle: impl SystemBundle) -> Schedule {
    Schedule::builder().insert_resource(Log::default()).add(bundle).build().unwrap()
}

/// Empties the log, and returns it as one line.
pub fn take_log(schedule: &mut Schedule) -> String {
    std::mem::take(&mut schedule.resource_mut::<Log>().0).join(" ")
}

/// What one more frame logs.
pub fn next_frame(schedule: &mut Schedule) -> String {
    frame(schedule, &mut World::new());
    take_log(schedule)
}

/// The text of the one problem that `bundle` has, which must be of this kind.
#[track_caller]
pub fn only_problem(bundle: impl SystemBundle, kind: ProblemKind) -> String {
    let error = Schedule::builder().add(bundle).build().unwrap_err();
    let kinds: Vec<_> = error.problems().iter().map(|problem| problem.kind()).collect();
    assert_eq!(kinds, [kind], "{error}");
    error.to_string()
}

/// Proves that things run at the same time: none gets past `arrive` until all have come.
#[derive(Clone)]
pub struct Meeting(Arc<(Mutex<usize>, Condvar)>);

impl Meeting {
    pub fn parties<const N: usize>() -> [Self; N] {
        let meeting = Self(Arc::new((Mutex::new(N), Condvar::new())));
        std::array::from_fn(|_| meeting.clone())
    }

    pub fn arrive(&self) {
        let (absent, changed) = &*self.0;
        let mut absent = absent.lock().unwrap();
        *absent -= 1;
        changed.notify_all();
        // The limit only turns a hang into a failure.
        let waited = changed.wait_timeout_while(absent, Duration::from_secs(30), |left| *left > 0);
        assert!(!waited.unwrap().1.timed_out(), "the others never came");
    }
}

/// Panics without the noise of the panic hook.
pub fn quiet_panic(message: &str) {
    std::panic::resume_unwind(Box::new(message.to_owned()));
}

/// Adds its contents as a library would.
pub struct Library<B>(pub B);

impl<B: SystemBundle> SystemBundle for Library<B> {
    const INTERNAL: bool = true;

    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        builder.add(self.0)
    }
}
