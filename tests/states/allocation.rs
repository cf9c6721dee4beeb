//! The lists of a step are as large as any graph can need.

use crate::counting::allocations_so_far;
use crate::random_graph::{RandomGraph, Style};
use throng::{Crowd, CrowdOptions};

#[test]
fn no_random_graph_allocates_in_a_frame() {
    for seed in 200..400 {
        let random = RandomGraph::new(seed, Style::Wild);
        let random = if seed.is_multiple_of(4) { random.remembering() } else { random };
        let options = CrowdOptions::default().threads(1).events_per_character(1000);
        let mut crowd = Crowd::with_options(&random.compile(), options).unwrap();
        let id = crowd.spawn();
        for frame in random.timeline(seed, 120) {
            frame.give(&mut crowd, id);
            let before = allocations_so_far();
            crowd.update(frame.dt).unwrap();
            assert!(before > 0 && allocations_so_far() == before, "seed {seed}\n{}", random.text);
        }
    }
}
