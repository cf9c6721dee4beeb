//! Retargeting between real rigs, with no joint map.

use crate::shared::shared;
use crate::support::pose;
use glam::DVec3;
use throng_core::asset::Asset;
use throng_import::{Options, TransferOptions, load, retarget};

/// A file, and its left thigh, shin, foot, toes, upper arm, forearm and hand.
type Rig = (&'static str, &'static str);
const CMU: Rig = ("bvh/cmu_12_01_walk.bvh", "LeftUpLeg LeftLeg LeftFoot LeftToeBase LeftArm LeftForeArm LeftHand");
const UAL: Rig =
    ("ual/ual.gltf", "DEF-thigh.L DEF-shin.L DEF-foot.L DEF-toe.L DEF-upper_arm.L DEF-forearm.L DEF-hand.L");
const KNIGHT: Rig = ("kaykit/Knight.glb", "upperleg.l lowerleg.l foot.l toes.l upperarm.l lowerarm.l wrist.l");
const MANNEQUIN: Rig = ("gltf/mannequiny.glb", "thigh.l calf.l foot.l ball.l upperarm.l lowerarm.l hand.l");

const RATE: f64 = 24.0;

/// For each frame, the places of one side's seven joints, in leg lengths.
fn trace(asset: &Asset, (_, names): Rig, is_right: bool, clip: usize) -> Vec<Vec<DVec3>> {
    let right = names.replace("Left", "Right").replace(".L", ".R").replace(".l", ".r");
    let skeleton = asset.skeleton();
    let joints =
        Vec::from_iter(if is_right { &right } else { names }.split(' ').map(|name| skeleton.find_joint(name).unwrap()));
    let rest = skeleton.to_model(|joint| skeleton.joints()[joint].rest);
    let leg: f64 = (0..2).map(|at| rest[joints[at]].translation.distance(rest[joints[at + 1]].translation)).sum();
    let poses = (0..=(f64::from(asset.clips()[clip].duration) * RATE) as usize)
        .map(|frame| pose(asset, clip, frame as f64 / RATE));
    poses.map(|pose| joints.iter().map(|&joint| pose[joint].translation / leg).collect()).collect()
}

/// The widest angle between a limb's bone and the source's, in degrees.
fn worst_angle(source: &[Vec<DVec3>], target: &[Vec<DVec3>]) -> f64 {
    let angles = source
        .iter()
        .zip(target)
        .flat_map(|(a, b)| [0, 1, 4, 5].map(|at| (a[at + 1] - a[at]).angle_between(b[at + 1] - b[at])));
    angles.fold(0.0, f64::max).to_degrees()
}

/// The most by which an ankle or toe slides further than the source's, over each stretch in which the source's is
/// within 3% of its lowest and slower than 0.3 leg lengths a second.
fn worst_slide(source: &[Vec<DVec3>], target: &[Vec<DVec3>]) -> f64 {
    let mut worst = 0.0;
    for point in [2, 3] {
        // The first frame of motion capture is a T-pose.
        let floor = source.iter().skip(1).map(|frame| frame[point].y).fold(f64::MAX, f64::min);
        let is_planted = |frame: usize| source[frame][point].y < floor + 0.03;
        let holds = |&a: &usize, &b: &usize| {
            is_planted(a) && is_planted(b) && source[a][point].distance(source[b][point]) * RATE < 0.3
        };
        for stretch in Vec::from_iter(0..source.len()).chunk_by(holds) {
            let slide = |trace: &[Vec<DVec3>]| {
                stretch
                    .iter()
                    .map(|&frame| (trace[frame][point] - trace[stretch[0]][point]).with_y(0.0).length())
                    .fold(0.0, f64::max)
            };
            worst = f64::max(worst, slide(target) - slide(source));
        }
    }
    worst
}

fn check(from: Rig, to: Rig) {
    let Some(shared) = shared("") else { return };
    let [source, target] =
        [from, to].map(|(file, _)| load(shared.join("assets").join(file), &Options::default()).unwrap().asset);
    let [free, planted] = [false, true].map(|plant_feet| {
        let mut target = target.clone();
        retarget(&mut target, &source, &TransferOptions::default().plant_feet(plant_feet)).unwrap();
        target
    });
    let mut worst = [0.0; 3];
    for (index, clip) in source.clips().iter().enumerate() {
        for is_right in [false, true] {
            let original = trace(&source, from, is_right, index);
            let [free, planted] =
                [&free, &planted].map(|asset| trace(asset, to, is_right, target.clips().len() + index));
            let (angle, slide) = (worst_angle(&original, &free), worst_slide(&original, &planted));
            assert!(angle < 5.0 && slide < 0.02, "{}: {angle} degrees, {slide} leg lengths", clip.name);
            worst = [angle.max(worst[0]), worst_slide(&original, &free).max(worst[1]), slide.max(worst[2])];
        }
    }
    let [angle, free, planted] = worst;
    println!(
        "{} on {}: limbs {angle:.2}°, extra slide {:.2}% unplanted, {:.2}% planted",
        from.0,
        to.0,
        100.0 * free,
        100.0 * planted
    );
}

#[test]
fn motion_capture_plays_on_a_game_rig() {
    check(CMU, UAL);
}

#[test]
fn motion_capture_plays_on_short_legs() {
    check(CMU, KNIGHT);
}

#[test]
fn a_library_of_clips_plays_on_another_game_rig() {
    check(UAL, MANNEQUIN);
}
