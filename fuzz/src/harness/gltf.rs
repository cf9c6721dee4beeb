//! glTF and GLB files, with meshopt streams.

use crate::mutate::{self, text, tree};
use crate::{Dice, Target, fixtures, play};
use serde_json::{Value, json};
use throng::Result;
use throng::import::{self, Mesh, Options, Up};

/// An input is a file. Its length chooses the options.
pub const TARGET: Target = Target { name: "gltf", run: |input| super::taken(run(input)), seeds, words, mutate };

const MESHOPT: &[u8] = include_bytes!("../../../import/tests/data/meshopt.glb");

fn run(input: &[u8]) -> Result<()> {
    let options = Options::default().meshes(true);
    let options = if input.len().is_multiple_of(7) { options.unit(0.01).up(Up::Z) } else { options };
    if input.len().is_multiple_of(11) {
        super::taken(throng::unstable::gltf_scene(fixtures::as_file(input), &options).map(drop));
    }
    let imported = import::from_bytes(input, &options)?;
    imported.meshes.iter().for_each(|mesh| check(mesh, imported.asset.skeleton().joints().len()));
    play::imported(imported, input.len());
    Ok(())
}

/// All indices are in range and all numbers finite.
fn check(Mesh { skin, positions, joints, weights, triangles, surface, .. }: &Mesh, rig: usize) {
    let are_below = |indices: &[u32], count: usize| indices.iter().all(|&index| (index as usize) < count);
    assert!(
        are_below(triangles.as_flattened(), positions.len()) && are_below(joints.as_flattened(), skin.joints.len())
    );
    assert!(skin.joints.iter().all(|&joint| joint < rig) && skin.joints.len() == skin.inverse_binds.len());
    assert!([joints.len(), weights.len()] == [positions.len(); 2]);
    assert!([surface.normals.len(), surface.uvs.len()].iter().all(|count| [0, positions.len()].contains(count)));
    assert!(weights.iter().all(|weights| (weights.iter().sum::<f32>() - 1.0).abs() < 1e-4), "weights do not sum to 1");
    let numbers = [
        positions.as_flattened(),
        bytemuck::cast_slice(&skin.inverse_binds),
        surface.normals.as_flattened(),
        surface.uvs.as_flattened(),
        surface.color.as_slice().as_flattened(),
    ];
    assert_eq!(numbers.iter().position(|own| !own.iter().all(|number| number.is_finite())), None, "not finite");
}

fn seeds() -> Vec<Vec<u8>> {
    let (text, binary) = skinned();
    let padded = (0..8).map(|spaces| glb((text.to_string() + &" ".repeat(spaces)).as_bytes(), &binary));
    padded.chain([fixtures::STICK.into(), MESHOPT.into()]).collect()
}

/// A textured triangle with a skin and a morph target, and a clip with each kind of key.
fn skinned() -> (Value, Vec<u8>) {
    let (mut binary, mut accessors) = (Vec::new(), Vec::new());
    let mut add = |shape: &str, count: usize, floats: &[f32]| {
        let offset = binary.len();
        binary.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": shape }),
        );
        accessors.len() - 1
    };
    let (zeros, times) = (add("VEC4", 3, &[0.0; 12]), add("SCALAR", 2, &[0.0, 0.5]));
    let (corners, turns) =
        (add("VEC3", 3, &[0., 0., 1., 1., 0., 0., 0., 1., 0.]), add("VEC4", 2, &[0., 0., 0., 1., 0.6, 0., 0., 0.8]));
    let (cubic, scales) = (add("VEC3", 6, &[0.5; 18]), add("VEC3", 2, &[1., 1., 1., 2., 1., 0.5]));
    let (weights, uvs) = (add("VEC4", 3, &[0.25; 12]), add("VEC2", 3, &[0.5; 6]));
    let binds = add("MAT4", 2, [glam::Mat4::IDENTITY.to_cols_array(); 2].as_flattened());
    accessors[zeros]["componentType"] = 5121.into();
    let indices = json!({ "bufferView": 0, "componentType": 5123 });
    accessors[scales]["sparse"] =
        json!({ "count": 1, "indices": indices, "values": { "bufferView": 0, "byteOffset": 56 } });
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/nodes/2/scale" } });
    let text = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "name": "Armature", "children": [1, 3], "matrix": glam::Mat4::from_rotation_x(1.0).to_cols_array() },
            { "name": "Hips", "children": [2], "translation": [0, 1, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] },
            { "name": "Spine", "translation": [0, 0.2, 0], "mesh": 0 },
            { "name": "Body", "mesh": 0, "skin": 0, "weights": [0.5] },
        ],
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": binds }],
        "meshes": [{ "extras": { "targetNames": ["smile"] }, "primitives": [{
            "attributes": { "POSITION": corners, "NORMAL": corners, "JOINTS_0": zeros, "WEIGHTS_0": weights, "TEXCOORD_0": uvs },
            "mode": 4, "material": 0, "targets": [{ "POSITION": corners }],
        }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1], "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 0 }, { "uri": "data:image/png;base64,AAAA" }],
        "animations": [{
            "extras": { "events": [{ "name": "swing", "time": 0.1, "end": 0.3 }] },
            "samplers": [
                { "input": times, "output": turns },
                { "input": times, "output": cubic, "interpolation": "CUBICSPLINE" },
                { "input": times, "output": scales, "interpolation": "STEP" },
                { "input": times, "output": times, "interpolation": "LINEAR" },
            ],
            "channels": [
                { "sampler": 0, "target": { "node": 1, "path": "rotation" } },
                { "sampler": 1, "target": { "node": 1, "path": "translation" } },
                { "sampler": 2, "target": { "path": "pointer", "extensions": pointer } },
                { "sampler": 3, "target": { "node": 3, "path": "weights" } },
            ],
        }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": binary.len(), "byteStride": 0 }],
        "buffers": [{ "byteLength": binary.len() }],
    });
    (text, binary)
}

fn glb(text: &[u8], binary: &[u8]) -> Vec<u8> {
    let [version, whole, first, second] =
        [2, 28 + text.len() + binary.len(), text.len(), binary.len()].map(|word| (word as u32).to_le_bytes());
    [b"glTF", &version[..], &whole, &first, b"JSON", text, &second, b"BIN\0", binary].concat()
}

/// The two chunks of a GLB.
fn chunks(glb: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = u32::from_le_bytes(*glb.strip_prefix(b"glTF")?.get(8..)?.first_chunk()?);
    let (text, rest) = glb.get(20..)?.split_at_checked(length as usize)?;
    Some((text, rest.get(8..)?))
}

fn words() -> Vec<String> {
    let (own, packed) = (skinned().0.to_string(), String::from_utf8_lossy(chunks(MESHOPT).unwrap().0));
    text::names([&*own, &*packed, "JOINTS_1 WEIGHTS_1 EXT_meshopt_compression KHR_draco_mesh_compression"])
}

fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    match chunks(input) {
        Some((text, binary)) if dice.one_in(2) => glb(text, &mutate::words(binary, dice)),
        Some((text, binary)) => glb(&tree::mutate(text, dice), binary),
        None => tree::mutate(input, dice),
    }
}
