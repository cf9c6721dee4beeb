//! Rigs whose feet do not hang from their legs.

use crate::*;

const IK_ROOT: usize = 8;
const IK_LEFT: usize = 9;
const IK_RIGHT: usize = 10;
const CHEST: usize = 11;
const GUN: usize = 12;

/// In mid-stride, with a joint under the root at each ankle, and a gun on its chest.
fn soldier() -> Asset {
    let joints = [
        ("root", None, [0.0; 3]),
        ("pelvis", Some(0), [0.0, 1.0, 0.0]),
        ("left_hip", Some(1), [0.1, 0.0, 0.0]),
        ("left_knee", Some(2), [0.0, -0.45, 0.45]),
        ("left", Some(3), [0.0, -0.45, -0.25]),
        ("right_hip", Some(1), [-0.1, 0.0, 0.0]),
        ("right_knee", Some(5), [0.0, -0.45, 0.25]),
        ("right", Some(6), [0.0, -0.45, -0.45]),
        ("ik_root", Some(0), [0.0; 3]),
        ("ik_left", Some(IK_ROOT), [0.1, 0.1, 0.2]),
        ("ik_right", Some(IK_ROOT), [-0.1, 0.1, -0.2]),
        ("chest", Some(1), [0.0, 0.4, 0.0]),
        ("gun", Some(CHEST), [0.0, 0.0, 0.3]),
    ];
    rig(&joints, [Clip::new("stand", 1.0)])
}

#[test]
fn a_conforming_ik_root_tilts_the_stride_and_a_leaning_body_keeps_its_aim() {
    let controls = "conform = { joint = 'ik_root' }
        [[controls]]
        type = 'joint'
        joint = 'pelvis'
        add_rotation = 'euler(2 * v.z, 0, 0)'
        [[controls]]
        type = 'two_bone_ik'
        start = 'hip'
        middle = 'knee'
        end = 'ankle'
        target = [0, 0, 0]
        space = 'goal'
        end_rotation = 'target'
        for_each.hip = ['left_hip', 'right_hip']
        for_each.knee = ['left_knee', 'right_knee']
        for_each.ankle = ['left', 'right']
        for_each.goal = ['ik_left', 'ik_right']
        [[controls]]
        type = 'aim'
        joint = 'gun'
        target = [2, 1, 9]";
    let (mut actor, slope) = (Actor::new(&soldier(), &text("stand", controls)), x_turn(-15.0));
    actor.crowd.set_ground(Arc::new(tilted(slope)));
    actor.set("v", [0.0, 0.0, 5.0]).step(DT);
    assert_at(actor.position(LEFT) - actor.position(RIGHT), slope * Vec3::new(0.2, 0.0, 0.4));
    assert_turned(actor.model_rotation(LEFT), slope);
    assert_turned(actor.model_rotation(CHEST), x_turn(10.0));
    assert_at(actor.model_rotation(GUN) * Vec3::Z, (Vec3::new(2.0, 1.0, 9.0) - actor.position(GUN)).normalize());
}

#[test]
fn a_detached_ankle_is_placed_as_one_on_its_knee_is_at_any_strength() {
    let legs = "legs = [{ end = 'ik_left', middle = 'left_knee', detached = true }, \
        { end = 'ik_right', middle = 'right_knee', detached = true }]";
    let [mut detached, mut attached] =
        [legs, LEGS].map(|legs| Actor::new(&soldier(), &text("stand", &format!("{legs}\nbody = {{}}\nweight = 'w'"))));
    for weight in [0.3, 1.0] {
        for actor in [&mut detached, &mut attached] {
            actor.crowd.set_ground(Arc::new(tilted(x_turn(-20.0))));
            actor.set("w", weight).step(DT);
        }
        for (ankle, foot) in [(LEFT, IK_LEFT), (RIGHT, IK_RIGHT)] {
            assert_at(detached.position(foot), attached.position(ankle));
            assert_at(detached.position(foot), detached.position(ankle));
            assert_turned(detached.model_rotation(foot), attached.model_rotation(ankle));
        }
    }
    assert_turned(detached.model_rotation(IK_LEFT), x_turn(-20.0));
}

/// Its armature is turned and scaled by 100, and its feet hang from the root.
#[cfg(feature = "import")]
#[test]
fn the_robot_walks_a_slope_with_its_feet_on_its_legs() {
    let Some(path) = shared("assets/gltf/RobotExpressive.glb") else { return };
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    let (skeleton, slope) = (asset.skeleton(), x_turn(-12.0));
    let legs = "legs = [{ end = 'FootL', middle = 'LowerLegL', detached = true }, \
        { end = 'FootR', middle = 'LowerLegR', detached = true }]";
    let mut flat = Actor::new(&asset, "output = 'Walking'");
    let mut placed = Actor::new(&asset, &text("Walking", &format!("{legs}\nbody = {{ bias = -0.1 }}")));
    placed.crowd.set_ground(Arc::new(tilted(slope)));
    let rest = skeleton.to_model(|joint| skeleton.joints()[joint].rest);
    for _ in 0..60 {
        flat.step(DT);
        placed.step(DT);
        for side in ["L", "R"] {
            let [knee, ankle] = ["LowerLeg", "Foot"].map(|name| skeleton.find_joint(&format!("{name}{side}")).unwrap());
            let (at, sole) = (flat.position(ankle), Vec3::Y * rest[ankle].translation.y as f32);
            let expected = at + Vec3::Y * at.z * 12_f32.to_radians().tan() + slope * sole - sole;
            // It is 4.5 m tall.
            assert!(placed.position(ankle).distance(expected) < 1e-3, "{} is not {expected}", placed.position(ankle));
            let matrix = |actor: &Actor, joint: usize| actor.crowd.model(actor.id).unwrap()[joint].to_affine();
            let on_shin = |actor| (matrix(actor, knee).inverse() * matrix(actor, ankle)).translation.as_vec3() * 100.0;
            assert_at(on_shin(&placed), on_shin(&flat));
            let toes = |actor| matrix(actor, ankle).y_axis.normalize().as_vec3();
            assert_at(toes(&placed), slope * toes(&flat));
        }
    }
}
