//! A steady frame allocates nothing.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use scree_scheduler::prelude::*;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::support::frame;

thread_local! {
    /// For each thread, because other tests run beside this one.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` had this pointer from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[system(group = FixedStep, run_if = |time: Res<Time>| time.in_tick())]
fn grow(mut sizes: Query<&mut u32>, mut events: EventWriter<u64>) {
    sizes.par_for_each(|size| *size += 1);
    events.extend(0..10);
}

#[system]
fn churn(marked: Query<(Entity, &bool)>, mut queue: Local<CommandQueue>, mut commands: Commands) {
    marked.iter().for_each(|(entity, _)| queue.despawn(entity));
    commands.append(&mut queue);
    commands.spawn((true,));
}

#[system]
fn listen(mut events: Events<u64>, pool: Pool) {
    pool.for_each(events.read(), |_| {});
}

#[test]
fn steady_frames_and_repeated_closures_allocate_nothing() {
    // A subscriber that listens at `debug`, but not to the scheduler, must cost nothing either.
    let filter = Targets::new().with_target("another_crate", Level::DEBUG);
    let _listening = tracing::subscriber::set_default(tracing_subscriber::registry().with(filter));
    // Only the calling thread is counted, but with one thread it runs everything.
    for threads in [1, 3] {
        let builder = Schedule::builder().add((grow, churn, listen)).threads(threads);
        let mut schedule = builder.always_parallel(true).build().unwrap();
        let mut world = World::new();
        world.spawn_batch((0..3000u32).map(|size| (size,))).for_each(drop);
        let mut allocations_in = |frames| {
            let before = ALLOCATIONS.get();
            for _ in 0..frames {
                frame(&mut schedule, &mut world);
                let count = |sizes: Query<&u32>, events: Events<u64>| sizes.len() + events.len();
                assert_eq!(schedule.run(&mut world, count).unwrap(), 3010);
            }
            ALLOCATIONS.get() - before
        };
        assert!(allocations_in(10) > 0);
        assert_eq!(allocations_in(50), 0, "on {threads} threads");
    }
}
