//! What holds for any ground, rig and batch.

use crate::*;
use glam::{DQuat, DVec3, Mat3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng::asset::{Joint, Skeleton};
use throng::{Backend, Crowd, CrowdOptions, Output, Transform};

const EVERYTHING: &str = "weight = 'w'\nbody = {}\nlock = {}\nconform = { factor = 0.3 }\nlook_ahead = 0.1\n\
    velocity = [1, 0, 0]\nfloor = { rotation = 'q' }\nairborne = 'flag'\n\
    [[controls]]\ntype = 'hug_ground'\njoint = 'right'\nmax_speed = 1";

/// Ridges, with gaps.
fn rough(ray: &Ray) -> Option<Hit> {
    let x = ray.origin[0];
    (x.rem_euclid(1.0) < 0.8)
        .then(|| Hit::new(ray.origin[1] - 0.2 * (3.0 * x).sin(), [-0.6 * (3.0 * x).cos(), 1.0, 0.1]))
}

/// The bits of 17 characters' matrices in each of 20 frames. Character 3 is at `stray` in frame 8.
fn play(backend: Backend, stray: Option<f32>) -> Vec<Vec<Vec<u32>>> {
    let graph = Actor::new(&biped(), &text("stride", EVERYTHING)).graph;
    let options = CrowdOptions::default().backend(backend).threads(1).outputs([Output::Model]);
    let mut crowd = Crowd::with_options(&graph, options).unwrap();
    crowd.set_ground(Arc::new(rough));
    let ids = [(); 17].map(|()| crowd.spawn());
    let frame = |frame: usize| {
        for (index, &id) in ids.iter().enumerate() {
            let usual = [index as f32 * 0.37 + frame as f32 * 0.03, 0.0, 0.0];
            let position = stray.filter(|_| (index, frame) == (3, 8)).map_or(usual, |stray| [stray; 3]);
            let set = crowd.set(id, graph.parameter("position").unwrap(), position);
            assert_eq!(set.is_ok(), position[0].is_finite());
            crowd.set(id, graph.parameter("w").unwrap(), (index % 4) as f32 / 3.0).unwrap();
            crowd.set(id, graph.parameter("flag").unwrap(), (index + frame).is_multiple_of(13)).unwrap();
        }
        crowd.update(DT).unwrap();
        let bits = |crowd: &Crowd| -> Vec<Vec<u32>> {
            ids.map(|id| crowd.model(id).unwrap().iter().flat_map(|m| m.0.map(f32::to_bits)).collect()).into()
        };
        let first = bits(&crowd);
        crowd.evaluate_all();
        assert!(stray.is_some() || first == bits(&crowd), "a second evaluation differs in frame {frame}");
        first
    };
    (0..20).map(frame).collect()
}

#[test]
fn every_back_end_and_a_second_evaluation_give_the_same_bits() {
    let expected = play(Backend::default(), None);
    Backend::available().for_each(|backend| assert!(play(backend, None) == expected, "{backend}"));
}

#[test]
fn a_wild_world_position_harms_no_neighbour_and_no_later_frame() {
    let clean = play(Backend::default(), None);
    for stray in [f32::NAN, f32::INFINITY, 3e30, f32::MAX] {
        let wild = play(Backend::default(), Some(stray));
        for (frame, (wild, clean)) in wild.iter().zip(&clean).enumerate() {
            assert!((0..17).all(|index| index == 3 || wild[index] == clean[index]));
            assert!(frame == 8 || wild[3].iter().all(|&bits| f32::from_bits(bits).is_finite()), "{stray} {frame}");
        }
        assert_ne!(wild[18][3], wild[19][3]);
    }
}

#[test]
fn legs_of_no_length_give_finite_poses() {
    let chain = [("root", None), ("hip", Some(0)), ("knee", Some(1)), ("right", Some(2))];
    let asset = rig(&chain.map(|(name, parent)| (name, parent, [0.0; 3])), [Clip::new("stand", 1.0)]);
    let mut actor = Actor::new(&asset, &text("stand", &format!("legs = [{{ end = 'right' }}]\n{EVERYTHING}")));
    actor.crowd.set_ground(Arc::new(GroundPlane::level(0.0)));
    actor.steps(3, DT);
    assert!(actor.crowd.model(actor.id).unwrap().iter().all(|matrix| matrix.0.iter().all(|x| x.is_finite())));
}

/// The biped, with the same rest pose in model space, under a root that is turned and scaled.
fn under(rotation: Quat, scale: f32) -> Asset {
    let mut joints: Vec<Joint> = biped().skeleton().joints().to_vec();
    joints[0].rest = Transform { rotation: rotation.into(), scale: [scale; 3], ..Transform::IDENTITY };
    for joint in &mut joints[1..] {
        joint.rest.translation = (rotation.inverse() * Vec3::from(joint.rest.translation) / scale).into();
    }
    let mut asset = Asset::new(Skeleton::new(joints).unwrap());
    asset.add_clip(Clip::new("stand", 1.0)).unwrap();
    asset
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn feet_and_body_agree_with_plain_geometry(
        [slope_x, slope_z, over] in [-0.4..0.4_f64, -0.4..0.4, -0.3..0.3],
        [yaw, pitch, roll] in [-3.0..3.0_f64, -3.0..3.0, -3.0..3.0],
        [x, y, z] in [-20.0..20.0_f64, -20.0..20.0, -20.0..20.0],
        scale in prop::sample::select(vec![0.01_f32, 1.0, 100.0]),
    ) {
        let (position, facing) = (DVec3::new(x, y, z), DQuat::from_rotation_y(yaw));
        let (root, normal) = (DQuat::from_rotation_x(pitch) * DQuat::from_rotation_z(roll), DVec3::new(-slope_x, 1.0, -slope_z).normalize());
        let mut actor = Actor::new(&under(root.as_quat(), scale), &text("stand", "body = {}"));
        let point = (position + DVec3::Y * over).as_vec3().into();
        actor.crowd.set_ground(Arc::new(GroundPlane { point, normal: normal.as_vec3().into() }));
        actor.set("position", position.as_vec3().to_array()).set("rotation", facing.as_quat().to_array()).step(DT);

        let mut lowest = f64::MAX;
        for (foot, side) in [(LEFT, 0.1), (RIGHT, -0.1)] {
            let flat = facing * DVec3::X * side;
            let sole = flat.with_y(over + flat.x * slope_x + flat.z * slope_z);
            lowest = lowest.min(sole.y);
            assert_at(actor.position(foot), (facing.inverse() * (sole + normal * 0.1)).as_vec3());
            let matrix = actor.crowd.model(actor.id).unwrap()[foot];
            let rotation = Quat::from_mat3(&(Mat3::from_cols_array_2d(&[0, 1, 2].map(|k| matrix.column(k))) / scale));
            assert_turned(rotation, (DQuat::from_rotation_arc(DVec3::Y, facing.inverse() * normal) * root).as_quat());
        }
        assert_at(actor.position(PELVIS), [0.0, 1.0 + lowest as f32, 0.0]);
    }
}
