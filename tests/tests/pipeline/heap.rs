//! An allocator that counts what one test and its workers do, while other tests run beside it.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Barrier;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

use scree_physics::scheduler::Pool;

/// The use of the heap by some threads.
#[derive(Default)]
pub struct Heap {
    allocations: AtomicUsize,
    bytes: AtomicIsize,
}

thread_local! {
    static HEAP: Cell<Option<&'static Heap>> = const { Cell::new(None) };
}

impl Heap {
    /// Starts counting on this thread and on each of the pool's.
    pub fn watch(pool: Pool) -> &'static Self {
        let heap: &'static Self = Box::leak(Box::default());
        // No thread can take a second index, so each takes one.
        let all = Barrier::new(pool.threads());
        pool.for_each_index(pool.threads(), |_| {
            all.wait();
            HEAP.set(Some(heap));
        });
        heap
    }

    /// How often memory has been asked for.
    pub fn allocations(&self) -> usize {
        self.allocations.load(Relaxed)
    }

    /// How much more is held than at the start.
    pub fn bytes(&self) -> isize {
        self.bytes.load(Relaxed)
    }
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(heap) = HEAP.get() {
            heap.allocations.fetch_add(1, Relaxed);
            heap.bytes.fetch_add(layout.size() as isize, Relaxed);
        }
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if let Some(heap) = HEAP.get() {
            heap.bytes.fetch_sub(layout.size() as isize, Relaxed);
        }
        // SAFETY: `alloc` had this pointer from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn the_count_includes_the_workers() {
    let workers = scree_physics::scheduler::WorkerPool::new(3);
    let (heap, all) = (Heap::watch(workers.handle()), Barrier::new(3));
    workers.handle().for_each_index(3, |_| {
        all.wait();
        drop(std::hint::black_box(Box::new(0)));
    });
    assert_eq!((heap.allocations(), heap.bytes()), (3, 0));
}
