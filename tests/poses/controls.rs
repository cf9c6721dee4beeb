//! Each kind of control, alone, against the oracle.
//!
//! The oracle starts from the pose that the engine makes without the control. So only the control's own rounding
//! stands between the two, and bounds are far tighter than for a whole graph.

use crate::compare::Judge;
use crate::oracle::{Estimate, Joint, Oracle, Pose};
use crate::random::{Scene, for_cases};
use std::cell::Cell;
use throng::CrowdOptions;

const FRAMES: usize = 5;

fn agrees(kind: &str) {
    // The parts of joints that the control changed, and those of them that are held to a hundredth of that change.
    let (judge, changed, held) = (Judge::default(), Cell::new(0), Cell::new(0));
    for_cases(96, 7, |case| {
        let Some(scene) = Scene::of_control(case, kind) else { return };
        let (bare, mut oracle) = (scene.without_controls(), Oracle::new(&scene.definition, &scene.asset));
        oracle.set_ground(scene.ground());
        let mut crowds = [&scene, &bare].map(|scene| scene.crowd(CrowdOptions::default().threads(1)));
        let ids = crowds.each_mut().map(|crowd| crowd.spawn());
        for frame in 0..FRAMES {
            let dt = scene.dt(frame) / 4.0;
            for (name, value) in scene.parameters(0, frame) {
                oracle.set(name, value);
                crowds[0].set(ids[0], scene.graph.parameter(name).unwrap(), value).unwrap();
            }
            crowds.iter_mut().for_each(|crowd| crowd.update(dt).unwrap());
            oracle.advance(dt);
            let joints = crowds[1].local(ids[1]).unwrap().iter().copied().map(Joint::of).collect();
            let curves = crowds[1].curves(ids[1]).unwrap().iter().map(|&curve| Estimate::of([curve])).collect();
            let before = Pose { joints, curves };
            let after = oracle.controlled(&scene.definition.controls, before.clone());
            judge.check(&crowds[0], ids[0], &after);
            for (before, after) in before.joints.iter().zip(&after.joints) {
                let moved = (before.translation.value.distance(after.translation.value), after.translation.error);
                let turned = (before.rotation.quat().angle_between(after.rotation.quat()) / 2.0, after.rotation.error);
                for (change, bound) in [moved, turned].into_iter().filter(|part| part.0 > 0.01) {
                    changed.update(|count| count + 1);
                    held.update(|count| count + usize::from(bound < change / 100.0));
                }
            }
        }
    });
    println!("{kind}: {held:?} of {changed:?}, {judge:?}");
    assert!(changed.get() > 100 && held.get() * 10 > changed.get() * 9, "{held:?} of {changed:?}");
}

macro_rules! agree {
    ($($kind:ident),+) => {
        $(#[test]
        fn $kind() {
            agrees(stringify!($kind));
        })+
    };
}

agree!(aim, chain_ik, foot_placement, hug_ground, joint, spline, trail, turret, twist, two_bone_ik);
