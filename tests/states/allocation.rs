//! The lists of a step are as large as any graph can need.

use crate::random_graph::{RandomGraph, Style};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use throng::{Crowd, CrowdOptions};

thread_local! {
    /// For each thread, since other tests run meanwhile.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[allow(unsafe_code)]
// SAFETY: every call goes to the system's allocator. Growing and zeroing go through `alloc` by default.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `alloc` above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn no_random_graph_allocates_in_a_frame() {
    for seed in 200..400 {
        let random = RandomGraph::new(seed, Style::Wild);
        let options = CrowdOptions::default().threads(1).events_per_character(1000);
        let mut crowd = Crowd::with_options(&random.compile(), options).unwrap();
        let id = crowd.spawn();
        for frame in random.timeline(seed, 120) {
            frame.give(&mut crowd, id);
            let before = ALLOCATIONS.get();
            crowd.update(frame.dt).unwrap();
            assert!(before > 0 && ALLOCATIONS.get() == before, "seed {seed}\n{}", random.text);
        }
    }
}
