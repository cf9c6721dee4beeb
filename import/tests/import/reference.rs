//! Real files, against poses that three.js and ufbx computed from them.

use crate::shared::shared;
use crate::support::pose;
use serde_json::Value;
use throng_core::asset::Matrix3x4;
use throng_import::{Options, load};

fn entries(value: &Value) -> impl Iterator<Item = (&String, Vec<f32>)> {
    let numbers = |list: &Value| serde_json::from_value(list.clone()).unwrap();
    value.as_object().into_iter().flatten().map(move |(key, list)| (key, numbers(list)))
}

fn agrees(name: &str) {
    let Some(shared) = shared("") else { return };
    let reference: Value =
        serde_json::from_slice(&std::fs::read(shared.join(format!("reference/{name}.json"))).unwrap()).unwrap();
    let file = reference["asset"].as_str().unwrap();
    let imported = load(shared.join(file), &Options::default().file_space(true)).unwrap();
    let (asset, skeleton) = (&imported.asset, imported.asset.skeleton());
    let (is_fbx, extent) = (file.ends_with(".fbx"), reference["extent"].as_f64().unwrap());
    let slack = if is_fbx { 3.0 } else { 1.0 };

    let (samples, mut compared) = (reference["samples"].as_array().unwrap(), 0);
    for sample in samples {
        let clip = sample["clip"].as_u64().unwrap() as usize;
        let first = samples.iter().find(|other| other["clip"] == sample["clip"]).unwrap();
        let time = sample["time"].as_f64().unwrap() - if is_fbx { first["time"].as_f64().unwrap() } else { 0.0 };
        let pose = pose(asset, clip, time);
        let by_node = |node: &str| skeleton.joints().iter().position(|joint| joint.node == node.parse().ok());
        let named = entries(&sample["joints"]).map(|(name, matrix)| (skeleton.find_joint(name).unwrap(), matrix));
        let numbered = entries(&sample["nodes"]).map(|(node, matrix)| (by_node(node).unwrap(), matrix));
        for (joint, matrix) in named.chain(numbered) {
            let (got, expected) = (pose[joint], Matrix3x4(matrix.try_into().unwrap()).to_affine());
            let place = format!("clip {clip} at {time}, `{}`: {got} for {expected}", skeleton.joints()[joint].name);
            assert!(got.translation.distance(expected.translation) <= 0.001 * slack * extent, "{place}");
            for (got, expected) in (0..3).map(|axis| (got.matrix3.col(axis), expected.matrix3.col(axis))) {
                assert!(got.distance(expected) <= 0.01 * slack * expected.length(), "{place}");
            }
            compared += 1;
        }
        for (node, weights) in entries(&sample["weights"]) {
            let curves = asset.curves().iter().enumerate().filter(|(_, curve)| curve.morph_of.as_ref() == Some(node));
            let tracks = &asset.clips()[clip].curves;
            let got: Vec<f32> =
                curves.map(|(at, curve)| tracks.get(&at).map_or(curve.rest, |t| t.sample(time)[0])).collect();
            assert_eq!(got.len(), weights.len(), "{node}");
            assert!(got.iter().zip(&weights).all(|(a, b)| (a - b).abs() <= 0.002), "{got:?} for {weights:?}");
        }
    }
    assert!(compared > 0);
}

macro_rules! files {
    ($($(#[$attribute:meta])* $test:ident: $file:literal,)*) => {
        $(#[test] $(#[$attribute])* fn $test() { agrees($file) })*
    };
}

files! {
    matrix_nodes_above_the_skeleton: "CesiumMan",
    joints_without_tracks: "Fox",
    every_interpolation_without_a_skin: "InterpolationTest",
    clips_of_no_length_and_sign_flips: "Knight",
    morph_weights_alone: "MorphStressTest",
    a_base64_buffer_and_a_matrix_joint: "RiggedSimple",
    four_skins_under_a_scaled_parent: "RobotExpressive",
    no_names_at_all: "SimpleSkin",
    three_roots_in_one_skin: "greenman",
    quantised_rotations: "greenman_quantized",
    animated_non_uniform_scale: "mannequiny",
    children_listed_before_parents: "ual",
    meshopt_compression: "greenman_meshopt",
    bvh_with_mixed_line_ends: "cmu_12_01_walk",
    bvh_with_every_rotation_order: "cmu_12_01_mixed",
    bvh_with_one_frame_of_added_positions: "makehuman_benchmark",
    bvh_with_an_added_root_position: "makehuman_face",
    #[cfg(feature = "fbx")] fbx_with_euler_keys: "blender_279_sausage_7400_binary",
    #[cfg(feature = "fbx")] fbx_with_weighted_tangents: "max_transformed_skin_7500_binary",
    #[cfg(feature = "fbx")] fbx_with_scale_that_is_not_inherited: "maya_game_sausage_7500_ascii_combined",
    #[cfg(feature = "fbx")] fbx_in_centimetres: "maya_kenney_character_7700_binary",
}
