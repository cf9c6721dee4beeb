//! Controls. A solver gives new rotations; how far the engine may be from them is found by shaking its input.

use super::estimate::apart;
use super::inputs::Inputs;
use super::{Estimate, Joint, Pose, two_bone_ik};
use crate::random::Dice;
use glam::{DQuat, DVec4};
use throng::asset::Skeleton;
use throng::model::{Control, ControlKind};

const SHAKES: usize = 6;
/// Random shakes fall short of the worst direction, by less than this.
const MARGIN: f64 = 3.0;

pub fn apply(control: &Control, skeleton: &Skeleton, inputs: &Inputs, mut pose: Pose) -> Pose {
    let weight = inputs.weight(&control.weight);
    if weight == 0.0 {
        return pose;
    }
    let solve = |local: &dyn Fn(usize) -> Joint| -> Vec<(usize, DQuat)> {
        match &control.kind {
            ControlKind::TwoBoneIk(settings) => two_bone_ik::solve(settings, skeleton, inputs, local),
            #[allow(unreachable_patterns)]
            other => unimplemented!("{other:?}"),
        }
    };
    let exact = solve(&|joint| pose.joints[joint]);
    let shake = |round: usize| solve(&|joint| shaken(pose.joints[joint], (joint * SHAKES + round) as u64));
    let shaken: Vec<_> = (0..SHAKES).map(shake).collect();
    for (index, (joint, rotation)) in exact.into_iter().enumerate() {
        let spread = shaken.iter().map(|other| apart(other[index].1.into(), rotation.into())).fold(0.0, f64::max);
        let (solved, animated) = (Estimate::new(rotation.into(), MARGIN * spread), pose.joints[joint].rotation);
        let solved = Estimate { error: solved.error.max(animated.error), ..solved };
        pose.joints[joint].rotation = Estimate::nlerp(&[(1.0 - weight, animated), (weight, solved)]);
    }
    pose
}

/// A joint with each part moved by its whole error, in a random direction.
fn shaken(Joint { translation, rotation, scale }: Joint, seed: u64) -> Joint {
    let mut dice = Dice::new(seed);
    let mut shake = |part: Estimate| {
        let direction = DVec4::from([(); 4].map(|()| f64::from(dice.between(-1.0, 1.0)))).normalize();
        Estimate { value: part.value + direction * part.error, ..part }
    };
    Joint { translation: shake(translation), rotation: shake(rotation), scale: shake(scale) }
}
