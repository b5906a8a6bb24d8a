//! What runs at the same time, and on which thread.

use std::thread;
use std::time::Duration;

use scree_scheduler::prelude::*;

use crate::support::{Meeting, frame, idle};

fn run_on_four_threads(systems: impl SystemBundle) {
    let mut schedule = Schedule::builder().add(systems).threads(4).build().unwrap();
    frame(&mut schedule, &mut World::new());
}

#[test]
fn systems_neither_ordered_nor_in_conflict_run_at_the_same_time() {
    let [a, b, c, d] = Meeting::parties();
    run_on_four_threads((
        (GroupDef::new("G"), GroupDef::new("H").run_if(|| true)),
        SystemDef::new("a", move |_: Query<(&u8, &mut u16)>, _: Res<Time>| a.arrive()),
        SystemDef::new("b", move |_: Query<(&u8, &mut u32)>, _: Res<Time>| b.arrive()).group("G"),
        SystemDef::new("c", move |_: Commands, _: Events<u8>| c.arrive()).group("H"),
        SystemDef::new("d", move |_: Events<u8>| d.arrive()).calling_thread(),
    ));
}

#[test]
fn a_whole_world_system_runs_beside_one_that_needs_none_of_it() {
    let [a, b] = Meeting::parties();
    run_on_four_threads((
        SystemDef::new("a", move |_: &mut World| a.arrive()),
        SystemDef::new("b", move |_: ResMut<Time>| b.arrive()),
    ));
}

#[test]
fn input_and_drawing_stay_on_the_calling_thread_unless_they_opt_out() {
    let caller = thread::current().id();
    let stays = |name: String| {
        SystemDef::new(name, move || {
            // Time for a worker to take the next one, if it were allowed to.
            thread::sleep(Duration::from_millis(2));
            assert_eq!(thread::current().id(), caller);
        })
    };
    let [a, b] = Meeting::parties();
    run_on_four_threads((
        GroupDef::new("Ui").group(Presentation),
        [1, 2, 3].map(|n| stays(format!("input {n}")).group(Initialization)),
        [1, 2, 3].map(|n| stays(format!("ui {n}")).group("Ui")),
        [1, 2, 3].map(|n| stays(format!("asked {n}")).calling_thread()),
        SystemDef::new("draw", move || a.arrive()).group(Presentation),
        SystemDef::new("mix", move || b.arrive()).group(Presentation).any_thread(),
    ));
}

#[test]
fn systems_that_turn_slow_are_moved_to_the_workers() {
    struct Slow;
    let sleeper =
        |name| SystemDef::new(name, || thread::sleep(Duration::from_millis(1))).requires::<Slow>();
    let builder = Schedule::builder().add((sleeper("a"), sleeper("b"))).threads(2);
    let (mut schedule, mut world) = (builder.build().unwrap(), World::new());
    (0..10).for_each(|_| frame(&mut schedule, &mut world));
    assert_eq!(schedule.pool().jobs_shared(), 0);
    schedule.resources_mut().insert(Slow);
    (0..10).for_each(|_| frame(&mut schedule, &mut world));
    // One frame to notice, and one to find out which systems are slow.
    assert!(schedule.pool().jobs_shared() >= 8);
}

#[test]
fn an_ordered_chain_wakes_no_worker() {
    let chain = (idle("a"), idle("b").after("a"), idle("c").after("b"));
    let mut schedule = Schedule::builder().add(chain).threads(4).build().unwrap();
    (0..10).for_each(|_| frame(&mut schedule, &mut World::new()));
    assert_eq!(schedule.pool().jobs_shared(), 0);
}

#[test]
fn timings_are_kept_by_name_on_request() {
    let nap = Duration::from_millis(1);
    let sleeper = SystemDef::new("sleeper", move || thread::sleep(nap)).group(FixedStep);
    let mut schedule = Schedule::builder().add(sleeper).build().unwrap();
    assert_eq!(schedule.timing("sleeper"), None);
    schedule.record_timings(true);
    schedule.update(&mut World::new(), 0.06).unwrap();
    assert!(schedule.timing("sleeper").unwrap() >= 3 * nap);
    assert_eq!(schedule.timing("FixedStep"), schedule.timing("sleeper"));
    schedule.update(&mut World::new(), 0.0).unwrap();
    assert!(schedule.timings().all(|(_, time)| time.is_zero()) && schedule.timings().count() == 6);
}
