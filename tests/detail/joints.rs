//! Reduced joint sets.

use crate::support::*;
use glam::Affine3A;
use throng::{Matrix3x4, Transform};

const JOINTS: usize = 41;
const SETS: &str = "levels = [{}, { drop_below = ['j3', 'j4'] }, {}, { drop = 'j2' }]";

/// Whether a level has a joint of the [`tree`].
fn keeps(level: usize, joint: usize) -> bool {
    let mut line = std::iter::successors(Some(joint), |&own| own.checked_sub(1).map(|own| own / 2));
    !line.any(|own| level >= 1 && own != joint && [3, 4].contains(&own) || level >= 3 && own == 2)
}

/// A binary tree in which everything turns, and some joints slide and, if it `scales`, stretch.
fn tree(scales: bool) -> Asset {
    let clip = |name, degrees: f32| {
        let mut clip = Clip::new(name, 1.0);
        for joint in 0..JOINTS {
            let (tracks, angle) = (clip.joint_mut(joint), degrees + joint as f32);
            tracks.rotation =
                Some(Track::linear([(0.0, x_turn(angle).to_array()), (1.0, z_turn(angle).to_array())]).unwrap());
            let line = |to| Some(Track::linear([(0.0, [1.0; 3]), (1.0, to)]).unwrap());
            tracks.translation = line([0.0, degrees / 50.0, 0.0]).filter(|_| joint % 5 == 0);
            tracks.scale = line([1.0, 1.5, 1.0]).filter(|_| scales && joint % 6 == 1);
        }
        clip
    };
    let names: Vec<String> = (0..JOINTS).map(|joint| format!("j{joint}")).collect();
    let joint = |joint: usize| (names[joint].as_str(), joint.checked_sub(1).map(|own| own / 2), [0.1, 0.2, 0.0]);
    rig(&(0..JOINTS).map(joint).collect::<Vec<_>>(), [clip("a", 10.0), clip("b", -30.0)])
}

const LAYERED: &str = "parameters.on = false\nsockets.tip = { joint = 'j40' }
    controls = [{ type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j3', offset = [0, 0.1, 0] }]
    [output]
    type = 'layers'
    base = { type = 'select', index = 'on', poses = ['a', 'b'], inertial = true }
    layers = [{ pose = 'b', weight = 0.4, mask = 'j1' }, { pose = 'a', mode = 'additive', mask = 'j2' }]";

fn affine(matrix: &Matrix3x4) -> Affine3A {
    Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|index| matrix.column(index)))
}

#[test]
fn dropped_joints_rest_on_their_parents_and_the_others_keep_their_bits() {
    for (scales, level) in [(false, 1), (false, 2), (false, 3), (true, 1), (true, 3)] {
        let asset = tree(scales);
        let mut whole = Actor::new(&asset, LAYERED);
        let graph = compile(&asset, &format!("{SETS}\n{LAYERED}"));
        let outputs = [Output::Local, Output::Model, Output::Skinning(0), Output::Sockets];
        let mut crowd = Crowd::with_options(&graph, keeping(outputs)).unwrap();
        let id = crowd.spawn();
        crowd.set_lod(id, level).and_then(|()| crowd.update(0.4)).unwrap();
        whole.step(0.4);

        let (mut models, binds) = (Vec::<Affine3A>::new(), asset.skeleton().rest_skin().inverse_binds);
        for (index, joint) in asset.skeleton().joints().iter().enumerate() {
            let local = if keeps(level, index) { whole.local(index) } else { joint.rest };
            assert_eq!(crowd.local(id).unwrap()[index], local, "joint {index} at level {level}");
            let Transform { translation, rotation, scale } = local;
            let own =
                Affine3A::from_scale_rotation_translation(scale.into(), Quat::from_array(rotation), translation.into());
            models.push(joint.parent.map_or(own, |parent| models[parent] * own));
            assert!(affine(&crowd.model(id).unwrap()[index]).abs_diff_eq(models[index], 1e-5), "joint {index}");
            let skinning = models[index] * affine(&binds[index]);
            assert!(affine(&crowd.skinning(id, 0).unwrap()[index]).abs_diff_eq(skinning, 1e-5), "joint {index}");
        }
        assert!(affine(&crowd.sockets(id).unwrap()[0]).abs_diff_eq(models[40], 1e-5));
    }
}

#[test]
fn a_characters_bits_do_not_depend_on_the_levels_of_its_neighbours_the_back_end_or_the_threads() {
    let levels = "levels = [{}, { every = 3, interpolate = true }, { drop_below = ['j3', 'j4'] },
        { every = 2, interpolate = true, drop = 'j2' }, { every = 4 }]";
    let graph = compile(&tree(false), &format!("{levels}\n{LAYERED}"));
    let run = |seeds: std::ops::Range<u32>, options: CrowdOptions| {
        let mut crowd = Crowd::with_options(&graph, options).unwrap();
        let ids: Vec<_> = seeds.map(|seed| (seed as usize, crowd.spawn_seeded(seed))).collect();
        let mut seen = vec![Vec::<u32>::new(); ids.len()];
        for frame in 0..24 {
            for &(seed, id) in &ids {
                crowd.set_lod(id, (seed + frame / (2 + seed % 7) * 3) % 5).unwrap();
                crowd.set(id, graph.parameter("on").unwrap(), (frame + seed) % 10 < 5).unwrap();
            }
            crowd.update(DT).unwrap();
            for (seen, &(_, id)) in seen.iter_mut().zip(&ids) {
                seen.extend(bytemuck::cast_slice::<_, u32>(crowd.skinning(id, 0).unwrap()));
            }
        }
        seen
    };
    let one = CrowdOptions::default().threads(1);
    let alone: Vec<_> = (0..35).flat_map(|seed| run(seed..seed + 1, one.clone())).collect();
    for backend in Backend::available() {
        assert!(run(0..35, one.clone().backend(backend)) == alone, "{backend}");
    }
    let threads = if cfg!(feature = "rayon") { 2 } else { 1 };
    assert!(run(0..300, one.clone().threads(threads)) == run(0..300, one));
}

#[test]
fn a_mirror_gives_the_kept_side_the_rest_pose_of_the_dropped_one() {
    let joints = [("root", None, [0.0; 3]), ("arm_l", Some(0), [1.0, 0.0, 0.0]), ("arm_r", Some(0), [-1.0, 0.0, 0.0])];
    let asset = rig(&joints, [turned("both", &[(1, z_turn(30.0)), (2, z_turn(50.0))])]);
    for (dropped, kept) in [("arm_l", 2), ("arm_r", 1)] {
        let text = format!("levels = [{{ drop = '{dropped}' }}]\noutput = {{ type = 'mirror', pose = 'both' }}");
        assert_turned(Actor::new(&asset, &text).step(DT).rotation(kept), Quat::IDENTITY);
    }
}
