//! The nodes and meshes that a baked animation moves.

use super::document::{Document, INDICES, VERTICES};
use super::shapes::Shape;
use crate::failure::{Failure, Result};
use crate::print;
use glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::f64::consts::FRAC_1_SQRT_2;
use std::path::Path;
use throng::asset::Asset;
use throng::import::{self, Options, Up};
use throng::unstable::{GltfScene, gltf_scene};

pub struct Scene {
    pub(super) document: Document,
    /// Of each joint.
    pub(super) nodes: Vec<usize>,
    /// Each node with morph targets, and how many of the curves are its weights.
    pub(super) morphs: Vec<(usize, usize)>,
    /// What takes the nodes' units and axes to the model's.
    pub(super) unit: f64,
    pub(super) turn: DQuat,
    /// The node above all others, once there is one.
    top: Option<usize>,
}

impl Scene {
    /// The looks of the file that `asset` was read from, or else its bones as solids.
    pub fn new(asset: &Asset, file: Option<(&Path, &Options)>) -> Result<Self> {
        let Some((path, options)) = file else { return Ok(Self::of_shapes(asset, Vec::new())) };
        let warn = |warning: &String| print::remark("warning", format_args!("{}: {warning}", path.display()));
        if let Some(source) = gltf_scene(path, options)? {
            source.warnings.iter().for_each(warn);
            return Self::of_gltf(asset, source, options).map_err(|cause| Failure::about(path.display(), cause));
        }
        let imported = import::load(path, &options.clone().meshes(true))?;
        imported.warnings.iter().filter(|warning| warning.contains("mesh")).for_each(warn);
        if asset.curves().iter().any(|curve| curve.morph_of.is_some()) {
            warn(&"morph targets are baked only from glTF, so these are left out".into());
        }
        Ok(Self::of_shapes(asset, imported.meshes.into_iter().map(Shape::from).collect()))
    }

    fn of_gltf(asset: &Asset, source: GltfScene, options: &Options) -> Result<Self, String> {
        let json: Value = serde_json::from_str(&source.json).map_err(|cause| cause.to_string())?;
        let node = |joint: &throng::asset::Joint| joint.node.filter(|&node| json["nodes"][node].is_object());
        let nodes = asset.skeleton().joints().iter().map(node).collect::<Option<_>>();
        let weights: usize = source.morphs.iter().map(|&(_, count)| count).sum();
        let nodes = nodes.filter(|_| weights <= asset.curves().len() && json["asset"].is_object());
        let (unit, up) = if options.file_space { (None, None) } else { (options.unit, options.up) };
        let z_up = DQuat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);
        let mut scene = Self {
            nodes: nodes.ok_or("it has no `asset` table, or changed while it was read")?,
            document: Document { json, buffer: source.buffer },
            morphs: source.morphs,
            unit: unit.unwrap_or(1.0),
            turn: if up == Some(Up::Z) { z_up } else { DQuat::IDENTITY },
            top: None,
        };
        if scene.unit != 1.0 || scene.turn != DQuat::IDENTITY {
            scene.top();
        }
        Ok(scene)
    }

    fn of_shapes(asset: &Asset, mut shapes: Vec<Shape>) -> Self {
        let joints = asset.skeleton().joints();
        let mut scene = Self {
            document: Document { json: json!({ "asset": { "version": "2.0" }, "buffers": [{}] }), buffer: Vec::new() },
            nodes: (0..joints.len()).collect(),
            morphs: Vec::new(),
            unit: 1.0,
            turn: DQuat::IDENTITY,
            top: None,
        };
        for joint in joints {
            let (rest, rotation) = (joint.rest, joint.rest.unit_rotation());
            let node = json!({ "name": joint.name, "translation": rest.translation, "rotation": rotation, "scale": rest.scale });
            scene.document.push("nodes", node);
        }
        for (index, joint) in joints.iter().enumerate() {
            joint.parent.into_iter().for_each(|parent| scene.adopt(parent, index));
        }
        // The joints of a skin must have a root in common.
        let mut roots = vec![scene.top()];
        shapes.retain(|shape| !shape.triangles.is_empty());
        if shapes.is_empty() {
            shapes.push(Shape::of_bones(asset));
        }
        let grey = json!({ "baseColorFactor": [0.6, 0.6, 0.62, 1], "metallicFactor": 0, "roughnessFactor": 0.7 });
        scene.document.push("materials", json!({ "name": "plain", "pbrMetallicRoughness": grey }));
        roots.extend(shapes.iter().map(|shape| scene.add_shape(shape)));
        scene.document.json["scenes"][0]["nodes"] = roots.into();
        scene
    }

    fn adopt(&mut self, parent: usize, child: usize) {
        match &mut self.document.json["nodes"][parent]["children"] {
            Value::Array(children) => children.push(child.into()),
            none => *none = json!([child]),
        }
    }

    /// Returns its node.
    fn add_shape(&mut self, shape: &Shape) -> usize {
        // A skin may not list a node twice, so a child stands in for a joint that comes again.
        let (mut seen, mut joints) = (BTreeSet::new(), shape.skin.joints.clone());
        for joint in joints.iter_mut().filter(|joint| !seen.insert(**joint)) {
            let twin = self.document.push("nodes", json!({}));
            self.adopt(std::mem::replace(joint, twin), twin);
        }
        let document = &mut self.document;
        let bind = |matrix: &throng::Matrix3x4| DMat4::from(matrix.to_affine()).as_mat4().to_cols_array();
        let binds = document.accessor(&shape.skin.inverse_binds.iter().map(bind).collect::<Vec<_>>(), None);
        let skin = document.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds }));
        let attributes = json!({
            "POSITION": document.bounded(&shape.positions, Some(VERTICES)),
            "NORMAL": document.accessor(&crate::normals::smooth(&shape.positions, &shape.triangles), Some(VERTICES)),
            "JOINTS_0": document.accessor(&shape.joints, Some(VERTICES)),
            "WEIGHTS_0": document.accessor(&shape.weights, Some(VERTICES)),
        });
        let indices = document.accessor(shape.triangles.as_flattened().as_chunks::<1>().0, Some(INDICES));
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": 0 });
        let mesh = document.push("meshes", json!({ "name": shape.name, "primitives": [primitive] }));
        document.push("nodes", json!({ "name": format!("{} mesh", shape.name), "mesh": mesh, "skin": skin }))
    }

    /// The node that holds the scene, converts its space and takes the root motion. It is made on first use.
    pub(super) fn top(&mut self) -> usize {
        if let Some(top) = self.top {
            return top;
        }
        let json = &self.document.json;
        let list = |list: &'_ Value| list.as_array().cloned().unwrap_or_default();
        let nodes = list(&json["nodes"]);
        let children: BTreeSet<u64> =
            nodes.iter().flat_map(|node| list(&node["children"])).filter_map(|c| c.as_u64()).collect();
        let shown = &json["scenes"][json["scene"].as_u64().unwrap_or(0) as usize]["nodes"];
        let is_shown = |node: &usize| {
            shown.as_array().is_none_or(|shown| shown.contains(&json!(node))) || self.nodes.contains(node)
        };
        let roots: Vec<usize> =
            (0..nodes.len()).filter(|&node| !children.contains(&(node as u64))).filter(is_shown).collect();

        let (rotation, scale) = (self.turn.to_array(), DVec3::splat(self.unit).to_array());
        let top = self
            .document
            .push("nodes", json!({ "name": "throng", "children": roots, "rotation": rotation, "scale": scale }));
        (self.document.json["scenes"], self.document.json["scene"]) = (json!([{ "nodes": [top] }]), json!(0));
        *self.top.insert(top)
    }
}
