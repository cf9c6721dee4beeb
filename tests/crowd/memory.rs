//! Memory that the host supplies.

#![allow(unsafe_code, reason = "an allocator is unsafe to implement")]

use crate::assert_refused;
use crate::common::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use throng::ErrorKind::Limit;
use throng::{Crowd, CrowdOptions, Graph, Output};

/// Gives out dirty memory up to a budget of bytes, and knows what is out.
struct Budget(usize, Mutex<BTreeMap<usize, Layout>>);

impl Budget {
    fn bytes(&self) -> usize {
        self.1.lock().unwrap().values().map(Layout::size).sum()
    }
}

// SAFETY: the memory is the system allocator's.
unsafe impl GlobalAlloc for Budget {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > self.0 - self.bytes() {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller vouches for the layout, and the budget is small enough to be had.
        let start = unsafe {
            let start = System.alloc(layout);
            start.write_bytes(0xff, layout.size());
            start
        };
        self.1.lock().unwrap().insert(start.addr(), layout);
        start
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        assert_eq!(self.1.lock().unwrap().remove(&start.addr()), Some(layout));
        // SAFETY: it came from `alloc` with this layout.
        unsafe { System.dealloc(start, layout) }
    }
}

fn graph() -> Graph {
    compile(&point([ramp("ramp", 1.0)]), "output = 'ramp'")
}

/// A crowd with the memory for so many characters, each of whose one matrix takes a cache line.
fn crowd(graph: &Graph, characters: usize) -> (Crowd, Arc<Budget>) {
    let budget = Arc::new(Budget(characters * (graph.state_bytes() + 64), Mutex::default()));
    (Crowd::with_options(graph, CrowdOptions::default().allocator(budget.clone())).unwrap(), budget)
}

#[test]
fn characters_live_in_the_hosts_memory_and_all_of_it_goes_back() {
    let (mut crowd, budget) = crowd(&graph(), 1000);
    let first = crowd.spawn();
    crowd.advance(0.25).unwrap();
    let last = [(); 99].map(|()| crowd.spawn())[98];
    assert_eq!(crowd.skinning(last, 0).unwrap()[0].0, [0.0; 12]);
    crowd.load(&crowd.save()).and_then(|_| crowd.reload(&graph())).and_then(|_| crowd.update(0.25)).unwrap();
    assert_eq!([first, last].map(|id| crowd.skinning(id, 0).unwrap()[0].translation()[0]), [0.5, 0.25]);

    assert!(budget.1.lock().unwrap().contains_key(&crowd.buffer(Output::Skinning(0)).unwrap().0.as_ptr().addr()));
    assert_eq!(budget.bytes(), 100 * (crowd.graph().state_bytes() + 64));
    drop(crowd);
    assert_eq!(budget.bytes(), 0);
}

#[test]
fn a_crowd_that_is_refused_memory_stays_as_it_was() {
    const CAUSE: &str = "there is no memory for so many characters";
    let graph = graph();
    let (mut crowd, _) = crowd(&graph, 10);
    crowd.reserve(10).unwrap();
    let ids = [(); 10].map(|()| crowd.spawn());
    crowd.advance(0.25).unwrap();
    assert_refused(crowd.reserve(1), Limit, CAUSE);
    assert_refused(crowd.reserve(usize::MAX), Limit, CAUSE);

    let (mut larger, mut snapshot) = (Crowd::new(&graph), Vec::new());
    (0..11).for_each(|_| _ = larger.spawn());
    larger.snapshot(&mut snapshot);
    for refused in [crowd.restore(&snapshot), crowd.load(&larger.save()).map(drop), crowd.reload(&graph).map(drop)] {
        let error = refused.unwrap_err();
        assert!(error.kind() == Limit && error.message().ends_with(CAUSE), "{error}");
    }

    crowd.despawn(ids[0]).and_then(|()| crowd.reserve(1)).and_then(|()| crowd.update(0.25)).unwrap();
    assert_eq!((crowd.len(), crowd.skinning(ids[9], 0).unwrap()[0].translation()[0]), (9, 0.5));
}
