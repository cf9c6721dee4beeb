use crate::batches::everything;
use crate::counting::allocations_so_far;
use crate::support::OUTPUTS;
use throng::{Crowd, CrowdOptions, Transform};

#[test]
fn trails_sweeps_and_both_evaluations_allocate_nothing() {
    let graph = everything();
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1).outputs(OUTPUTS)).unwrap();
    let (ids, blade, mut hits) = ([crowd.spawn(), crowd.spawn()], graph.sweep("blade").unwrap(), 0);
    let before = allocations_so_far();
    for _ in 0..100 {
        crowd.update(0.03).unwrap();
        crowd.evaluate_after_physics(&ids, &[None, Some(&[Transform::IDENTITY; 3])]).unwrap();
        for segment in crowd.sweep(ids[0], blade).unwrap() {
            hits += usize::from(crowd.hit(ids[0], blade, segment.point as u64).unwrap());
        }
    }
    assert_eq!((allocations_so_far(), hits), (before, 3 * 4));
}
