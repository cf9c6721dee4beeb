//! glTF, on small documents built here.

use crate::support::{assert_near, names, place, pose, utf16};
use base64::prelude::*;
use glam::{DAffine3, DVec3};
use serde_json::{Value, json};
use throng_core::asset::ClipEvent;
use throng_import::{Imported, Options, Up, from_bytes, load};

/// A document and its one buffer.
pub struct Gltf {
    pub json: Value,
    buffer: Vec<u8>,
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        let json =
            json!({"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": [], "animations": []});
        Self { json, buffer: Vec::new() }
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        push(&mut self.json["bufferViews"], view)
    }

    pub fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(bytes).into();
        push(&mut self.json["accessors"], accessor)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = elements.as_flattened().iter().flat_map(|float| float.to_le_bytes()).collect();
        let shape = ["SCALAR", "", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        self.accessor(&bytes, json!({"componentType": 5126, "count": elements.len(), "type": shape}))
    }

    /// Adds a clip of one channel, with a key each second.
    fn animate(&mut self, node: usize, path: &str, output: usize, keys: usize) -> &mut Value {
        let input = self.floats(&Vec::from_iter((0..keys).map(|key| [key as f32])));
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        let animation = json!({"samplers": [{"input": input, "output": output}], "channels": [channel]});
        let index = push(&mut self.json["animations"], animation);
        &mut self.json["animations"][index]
    }

    fn text_with(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": uri, "byteLength": self.buffer.len()}]);
        json.to_string()
    }

    pub fn text(&self) -> String {
        self.text_with(&format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.buffer)))
    }

    fn read(&self) -> Imported {
        from_bytes(self.text().as_bytes(), &Options::default()).unwrap()
    }

    fn error(&self) -> String {
        from_bytes(self.text().as_bytes(), &Options::default()).unwrap_err().to_string()
    }
}

/// `slider` moves from the origin to (2, 4, 6) in one second.
pub fn slider() -> Gltf {
    let mut file = Gltf::new(json!([{"name": "slider"}]));
    let output = file.floats(&[[0.0; 3], [2.0, 4.0, 6.0]]);
    file.animate(0, "translation", output, 2);
    file
}

#[test]
fn a_node_between_joints_counts_and_the_skin_keeps_its_order() {
    let mut file = Gltf::new(json!([
        {"name": "child", "translation": [1, 0, 0]},
        {"name": "between", "translation": [0, 0, 2], "children": [0]},
        {"name": "root", "translation": [0, 1, 0], "children": [3, 1]},
        {"name": "lamp"},
    ]));
    let bind = |x: f32, y: f32, z: f32| glam::Mat4::from_translation([-x, -y, -z].into()).to_cols_array();
    let binds = file.floats(&[bind(1.0, 1.0, 2.0), bind(0.0, 1.0, 0.0)]);
    file.json["skins"] = json!([{"joints": [0, 2], "inverseBindMatrices": binds}]);
    let asset = file.read().asset;
    assert_eq!(names(&asset), ["root", "between", "child"]);
    let (skeleton, skin) = (asset.skeleton(), &asset.skins()[0]);
    let rest = skeleton.to_model(|joint| skeleton.joints()[joint].rest);
    assert_near(rest[2].translation, [1.0, 1.0, 2.0]);
    assert_eq!(skin.joints, [2, 0]);
    for (&joint, bind) in skin.joints.iter().zip(&skin.inverse_binds) {
        assert_eq!(rest[joint] * bind.to_affine(), DAffine3::IDENTITY);
    }
}

#[test]
fn siblings_follow_the_skin_and_names_become_unique() {
    let mut file = Gltf::new(json!([{"name": "arm", "children": [1, 2, 3]}, {"name": "arm"}, {}, {"name": "arm"}]));
    file.json["skins"] = json!([{"joints": [3, 2, 1]}]);
    file.json["animations"] = json!([{"name": "go"}, {}, {"name": "go"}]);
    let Imported { asset, warnings, .. } = file.read();
    assert_eq!(names(&asset), ["arm_3", "arm", "node_2", "arm_2"]);
    assert_eq!(Vec::from_iter(asset.clips().iter().map(|clip| &clip.name)), ["go", "clip_1", "go_2"]);
    assert_eq!(warnings, ["two joints are named `arm`; node 1 is now `arm_2`"]);
}

#[test]
fn normalised_integers_are_rotations_and_weights() {
    let mut file = Gltf::new(json!([{"name": "Face", "mesh": 0}]));
    let mesh = json!({"primitives": [{"targets": [{}]}], "weights": [0.25], "extras": {"targetNames": ["smile"]}});
    file.json["meshes"] = json!([mesh]);
    let turn = [0_i16, 23170, 0, 23170].map(i16::to_le_bytes);
    let turn = file
        .accessor(turn.as_flattened(), json!({"componentType": 5122, "normalized": true, "count": 1, "type": "VEC4"}));
    let weight =
        file.accessor(&[255], json!({"componentType": 5121, "normalized": true, "count": 1, "type": "SCALAR"}));
    file.animate(0, "rotation", turn, 1);
    file.animate(0, "weights", weight, 1);
    let asset = file.read().asset;
    assert_near(pose(&asset, 0, 0.0)[0].transform_vector3(DVec3::Z), [1.0, 0.0, 0.0]);
    assert_eq!((asset.clips()[1].duration, asset.clips()[1].curves[&0].sample(0.0)), (0.0, [1.0]));
    let curve = &asset.curves()[0];
    assert_eq!((&*curve.name, curve.rest, curve.morph_of.as_deref()), ("Face.smile", 0.25, Some("Face")));
}

#[test]
fn cubic_weights_are_split_by_target() {
    let mut file = Gltf::new(json!([{"weights": [0, 0]}]));
    let output = file.floats(&[0.0, 0.0, 0.0, 1.0, 4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0].map(|value| [value]));
    file.animate(0, "weights", output, 2)["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    let asset = file.read().asset;
    // The first leaves 0 with slope 4, and the second eases from 1 to 0.
    assert_eq!([0, 1].map(|curve| asset.clips()[0].curves[&curve].sample(0.25)), [[0.5625], [0.84375]]);
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut file = slider();
    let (indices, values) = (file.view(&[0]), file.view([7_f32, 8.0, 9.0].map(f32::to_le_bytes).as_flattened()));
    file.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    assert_near(place(&file.read().asset, "slider", 0.5), [4.5, 6.0, 7.5]);
    file.json["accessors"][0]["bufferView"] = Value::Null;
    assert_near(place(&file.read().asset, "slider", 0.5), [3.5, 4.0, 4.5]);
}

#[test]
fn a_pointer_channel_moves_a_node_and_others_are_reported() {
    let mut file = slider();
    let channel = |to| json!({"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": to}}}});
    file.json["animations"][0]["channels"] = json!([channel("/nodes/0/translation"), channel("/cameras/0/yfov")]);
    let Imported { asset, warnings, .. } = file.read();
    assert_near(place(&asset, "slider", 0.5), [1.0, 2.0, 3.0]);
    assert_eq!(
        warnings,
        ["clip `clip_0`: channels that animate neither a node's transform nor its morph weights are left out"]
    );
}

#[test]
fn events_come_from_extras_as_a_list_or_as_text() {
    let events = json!([{"name": "step", "time": 1.0004}, {"name": "swing", "time": 0.25, "end": 0.5}, {"name": "late", "time": 2}]);
    for events in [events.to_string().into(), events] {
        let mut file = slider();
        file.json["animations"][0]["extras"] = json!({"events": events});
        let Imported { asset, warnings, .. } = file.read();
        assert_eq!(
            asset.clips()[0].events,
            [ClipEvent::new("step", 1.0, None), ClipEvent::new("swing", 0.25, Some(0.5))]
        );
        assert_eq!(
            warnings,
            ["clip `clip_0`: event 2 is left out: `late` at 2 s lies outside the clip, which lasts 1 s"]
        );
    }
}

#[test]
fn textures_and_draco_never_block_the_animation() {
    let mut file = slider();
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression", "KHR_texture_basisu"]);
    (file.json["images"], file.json["materials"]) = (json!([{"uri": "missing.ktx2"}]), json!("nonsense"));
    let positions = push(&mut file.json["accessors"], json!({"componentType": 5126, "count": 9, "type": "VEC3"}));
    let primitive = json!({"attributes": {"POSITION": positions}, "extensions": {"KHR_draco_mesh_compression": {}}});
    (file.json["meshes"], file.json["nodes"][0]["mesh"]) = (json!([{"primitives": [primitive]}]), 0.into());
    assert_eq!(file.read().warnings, [""; 0]);
    let imported = from_bytes(file.text().as_bytes(), &Options::default().meshes(true)).unwrap();
    assert_near(place(&imported.asset, "slider", 1.0), [2.0, 4.0, 6.0]);
    assert_eq!(imported.warnings, ["the mesh of `slider` is left out: it is compressed with Draco"]);
}

#[test]
fn a_byte_order_mark_and_utf16_change_nothing() {
    let file = slider();
    for bytes in [format!("\u{feff}\r\n{}", file.text()).into_bytes(), utf16(&file.text())] {
        assert_eq!(from_bytes(&bytes, &Options::default()).unwrap(), file.read());
    }
}

#[test]
fn a_stated_unit_and_up_axis_convert_the_motion() {
    let options = Options::default().unit(0.5).up(Up::Z);
    let read = |options| from_bytes(slider().text().as_bytes(), options).unwrap().asset;
    assert_near(place(&read(&options), "slider", 1.0), [1.0, 3.0, -2.0]);
    assert_near(place(&read(&options.clone().file_space(true)), "slider", 1.0), [2.0, 4.0, 6.0]);
}

#[test]
fn buffers_are_found_however_their_path_is_spelled_but_only_in_the_folder() {
    let (file, root) = (slider(), tempfile::tempdir().unwrap());
    let folder = root.path().join("hero");
    std::fs::create_dir_all(folder.join("data")).unwrap();
    for buffer in ["data/é k.bin", "50%25.bin", "../outside.bin"] {
        std::fs::write(folder.join(buffer), &file.buffer).unwrap();
    }
    let read = |uri: &str, options: &Options| {
        std::fs::write(folder.join("HERO.GLTF"), file.text_with(uri)).unwrap();
        load(folder.join("HERO.GLTF"), options).map_err(|error| error.message().to_owned())
    };
    for uri in ["data/%C3%A9%20k.bin", "./data/é k.bin", "data\\é k.bin", "data/../50%25.bin"] {
        assert_eq!(read(uri, &Options::default()), Ok(file.read()), "{uri}");
    }
    let mut outside = vec![
        "../outside.bin".into(),
        "%2E%2E/outside.bin".into(),
        root.path().join("outside.bin").display().to_string(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside.bin", folder.join("link.bin")).unwrap();
        outside.push("link.bin".into());
    }
    for uri in outside {
        let cause = format!("`{uri}` lies outside the asset's folder; `allow_outside_folder` permits that");
        let error = format!("clip `clip_0`: the translation of `slider`: accessor 1: buffer 0: {cause}");
        assert_eq!(read(&uri, &Options::default()), Err(error));
        assert_eq!(read(&uri, &Options::default().allow_outside_folder(true)), Ok(file.read()));
    }
}

#[test]
fn faults_are_named_with_their_place() {
    let broken = |pointer: &str, value: Value| {
        let mut file = slider();
        *file.json.pointer_mut(pointer).unwrap() = value;
        file.error()
    };
    let in_channel = |cause: &str| format!("clip `clip_0`: the translation of `slider`: {cause}");
    assert_eq!(broken("/nodes", json!([{"children": [0]}])), "node 0 has a cycle among its ancestors");
    assert_eq!(broken("/nodes", json!([{"children": [4]}])), "node 0: there is no node 4; the file has 1");
    assert_eq!(broken("/accessors/0/count", json!(1)), in_channel("2 keys need 2 values, but there are 1"));
    assert_eq!(
        broken("/accessors/0/type", json!("VEC4")),
        in_channel("accessor 0: its type is `VEC4` where `VEC3` is needed")
    );
    assert_eq!(
        broken("/accessors/0/count", json!(3)),
        in_channel("accessor 0: its 3 elements run past the end of buffer view 0")
    );
    assert_eq!(
        broken("/accessors/0", json!({"componentType": 5126, "count": 4_000_000_000_u32, "type": "VEC3"})),
        in_channel(
            "accessor 0: the asset decodes to over 64 MiB plus 64 times its size, which `max_expansion` forbids"
        )
    );
    let error = |text: &str, options: Options| from_bytes(text.as_bytes(), &options).unwrap_err().to_string();
    let plain = |text| error(text, Options::default());
    assert_eq!(plain("{\n\"nodes\": [7]}"), "line 2, column 11: invalid type: integer `7`, expected a node");
    assert_eq!(plain(r#"{"asset": {"version": "1.0"}, "nodes": {}}"#), "this is glTF 1.0; only glTF 2 can be read");
    assert_eq!(plain("solid cube"), "the file is not glTF, GLB, FBX or BVH");
    assert_eq!(
        error("{ }", Options::default().max_bytes(2)),
        "the asset is larger than the 2 bytes that `max_bytes` allows"
    );
}

/// The reference encoder compressed the values that this test computes, in both versions of its format.
pub const MESHOPT: &[u8] = include_bytes!("../data/meshopt.glb");

#[test]
fn meshopt_streams_decode_to_what_was_encoded() {
    let Imported { asset, meshes, .. } = from_bytes(MESHOPT, &Options::default().meshes(true)).unwrap();
    let positions = Vec::from_iter((0..300).map(|key| [key as f32 / 8.0, (key * key % 17) as f32 / 4.0 - 2.0, 1.0]));
    assert_eq!((asset.clips().len(), meshes.len()), (2, 2));
    for clip in asset.clips() {
        for (key, position) in positions.iter().enumerate() {
            let time = key as f64 / 32.0;
            let got = clip.sample(asset.skeleton(), 0, time);
            assert_eq!(got.translation, *position);
            let expected = glam::DQuat::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 2.0 * time);
            assert!(got.to_quat().angle_between(expected) < 2e-3, "key {key} has 12 bits");
        }
    }
    let joined = (0..40).flat_map(|at| [[at, at + 1, at + 2], [at + 2, at + 1, (at * 37 + 100) % 300]]);
    let triangles = Vec::from_iter(joined.chain((0..8).map(|at| [250 + at * 3, 7 * at + 50, 299 - at])));
    for mesh in meshes {
        assert_eq!((&mesh.positions, mesh.triangles.len()), (&positions, triangles.len()));
        // The encoder may start a triangle at any corner.
        for (got, &[a, b, c]) in mesh.triangles.iter().zip(&triangles) {
            assert!([[a, b, c], [b, c, a], [c, a, b]].contains(got), "{got:?} for {:?}", [a, b, c]);
        }
    }
}
