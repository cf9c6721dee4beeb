//! Ground rays, foot placement and hugging the ground.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod defaults;
mod grounds;
mod hug;
mod placement;
mod properties;
mod rays;
mod rigs;
mod sensors;

use common::*;
use glam::{Quat, Vec3};
use std::sync::Arc;
use throng::asset::{Asset, Clip, Track};
use throng::{Ground, GroundPlane, Hit, Ray};

const PELVIS: usize = 1;
const LEFT: usize = 4;
const RIGHT: usize = 7;
const DT: f32 = 1.0 / 60.0;

/// Hips at height 1 and ankles at 0.1, 0.1 to either side, with the knees bent forward. The left is at +X.
///
/// In `lift` the whole body is 0.05 higher. In `stride` the left leg is 15 degrees forward and the right as far back.
fn biped() -> Asset {
    let (thigh, shin) = ([0.0, -0.45, 0.25], [0.0, -0.45, -0.25]);
    let mut lift = Clip::new("lift", 1.0);
    lift.joint_mut(PELVIS).translation = Track::linear([(0.0, [0.0, 1.05, 0.0])]).ok();
    let joints = [
        ("root", None, [0.0; 3]),
        ("pelvis", Some(0), [0.0, 1.0, 0.0]),
        ("left_hip", Some(1), [0.1, 0.0, 0.0]),
        ("left_knee", Some(2), thigh),
        ("left", Some(3), shin),
        ("right_hip", Some(1), [-0.1, 0.0, 0.0]),
        ("right_knee", Some(5), thigh),
        ("right", Some(6), shin),
    ];
    rig(&joints, [Clip::new("stand", 1.0), lift, turned("stride", &[(2, x_turn(-15.0)), (5, x_turn(15.0))])])
}

const LEGS: &str = "legs = [{ end = 'left' }, { end = 'right' }]";

fn text(clip: &str, options: &str) -> String {
    let legs = if options.contains("legs =") { "" } else { LEGS };
    format!(
        "output = '{clip}'\n[parameters]\nflag = false\nw = 1.0\nv = [0.0, 0.0, 0.0]\nq = [0.0, 0.0, 0.0, 1.0]\n\
         [[controls]]\ntype = 'foot_placement'\n{legs}\n{options}"
    )
}

fn standing(clip: &str, options: &str, ground: impl Ground + 'static) -> Actor {
    let mut actor = Actor::new(&biped(), &text(clip, options));
    actor.crowd.set_ground(Arc::new(ground));
    actor
}

/// Level ground at one height where X is positive and another elsewhere, or none.
fn steps(left: Option<f32>, right: Option<f32>) -> impl Ground {
    move |ray: &Ray| {
        let height = if ray.origin[0] > 0.0 { left } else { right };
        height.map(|height| Hit::new(ray.origin[1] - height, [0.0, 1.0, 0.0]))
    }
}

/// A floor through the origin.
fn tilted(tilt: Quat) -> GroundPlane {
    GroundPlane { point: [0.0; 3], normal: (tilt * Vec3::Y).into() }
}
