//! Profiling a crowd. No test can say what the times should be.

use crate::common::*;

#[test]
fn a_profile_counts_what_runs_and_leaves_the_crowd_as_it_was() {
    let text = "
        output = { type = 'layers', base = 'ramp', layers = [{ pose = 'far', weight = 'share' }] }
        parameters.share = 0
        controls = [{ type = 'joint', joint = 'root', set_translation = [0, 1, 0], weight = 0 }]";
    let mut actor = Actor::new(&point([ramp("ramp", 1.0), held("far", 10.0)]), text);
    for _ in 0..2 {
        actor.crowd.spawn();
    }
    actor.set("share", 0.5).step(0.2);
    let (mut before, mut after) = (Vec::new(), Vec::new());
    actor.crowd.snapshot(&mut before);

    let profile = actor.crowd.profile(2);
    let runs: Vec<_> = profile.instructions.iter().map(|own| (own.name, own.runs)).collect();
    assert_eq!(runs, [("blend", 3), ("override", 1)]);
    actor.crowd.snapshot(&mut after);
    assert_eq!(before, after);
    assert_near(actor.x(), 0.5 * 0.2 + 0.5 * 10.0);
}
