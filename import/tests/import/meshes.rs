//! Geometry for previews.

use crate::gltf::Gltf;
use crate::shared::shared;
use crate::support::assert_near;
use glam::DVec3;
use serde_json::json;
use throng_import::{Imported, Options, from_bytes, load};

/// Every vertex, skinned in the rest pose.
fn vertices(imported: &Imported) -> Vec<DVec3> {
    let skeleton = imported.asset.skeleton();
    let model = skeleton.to_model(|joint| skeleton.joints()[joint].rest);
    let mut vertices = Vec::new();
    for mesh in &imported.meshes {
        for ((position, joints), weights) in mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights) {
            let matrix = |joint: usize| model[mesh.skin.joints[joint]] * mesh.skin.inverse_binds[joint].to_affine();
            let moved = |joint: u32| matrix(joint as usize).transform_point3(position.map(f64::from).into());
            vertices.push((0..4).map(|at| moved(joints[at]) * f64::from(weights[at])).sum());
        }
    }
    vertices
}

#[test]
fn skinned_and_rigid_meshes_follow_their_joints() {
    let mut file = Gltf::new(json!([
        {"translation": [0, 4, 0], "children": [1, 3]},
        {"translation": [8, 0, 0]},
        {"name": "body", "mesh": 0, "skin": 0, "translation": [99, 99, 99]},
        {"name": "sword", "mesh": 0, "translation": [0, 0, 2]},
    ]));
    let positions = file.floats(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3], [1.0; 3]]);
    let joints = file.accessor(&[0, 1, 77, 0].repeat(4), json!({"componentType": 5121, "count": 4, "type": "VEC4"}));
    let weights = file.floats(&[[0.5, 1.5, 0.0, 0.0]; 4]);
    let attributes = json!({"POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "mode": 5}]}]);
    file.json["skins"] = json!([{"joints": [0, 1]}]);
    let imported = from_bytes(file.text().as_bytes(), &Options::default().meshes(true)).unwrap();
    assert_eq!(Vec::from_iter(imported.meshes.iter().map(|mesh| &mesh.name)), ["sword", "body"]);
    assert_eq!(imported.meshes[0].triangles, [[0, 1, 2], [1, 3, 2]]);
    assert_near(vertices(&imported)[0], [1.0, 4.0, 2.0]);
    assert_near(vertices(&imported)[4], [7.0, 4.0, 0.0]);
}

#[test]
fn compressed_copies_of_a_real_mesh_have_its_surface() {
    let Some(shared) = shared("") else { return };
    let area = |name: &str| {
        let imported = load(shared.join("assets/gltf").join(name), &Options::default().meshes(true)).unwrap();
        let (vertices, mut first, mut area) = (vertices(&imported), 0, 0.0);
        for mesh in &imported.meshes {
            for [a, b, c] in mesh.triangles.iter().map(|corners| corners.map(|at| vertices[first + at as usize])) {
                area += (b - a).cross(c - a).length() / 2.0;
            }
            first += mesh.positions.len();
        }
        area
    };
    for copy in ["greenman_quantized.glb", "greenman_meshopt.glb"] {
        assert!((area(copy) / area("greenman.glb") - 1.0).abs() < 1e-3, "{copy}");
    }
}

#[test]
#[cfg_attr(not(feature = "fbx"), ignore)]
fn an_fbx_mesh_converts_with_its_skeleton() {
    let Some(shared) = shared("") else { return };
    let path = shared.join("assets/fbx/maya_kenney_character_7700_binary.fbx");
    let read = |options: Options| vertices(&load(&path, &options.meshes(true)).unwrap());
    let centimetres = read(Options::default().file_space(true));
    assert!(centimetres.len() > 100);
    for metres in [read(Options::default()), read(Options::default().unit(0.01))] {
        metres
            .iter()
            .zip(&centimetres)
            .for_each(|(metres, centimetres)| assert_near(*metres, (centimetres / 100.0).into()));
    }
}

#[test]
fn a_surface_has_its_normals_colour_and_texture_or_a_warning() {
    let mut file = Gltf::new(json!([{"name": "flag", "mesh": 0}]));
    let positions = file.floats(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3]]);
    let normals = file.floats(&[[0.0, 0.0, 1.0]; 3]);
    let bytes = [0, 0, 255, 0, 0, 255];
    let uvs = file.accessor(&bytes, json!({"componentType": 5121, "normalized": true, "count": 3, "type": "VEC2"}));
    let attributes = json!({"POSITION": positions, "NORMAL": normals, "TEXCOORD_1": uvs});
    let transform = json!({"KHR_texture_transform": {"offset": [0.25, 0], "scale": [0.5, 2]}});
    let texture = json!({"index": 0, "texCoord": 1, "extensions": transform});
    file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "material": 0}]}]);
    file.json["materials"] =
        json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": texture}}]);
    file.json["textures"] = json!([{"source": 0}]);
    file.json["images"] = json!([{"uri": "data:image/png;base64,AQID"}]);
    file.json["skins"] = json!([{"joints": [0]}]);
    let read = |file: &Gltf| from_bytes(file.text().as_bytes(), &Options::default().meshes(true)).unwrap();

    let surface = read(&file).meshes.remove(0).surface;
    assert_eq!((surface.normals, surface.color), (vec![[0.0, 0.0, 1.0]; 3], Some([1.0, 0.5, 0.0, 1.0])));
    assert_eq!(surface.uvs, [[0.25, 0.0], [0.75, 0.0], [0.25, 2.0]]);
    assert_eq!(surface.image.as_deref(), Some(&[1, 2, 3][..]));

    file.json["images"] = json!("none");
    let imported = read(&file);
    assert_eq!(imported.warnings, ["`flag` goes without its texture: image 0 has no data"]);
    assert_eq!((imported.meshes[0].surface.uvs.len(), imported.meshes[0].triangles.len()), (0, 1));
}
