use crate::batches::everything;
use crate::support::OUTPUTS;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use throng::{Crowd, CrowdOptions, Transform};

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
fn trails_sweeps_and_both_evaluations_allocate_nothing() {
    let graph = everything();
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1).outputs(OUTPUTS)).unwrap();
    let (ids, blade, mut hits) = ([crowd.spawn(), crowd.spawn()], graph.sweep("blade").unwrap(), 0);
    let before = ALLOCATIONS.get();
    for _ in 0..100 {
        crowd.update(0.03).unwrap();
        crowd.evaluate_after_physics(&ids, &[None, Some(&[Transform::IDENTITY; 3])]).unwrap();
        for segment in crowd.sweep(ids[0], blade).unwrap() {
            hits += usize::from(crowd.hit(ids[0], blade, segment.point as u64).unwrap());
        }
    }
    assert_eq!((ALLOCATIONS.get(), hits), (before, 3 * 4));
}
